package dev.lanewise.testing;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.analysis.LoopStructure;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic on the parameters of a function, made at random and worked out directly. */
public final class RandomArithmetic {
    private static final List<Scalar> TYPES =
            List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64);
    private static final List<Long> EDGES = List.of(0L, 1L, 2L, 8L, 127L, 255L, 256L, 65_535L);
    private static final List<Relation> RELATIONS =
            Stream.of(Relation.values()).filter(it -> !it.isFloat()).toList();
    private static final List<UnaryOp> UNARY = List.of(UnaryOp.ABS, UnaryOp.CTPOP, UnaryOp.CTLZ);
    private static final List<BinaryOp> BINARY =
            Stream.of(BinaryOp.values()).filter(it -> it.compareTo(BinaryOp.ROTL) <= 0).toList();

    public final Function function = new Function("expressions", Scalar.VOID);
    public final IrBuilder out = new IrBuilder(function);
    private final RandomGenerator random;

    public RandomArithmetic(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Parameters, and then operations on what came just before. None is undefined. */
    public List<Value> generate(int count) {
        List<Value> values = new ArrayList<>();
        values.add(function.addParameter(pick(TYPES)));
        values.add(function.addParameter(pick(TYPES)));
        while (values.size() < count) {
            List<Value> recent = values.subList(Math.max(0, values.size() - 3), values.size());
            Value a = pick(recent);
            Scalar type = a.type().element();
            Value b =
                    random.nextBoolean()
                            ? out.constant(type, number(type))
                            : out.resize(pick(values), type, random.nextBoolean());
            values.add(combine(a, b));
        }
        return values;
    }

    private Value combine(Value a, Value b) {
        Scalar type = a.type().element();
        BinaryOp op = pick(BINARY);
        return switch (random.nextInt(8)) {
            case 0 -> out.resize(a, pick(TYPES), random.nextBoolean());
            case 1 -> out.unary(pick(UNARY), a);
            case 2, 3 -> {
                Value near = out.binary(BinaryOp.ADD, b, random.nextInt(-1, 2));
                List<Value> arms = List.of(a, a, b, near, out.negate(a));
                yield out.select(out.compare(pick(RELATIONS), a, b), pick(arms), pick(arms));
            }
            default -> {
                Value small = out.binary(BinaryOp.AND, b, type.bits() - 1);
                Value positive = out.binary(BinaryOp.ADD, small, 1);
                yield out.binary(op, a, op.isShift() ? small : op.isDivision() ? positive : b);
            }
        };
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A number that is often at or next to an edge. */
    public long number(Scalar type) {
        return type.wrap(
                switch (random.nextInt(5)) {
                    case 0 -> random.nextLong();
                    case 1 -> type.signedMax() + random.nextInt(-3, 5);
                    case 2 -> -pick(EDGES) - random.nextInt(2);
                    default -> pick(EDGES);
                });
    }

    /** Random values for the parameters, to which {@link #evaluate} adds what it works out. */
    public Map<Value, Long> arguments() {
        Map<Value, Long> known = new HashMap<>();
        function.parameters().forEach(it -> known.put(it, number(it.type().element())));
        return known;
    }

    /** Folds a value to a number, given the numbers of its parameters. */
    public long evaluate(Value root, Map<Value, Long> known) {
        return Graphs.evaluate(
                root,
                known,
                value -> value.op().operands(),
                value -> {
                    Op<Value> op =
                            value.op().map(it -> out.constant(it.type(), evaluate(it, known)));
                    return new Folder<>(out).emit(op).constant().orElseThrow();
                });
    }

    public long evaluate(Scev<Value> invariant, Map<Value, Long> known) {
        return evaluate(new Expander<>(out).expand(invariant), known);
    }

    public ScalarEvolution<Value> evolution() {
        return new ScalarEvolution<>(
                new LoopStructure<Value>() {
                    @Override
                    public @Nullable LoopScope loopOf(Value value) {
                        return null;
                    }

                    @Override
                    public @Nullable Carry<Value> carryOf(Value value) {
                        return null;
                    }
                });
    }
}
