package dev.lanewise.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes {@code lanewise optimize} and the Maven plugin fail, with the reason, if one of a method's
 * loops over primitive memory stays scalar, or if it has no such loop. A target on which the loop
 * would not gain is excused, as long as another has a kernel.
 *
 * <p>A lambda is a method of its own. The program does not need this type at run time.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface MustVectorize {}
