package dev.lanewise.driver.site;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stand-ins for the JDK's internal annotations, which {@link Template} puts in their place. */
final class HotSpot {
    /** The JIT compilers take a field, and the elements of its arrays, for constant once set. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Stable {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface ForceInline {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface DontInline {}

    private HotSpot() {}
}
