package dev.lanewise.codegen.target;

import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * {@code base + index * scale + displacement + scalableDisplacement * vscale}, in bytes.
 *
 * @param index an {@code i64}; without one, the scale is 1
 */
public record Address(
        Value base,
        @Nullable Value index,
        int scale,
        long displacement,
        long scalableDisplacement) {}
