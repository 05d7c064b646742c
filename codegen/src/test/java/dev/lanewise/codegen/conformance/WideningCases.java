package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Extensions and truncations next to shuffles and arithmetic, which back ends take together. */
record WideningCases(Widths widths) {
    List<Case> all() {
        List<Case> cases = new ArrayList<>();
        for (Scalar element : List.of(Scalar.I8, Scalar.I16, Scalar.I32)) {
            for (Vector type : widths.vectors(element)) {
                cases.add(new Case("widened arithmetic " + type, b -> arithmetic(b, type)));
                for (int size : List.of(2, 3, 4)) {
                    cases.add(
                            new Case(
                                    "widened fields " + size + " " + type,
                                    b -> fields(b, type, size)));
                }
            }
        }
        return cases;
    }

    /** The first round hides the order of its wide lanes, and each of the others shows it. */
    private static void arithmetic(Body b, Vector type) {
        Vector wide = (Vector) type.withElement(Scalar.integer(2 * type.laneBits()));
        for (String leak : List.of("none", "store", "load", "mask", "signed")) {
            Value x = b.resize(b.input(type), wide.element(), false);
            Value y = b.resize(b.input(type), wide.element(), leak.equals("signed"));
            Value z =
                    leak.equals("load")
                            ? b.input(wide)
                            : b.splat(b.input(wide.element()), wide.lanes());
            Value test = leak.equals("mask") ? b.condition(type, 2) : b.compare(Relation.SGT, x, y);
            Value result = b.select(test, b.mul(x, y), b.add(x, z));
            if (leak.equals("store")) {
                b.output(result);
            }
            for (int count : List.of(0, 3, type.laneBits(), type.laneBits() + 1)) {
                b.output(b.resize(b.binary(BinaryOp.LSHR, result, count), type.element(), false));
            }
        }
    }

    private static void fields(Body b, Vector type, int size) {
        List<Value> records = Stream.generate(() -> b.input(type)).limit(size).toList();
        Scalar doubled = Scalar.integer(2 * type.laneBits());
        Value sum = b.constant(type.withElement(doubled), 0);
        for (int i = 0; i < size; i++) {
            Value field = b.emit(new Op.Unzip<>(records, i));
            for (int bits = doubled.bits();
                    bits <= Math.min(Long.SIZE, 4 * type.laneBits());
                    bits *= 2) {
                b.output(b.resize(field, Scalar.integer(bits), false));
                b.output(b.resize(field, Scalar.integer(bits), true));
            }
            sum = b.add(sum, b.resize(field, doubled, false));
        }
        b.output(b.resize(b.binary(BinaryOp.ASHR, sum, type.laneBits()), type.element(), false));
    }
}
