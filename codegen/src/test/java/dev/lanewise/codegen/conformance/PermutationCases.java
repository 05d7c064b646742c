package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** The operations that move lanes as the data says: lookups, compression and expansion. */
record PermutationCases(Widths widths) {
    private static final List<Integer> TABLE_SIZES = List.of(2, 8, 16, 32, 64, 256);

    List<Case> all() {
        List<Case> cases = new ArrayList<>();
        for (Scalar element : Widths.NUMBERS) {
            for (Vector type : widths.vectors(element)) {
                cases.add(new Case("compress " + type, b -> compress(b, type)));
                cases.add(new Case("expand " + type, b -> expand(b, type)));
                for (int size : element.isFloat() ? List.of(16) : TABLE_SIZES) {
                    cases.add(
                            new Case("lookup in " + size + " " + type, b -> lookup(b, type, size)));
                }
            }
        }
        return cases;
    }

    private static void compress(Body b, Vector type) {
        for (Value mask : masks(b, type)) {
            b.emit(new Op.CompressStore<>(b.slot(type), b.input(type), mask));
        }
    }

    private static void expand(Body b, Vector type) {
        for (Value mask : masks(b, type)) {
            b.output(b.emit(new Op.ExpandLoad<>(type, b.slot(type), mask)));
        }
    }

    /** One of even odds, and one that is often full and may have bits beyond its lanes. */
    private static List<Value> masks(Body b, Vector type) {
        return List.of(b.condition(type, 2), b.not(b.condition(type, 2 * b.laneCount(type))));
    }

    private static void lookup(Body b, Vector type, int size) {
        Value table = b.input(type.withLanes(Lanes.fixed(size)), b.random::nextLong);
        Type numbers = type.withElement(Scalar.integer(type.laneBits()));
        Value any = b.input(numbers, b.random::nextLong);
        b.output(b.emit(new Op.Lookup<>(table, b.binary(BinaryOp.AND, any, size - 1))));

        Value some = b.input(numbers, () -> b.random.nextInt(-1, size + size / 2));
        Value found = b.emit(new Op.Lookup<>(table, some));
        b.output(b.select(b.compare(Relation.ULE, some, size - 1), found, b.constant(type, 0)));
    }
}
