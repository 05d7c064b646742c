package dev.lanewise.driver.costs;

import static dev.lanewise.core.ir.Type.Scalar.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.TargetTransformInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tabulates the cost of each operation on each type. */
final class OperationCosts {
    private static final List<Scalar> ELEMENTS = List.of(I8, I16, I32, I64, F32, F64);
    private static final String LEGEND =
            """

            # Operations: cycles for each of many, with an eighth of a loop's counting and branching.
            # After a slash, the latency from the first operand, if the result has its type.
            # A dash is an operation that the target or the type does not have.
            """;

    private record Row<T extends Type>(String name, BiFunction<Probe, T, Op<Value>> operation) {}

    private OperationCosts() {}

    static String print(TargetTransformInfo target) {
        StringBuilder text = new StringBuilder(LEGEND);
        text.append(table(target, List.of(I32, I64, F32, F64), elementWise()));
        for (boolean scalable : new boolean[] {false, true}) {
            int bits = target.vectorBits(scalable);
            if (bits > 0) {
                List<Vector> types =
                        ELEMENTS.stream()
                                .map(it -> new Vector(it, new Lanes(bits / it.bits(), scalable)))
                                .toList();
                List<Row<Vector>> rows = new ArrayList<>(elementWise());
                rows.addAll(acrossLanes());
                rows.addAll(accesses());
                text.append("\n").append(table(target, types, rows));
            }
        }
        return text.toString();
    }

    private static <T extends Type> String table(
            TargetTransformInfo target, List<T> types, List<Row<T>> rows) {
        StringBuilder text = new StringBuilder(line("", types, OperationCosts::heading));
        for (Row<T> row : rows) {
            String line =
                    line(
                            row.name(),
                            types,
                            type ->
                                    Probe.price(target, it -> row.operation().apply(it, type))
                                            .orElse("-"));
            text.append(line.matches("\\S.{29}( +-)+\n") ? "" : line);
        }
        return text.toString();
    }

    private static String heading(Type type) {
        return type.toString().replace("vscale x ", "n").replaceAll("[<> ]", "");
    }

    private static <T> String line(String name, List<T> types, Function<T, String> cell) {
        StringBuilder line = new StringBuilder("%-30s".formatted(name));
        types.forEach(type -> line.append(" %11s".formatted(cell.apply(type))));
        return line + "\n";
    }

    private static <T extends Type> List<Row<T>> elementWise() {
        List<Row<T>> rows = new ArrayList<>();
        for (UnaryOp op : UnaryOp.values()) {
            rows.add(new Row<>(Expectations.lower(op), (p, t) -> new Unary<>(op, p.varying(t))));
        }
        for (BinaryOp op : BinaryOp.values()) {
            String name = Expectations.lower(op);
            rows.add(
                    new Row<>(
                            name,
                            (p, t) -> new Binary<>(op, p.varying(t), p.varying(t), Flags.NONE)));
            if (op.isShift() || op.isDivision() || op == BinaryOp.ROTL) {
                rows.add(
                        new Row<>(
                                name + " by 7",
                                (p, t) ->
                                        new Binary<>(
                                                op, p.varying(t), p.constant(t, 7), Flags.NONE)));
            }
        }
        rows.add(new Row<>("fma", (p, t) -> new Fma<>(p.varying(t), p.varying(t), p.varying(t))));
        for (Relation relation : Relation.values()) {
            rows.add(
                    new Row<>(
                            "select on " + Expectations.lower(relation),
                            (p, t) -> {
                                Value left = p.varying(t);
                                Value right = p.varying(t);
                                return new Select<>(
                                        p.compare(relation, left, right), right, p.varying(t));
                            }));
        }
        for (CastOp op : CastOp.values()) {
            for (Scalar to : op == CastOp.RESIZE_MASK ? List.<Scalar>of() : ELEMENTS) {
                rows.add(
                        new Row<>(
                                Expectations.lower(op) + " to " + to,
                                (p, t) -> new Cast<>(op, p.varying(t), t.withElement(to))));
            }
        }
        return rows;
    }

    private static List<Row<Vector>> acrossLanes() {
        List<Row<Vector>> rows = new ArrayList<>();
        rows.add(new Row<>("splat", (p, t) -> new Splat<>(p.varying(t.element()), t)));
        rows.add(new Row<>("extract last", (p, t) -> new ExtractLane<>(p.varying(t), -1)));
        rows.add(new Row<>("reverse", (p, t) -> new Reverse<>(p.varying(t))));
        rows.add(new Row<>("splice", (p, t) -> new Splice<>(p.varying(t), p.varying(t))));
        for (int factor : new int[] {2, 3, 4}) {
            rows.add(
                    new Row<>(
                            "unzip 1 of " + factor, (p, t) -> new Unzip<>(many(p, t, factor), 0)));
            rows.add(new Row<>("zip 1 of " + factor, (p, t) -> new Zip<>(many(p, t, factor), 0)));
        }
        for (BinaryOp op : List.of(BinaryOp.ADD, BinaryOp.SMAX, BinaryOp.XOR, BinaryOp.FMAXIMUM)) {
            String name = Expectations.lower(op);
            rows.add(new Row<>("reduce " + name, (p, t) -> new Reduce<>(op, p.varying(t))));
            rows.add(new Row<>("scan " + name, (p, t) -> new Scan<>(op, p.varying(t))));
        }
        rows.add(
                new Row<>(
                        "ordered sum",
                        (p, t) -> new OrderedSum<>(p.varying(t.element()), p.varying(t))));
        rows.add(new Row<>("dot product", OperationCosts::dotProduct));
        rows.add(new Row<>("lookup", (p, t) -> new Lookup<>(p.varying(t), p.varying(t))));
        rows.add(
                new Row<>(
                        "active lanes",
                        (p, t) -> new ActiveLanes<>(p.varying(I64), (Mask) t.condition())));
        rows.add(new Row<>("any lane", (p, t) -> new AnyLane<>(mask(p, t))));
        rows.add(new Row<>("first lane", (p, t) -> new FirstLane<>(mask(p, t))));
        rows.add(new Row<>("count lanes", (p, t) -> new CountLanes<>(mask(p, t))));
        return rows;
    }

    private static List<Row<Vector>> accesses() {
        return List.of(
                new Row<>("load", (p, t) -> new Load<>(t, p.varying(PTR), null)),
                new Row<>("indexed load", (p, t) -> new Load<>(t, indexed(p, t), null)),
                new Row<>("masked load", (p, t) -> new Load<>(t, p.varying(PTR), mask(p, t))),
                new Row<>("store", (p, t) -> new Store<>(p.varying(PTR), p.varying(t), null)),
                new Row<>(
                        "masked store",
                        (p, t) -> new Store<>(p.varying(PTR), p.varying(t), mask(p, t))),
                new Row<>("gather", (p, t) -> new Gather<>(t, p.varying(PTR), indexes(p, t), null)),
                new Row<>(
                        "scatter",
                        (p, t) -> new Scatter<>(p.varying(PTR), indexes(p, t), p.varying(t), null)),
                new Row<>(
                        "compressing store",
                        (p, t) -> new CompressStore<>(p.varying(PTR), p.varying(t), mask(p, t))),
                new Row<>(
                        "expanding load",
                        (p, t) -> new ExpandLoad<>(t, p.varying(PTR), mask(p, t))));
    }

    /** Of signed lanes, into a register of 32-bit sums. */
    private static Op<Value> dotProduct(Probe probe, Vector type) {
        Lanes sums = new Lanes(type.minimumBits() / I32.bits(), type.lanes().scalable());
        return new DotProduct<>(
                probe.varying(new Vector(I32, sums)),
                probe.varying(type),
                true,
                probe.varying(type),
                true);
    }

    private static List<Value> many(Probe probe, Vector type, int count) {
        return Stream.generate(() -> probe.varying(type)).limit(count).toList();
    }

    private static Value mask(Probe probe, Vector type) {
        return probe.varying(type.condition());
    }

    private static Value indexes(Probe probe, Vector type) {
        return probe.varying(type.withElement(I32));
    }

    private static Value indexed(Probe probe, Vector type) {
        return probe.offset(probe.varying(PTR), probe.varying(I64), type.element().bytes());
    }
}
