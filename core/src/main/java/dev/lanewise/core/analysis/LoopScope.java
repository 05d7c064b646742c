package dev.lanewise.core.analysis;

import org.jspecify.annotations.Nullable;

/** A loop of the IR or of a plan, as far as nesting goes. */
public interface LoopScope {
    @Nullable LoopScope parent();

    /** Whether {@code other} is this loop or lies inside it. */
    default boolean encloses(@Nullable LoopScope other) {
        while (other != null && !other.equals(this)) {
            other = other.parent();
        }
        return other != null;
    }
}
