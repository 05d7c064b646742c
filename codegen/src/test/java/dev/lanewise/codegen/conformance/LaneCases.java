package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shuffles, reductions, mask queries and the vector forms of memory access. */
final class LaneCases {
    private static final int TABLE_SIZE = 32;
    private static final int MOST_FIELDS = 8;

    private final Widths widths;
    private final List<Case> cases = new ArrayList<>();

    LaneCases(Widths widths) {
        this.widths = widths;
    }

    List<Case> all() {
        for (Scalar element : Widths.NUMBERS) {
            for (Vector type : widths.vectors(element)) {
                add("lanes", type, LaneCases::lanes);
                add("shuffles", type, LaneCases::shuffles);
                add("masked load", type, LaneCases::maskedLoad);
                add("masked store", type, LaneCases::maskedStore);
                reductions(type);
                indexedAccesses(type);
                for (int size = 2; size <= MOST_FIELDS; size++) {
                    groups(type, size);
                }
                if (element.isInteger()) {
                    add("masks", type, LaneCases::masks);
                    dotProducts(type);
                }
            }
        }
        return cases;
    }

    private static void lanes(Body b, Vector type) {
        Value vector = b.input(type);
        int count = type.lanes().minimum();
        for (int lane : List.of(0, 1, count / 2, count - 1, -1, -2, -count)) {
            b.output(b.emit(new Op.ExtractLane<>(vector, lane)));
        }
        for (int lane :
                type.lanes().scalable() ? List.of(0) : List.of(0, 1, count / 2, count - 1)) {
            b.output(b.emit(new Op.InsertLane<>(vector, b.input(type.element()), lane)));
        }
        b.output(b.splat(b.input(type.element()), type.lanes()));
        for (int lane : List.of(0, 1, -1)) {
            Value one = b.emit(new Op.ExtractLane<>(b.input(type), lane));
            b.output(b.splat(one, type.lanes()));
            b.output(b.splat(one, new Lanes(4, type.lanes().scalable())));
        }
        for (long bits : List.of(0L, -1L, 1L, type.element().signedMin(), 0x0123_4567_89AB_CDEFL)) {
            b.output(b.constant(type, bits));
        }
        if (type.element().isInteger()) {
            b.output(b.emit(new Op.StepVector<>(type)));
        }
    }

    private static void shuffles(Body b, Vector type) {
        Value vector = b.input(type);
        b.output(b.emit(new Op.Splice<>(b.input(type), vector)));
        rearrange(b, vector, b.input(type));
    }

    private static void rearrange(Body b, Value first, Value second) {
        Lanes lanes = ((Wide) first.type()).lanes();
        b.output(b.emit(new Op.Reverse<>(first)));
        b.output(b.emit(new Op.Concat<>(first, second)));
        for (int pieces = 2; pieces <= 4 && lanes.minimum() >= 2 * pieces; pieces *= 2) {
            for (int index = 0; index < pieces; index++) {
                b.output(b.emit(new Op.Slice<>(first, index, lanes.dividedBy(pieces))));
            }
        }
    }

    private static void masks(Body b, Vector type) {
        int count = b.laneCount(type);
        Mask maskType = (Mask) type.condition();
        Value sparse = b.condition(type, count);
        b.output(b.emit(new Op.AnyLane<>(sparse)));
        b.output(b.emit(new Op.FirstLane<>(sparse)));
        Value dense = b.not(b.condition(type, count));
        b.output(b.emit(new Op.AnyLane<>(b.not(dense))));
        b.output(b.emit(new Op.FirstLane<>(dense)));
        b.output(
                b.emit(
                        new Op.AnyLane<>(
                                b.not(
                                        b.compare(
                                                Relation.EQ,
                                                b.input(
                                                        type,
                                                        () ->
                                                                b.random.nextInt(count)
                                                                        / (count - 1)),
                                                0)))));
        b.output(b.emit(new Op.CountLanes<>(dense)));
        b.output(b.emit(new Op.CountLanes<>(sparse)));
        for (LongSupplier active :
                List.<LongSupplier>of(
                        () -> b.random.nextInt(count), () -> count * b.random.nextLong(2))) {
            b.output(b.emit(new Op.ActiveLanes<>(b.input(Scalar.I64, active), maskType)));
        }
        Value even = b.condition(type, 2);
        for (int lane : List.of(0, 1, -1)) {
            b.output(b.emit(new Op.ExtractLane<>(even, lane)));
        }
        b.output(b.constant(maskType, -1));
        b.output(b.constant(maskType, 0));
        rearrange(b, even, b.condition(type, 2));
    }

    private static void maskedLoad(Body b, Vector type) {
        b.output(b.emit(new Op.Load<>(type, b.slot(type), b.condition(type, 2))));
        b.output(b.emit(new Op.Load<>(type, b.slot(type), b.not(b.condition(type, 2)))));
    }

    private static void maskedStore(Body b, Vector type) {
        b.emit(new Op.Store<>(b.slot(type), b.input(type), b.condition(type, 2)));
        b.emit(new Op.Store<>(b.slot(type), b.input(type), b.not(b.condition(type, 2))));
    }

    private void reductions(Vector type) {
        Scalar element = type.element();
        for (BinaryOp op : BinaryOp.values()) {
            boolean reduces = op.isAssociative() || op == BinaryOp.FADD || op == BinaryOp.FMUL;
            if (reduces && op.isFloat() == element.isFloat()) {
                add(
                        "reduce " + op,
                        type,
                        (b, _) -> b.computed(b.emit(new Op.Reduce<>(op, terms(b, op, type)))));
                add(
                        "scan " + op,
                        type,
                        (b, _) -> b.computed(b.emit(new Op.Scan<>(op, terms(b, op, type)))));
            }
        }
        if (element.isFloat()) {
            add(
                    "ordered sum",
                    type,
                    (b, _) -> {
                        LongSupplier inexact = () -> element.encode(b.random.nextGaussian());
                        Value start = b.input(element, inexact);
                        b.computed(b.emit(new Op.OrderedSum<>(start, b.input(type, inexact))));
                    });
        }
    }

    /** Lanes whose combination is the same in any order, and which seldom swamp one another. */
    private static Value terms(Body b, BinaryOp op, Vector type) {
        Scalar element = type.element();
        LongSupplier edges = b.edges(type);
        LongSupplier term =
                switch (op) {
                    case FADD -> () -> element.encode(b.random.nextInt(-99, 99));
                    case FMUL -> () -> element.encode(Math.scalb(-1.0, b.random.nextInt(-3, 4)));
                    case FMINNUM, FMAXNUM -> () -> element.encode(b.random.nextGaussian());
                    case MUL -> () -> edges.getAsLong() | 1;
                    default -> edges;
                };
        int odds = Math.max(1, b.laneCount(type) / 3);
        return b.input(
                type, () -> b.random.nextInt(odds) == 0 ? term.getAsLong() : op.identity(element));
    }

    private void groups(Vector type, int size) {
        for (boolean zip : List.of(true, false)) {
            add(
                    (zip ? "zip " : "unzip ") + size,
                    type,
                    (b, _) -> {
                        List<Value> group =
                                Stream.generate(() -> b.input(type)).limit(size).toList();
                        for (int i : IntStream.of(0, size / 2, size - 1).distinct().toArray()) {
                            b.output(
                                    b.emit(
                                            zip
                                                    ? new Op.Zip<>(group, i)
                                                    : new Op.Unzip<>(group, i)));
                        }
                    });
        }
    }

    private void indexedAccesses(Vector type) {
        for (Scalar index : List.of(Scalar.I32, Scalar.I64)) {
            for (String masking : List.of("", "masked ")) {
                for (String access : List.of("gather", "scatter")) {
                    add(
                            masking + access + " by " + index,
                            type,
                            (b, _) ->
                                    indexed(
                                            b,
                                            type,
                                            index,
                                            !masking.isEmpty(),
                                            access.equals("gather")));
                }
            }
        }
    }

    private static void indexed(Body b, Vector type, Scalar index, boolean masked, boolean gather) {
        int half = TABLE_SIZE / 2;
        Value table = b.slot(type.element(), TABLE_SIZE, b.edges(type));
        Value middle = b.offset(table, b.i64(half), type.element().bytes());
        Value indexes = b.input(type.withElement(index), () -> b.random.nextInt(-half, half));
        Value mask = masked ? b.condition(type, 2) : null;
        if (gather) {
            b.output(b.emit(new Op.Gather<>(type, middle, indexes, mask)));
        } else {
            b.emit(new Op.Scatter<>(middle, indexes, b.input(type), mask));
        }
    }

    private void dotProducts(Vector terms) {
        for (Scalar sum : Widths.INTEGERS) {
            int ratio = sum.bits() / terms.laneBits();
            if (ratio < 2 || terms.lanes().minimum() < 2 * ratio) {
                continue;
            }
            Vector sums = new Vector(sum, terms.lanes().dividedBy(ratio));
            for (String signs : List.of("ss", "su", "us", "uu")) {
                add(
                        "dot " + signs + " into " + sum,
                        terms,
                        (b, _) -> {
                            for (Value right : List.of(b.input(terms), b.constant(terms, 1))) {
                                Value dot =
                                        b.emit(
                                                new Op.DotProduct<>(
                                                        b.input(sums),
                                                        b.input(terms),
                                                        signs.startsWith("s"),
                                                        right,
                                                        signs.endsWith("s")));
                                b.output(b.emit(new Op.Reduce<>(BinaryOp.ADD, dot)));
                            }
                        });
            }
        }
    }

    private void add(String name, Vector type, BiConsumer<Body, Vector> recipe) {
        cases.add(new Case(name + " " + type, body -> recipe.accept(body, type)));
    }
}
