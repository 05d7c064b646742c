package dev.lanewise.codegen.aarch64;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An extension of the instruction set that the back end can use. */
enum Feature {
    /** The base instruction set with floating point and Advanced SIMD; every target has it. */
    NEON,
    DOTPROD,
    I8MM,
    SVE,
    SVE2;

    static Optional<Feature> named(String spelling) {
        return Arrays.stream(values()).filter(each -> each.spelling().equals(spelling)).findFirst();
    }

    /** LLVM's name for the feature. */
    String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<Feature> prerequisites() {
        return this == SVE2 ? List.of(SVE) : List.of();
    }
}
