package dev.lanewise.codegen.machine;

import dev.lanewise.core.target.RegisterClass;

/**
 * Where a value lives, and how much of its register a copy or a spill must keep.
 *
 * @param bytes a power of two, times {@code vscale} if scalable
 */
public record Storage(RegisterClass registerClass, int bytes, boolean scalable) {
    public static final int LARGEST_VSCALE = 16;

    /** The storage that can stand in for both this and another of its class. */
    public Storage covering(Storage other) {
        if (scalable != other.scalable) {
            return scalable ? this : other;
        }
        return bytes >= other.bytes ? this : other;
    }
}
