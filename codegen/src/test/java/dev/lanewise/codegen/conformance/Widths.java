package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lane counts to try on registers of one size. */
record Widths(int registerBits, boolean scalable) {
    static final List<Scalar> INTEGERS = List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64);
    static final List<Scalar> FLOATS = List.of(Scalar.F32, Scalar.F64);
    static final List<Scalar> NUMBERS = Stream.concat(INTEGERS.stream(), FLOATS.stream()).toList();

    Vector registers(Scalar element, int count) {
        return new Vector(element, new Lanes(count * registerBits / element.bits(), scalable));
    }

    /** Two lanes, half a register, one register and several. */
    List<Vector> vectors(Scalar element) {
        int full = registerBits / element.bits();
        return IntStream.of(
                        2, Math.max(2, full / 2), full, element.bits() > 16 ? 4 * full : 2 * full)
                .distinct()
                .mapToObj(count -> new Vector(element, new Lanes(count, scalable)))
                .toList();
    }

    /** Every count from two lanes to two registers of the narrower element. */
    List<Vector> mixed(Scalar element, Scalar other) {
        int most = 2 * registerBits / Math.min(element.bits(), other.bits());
        return IntStream.iterate(2, count -> count <= most, count -> 2 * count)
                .mapToObj(count -> new Vector(element, new Lanes(count, scalable)))
                .toList();
    }

    /** The vectors, and with fixed lengths the scalar too. */
    List<Type> withScalar(Scalar element, List<Vector> vectors) {
        List<Type> types = new ArrayList<>(vectors);
        if (!scalable) {
            types.addFirst(element);
        }
        return types;
    }

    List<Type> types(List<Scalar> elements) {
        return elements.stream().flatMap(e -> withScalar(e, vectors(e)).stream()).toList();
    }
}
