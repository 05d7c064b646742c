package dev.lanewise.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets Lanewise reorder the floating-point sums and products in the loops of a method, or of every
 * method of a class. Their results may then differ in the last bits from one run to the next.
 *
 * <p>A lambda is a method of its own, which only its class's annotation covers. A nested class
 * needs its own. The program does not need this type at run time.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface Reassociate {}
