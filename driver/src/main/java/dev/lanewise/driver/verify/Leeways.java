package dev.lanewise.driver.verify;

import static dev.lanewise.driver.verify.Leeway.Plain.ANY;
import static dev.lanewise.driver.verify.Leeway.Plain.ANY_NAN;
import static dev.lanewise.driver.verify.Leeway.Plain.NONE;

import dev.lanewise.core.interpret.Stepper;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.driver.verify.Leeway.Rounding;
import dev.lanewise.driver.verify.Leeway.Stored;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Follows a {@link Replay}, and knows the {@link Leeway} of each value and stored number.
 *
 * <p>Leeway has two sources: arithmetic that gives a NaN and, where reordering is allowed, a
 * floating-point value that one iteration hands to another, in a variable or through memory.
 */
final class Leeways {
    private static final int MOST_STORED = 1 << 16;

    /** The lowest and the highest address that one store has written. */
    private record Reach(long low, long high) {
        Reach with(Reach other) {
            return new Reach(Math.min(low, other.low), Math.max(high, other.high));
        }
    }

    private final ScalarLoop loop;
    private final Stepper machine;
    private final Leeway[] values;
    private final NavigableMap<Long, Stored> stored = new TreeMap<>();
    private final Map<Value, Reach> reaches = new HashMap<>();

    Leeways(ScalarLoop loop, Stepper machine) {
        this.loop = loop;
        this.machine = machine;
        values = new Leeway[loop.function().valueCount()];
        Arrays.fill(values, NONE);
    }

    Leeway of(Value value) {
        return values[value.id()];
    }

    /** A number with leeway that overlaps the given bytes. */
    Optional<Stored> storedIn(long address, int bytes) {
        return Optional.ofNullable(stored.lowerEntry(address + bytes))
                .map(Map.Entry::getValue)
                .filter(number -> number.end() > address);
    }

    /** Follows the edge that the machine has just taken out of a block. */
    void follow(Block from, Edge edge) throws Undecidable {
        if (from.terminator() instanceof Terminator.Branch branch) {
            requireKnown(branch.condition());
        }
        List<Value> phis = edge.target().phis();
        Leeway[] passed = new Leeway[phis.size()];
        Arrays.setAll(passed, i -> of(edge.arguments().get(i)));
        boolean isCarried = loop.isReordered() && loop.headers().contains(edge.target());
        for (int i = 0; i < passed.length; i++) {
            Value phi = phis.get(i);
            values[phi.id()] = isCarried && passed[i] == NONE ? carried(phi) : passed[i];
        }
    }

    /** Follows an operation that the machine has just run. */
    void note(Value value) throws Undecidable {
        values[value.id()] =
                switch (value.op()) {
                    case Op.Load<Value> load -> load(value, requireKnown(load.address()));
                    case Op.Store<Value> store ->
                            store(value, store.data(), requireKnown(store.address()));
                    case Op.Select(var condition, var yes, var no) ->
                            of(condition) == ANY
                                    ? ANY
                                    : of(machine.bitsOf(condition) != 0 ? yes : no);
                    default -> computed(value);
                };
    }

    private long requireKnown(Value value) throws Undecidable {
        if (of(value) == ANY) {
            throw new Undecidable();
        }
        return machine.bitsOf(value);
    }

    private Leeway load(Value value, long address) {
        Scalar type = value.type().element();
        if (storedIn(address, type.bytes()).orElse(null) instanceof Stored number) {
            return number.start() == address && number.type() == type ? number.leeway() : ANY;
        }
        for (Reach reach : reaches.values()) {
            if (reach.low <= address && address <= reach.high) {
                return carried(value);
            }
        }
        return NONE;
    }

    private Leeway store(Value store, Value data, long address) throws Undecidable {
        Scalar type = data.type().element();
        if (storedIn(address, type.bytes()).orElse(null) instanceof Stored old) {
            if (old.start() != address || old.type().bytes() != type.bytes()) {
                throw new Undecidable();
            }
            stored.remove(address);
        }
        if (loop.isReordered()) {
            reaches.merge(store, new Reach(address, address), Reach::with);
        }
        if (!isExact(of(data))) {
            stored.put(address, new Stored(address, type, of(data)));
        }
        if (stored.size() > MOST_STORED) {
            throw new Undecidable();
        }
        return NONE;
    }

    private Leeway computed(Value value) {
        boolean isCarried = false;
        boolean isRounded = false;
        boolean seesNan = false;
        for (Value operand : value.operands()) {
            Leeway leeway = of(operand);
            if (leeway == ANY) {
                return ANY;
            }
            seesNan |= leeway == ANY_NAN;
            isCarried |= leeway instanceof Rounding;
            isRounded |= leeway instanceof Rounding && !isExact(leeway);
        }
        if (isCarried && reordered(value).orElse(null) instanceof Leeway leeway) {
            return leeway;
        }
        boolean showsBits =
                value.op() instanceof Op.Cast<Value> cast && cast.op() == CastOp.BITCAST;
        if (isRounded || (seesNan && showsBits)) {
            return ANY;
        }
        if (!showsBits && value.type().element().isFloat() && Double.isNaN(numberOf(value))) {
            return ANY_NAN;
        }
        return isCarried ? carried(value) : NONE;
    }

    /** The leeway of an operation on a carried value, if the kernel may reorder it. */
    private Optional<Leeway> reordered(Value value) {
        return switch (value.op()) {
            case Op.Binary(var op, var a, var b, _)
                    when op == BinaryOp.FADD || op == BinaryOp.FSUB ->
                    Optional.of(sum(value, termOf(a), termOf(b)));
            case Op.Binary(var op, _, _, _) when op == BinaryOp.FMUL || op == BinaryOp.FDIV ->
                    Optional.of(ANY);
            case Op.Fma(var a, var b, var addend, _) -> {
                Rounding product = new Rounding(1, Math.abs(numberOf(a) * numberOf(b)));
                boolean isSum = of(a) == NONE && of(b) == NONE;
                yield Optional.of(isSum ? sum(value, product, termOf(addend)) : ANY);
            }
            default -> Optional.empty();
        };
    }

    /** Near the largest number, one order may overflow where another does not. */
    private static Leeway sum(Value value, Rounding a, Rounding b) {
        double largest = value.type() == Scalar.F32 ? Float.MAX_VALUE : Double.MAX_VALUE;
        double magnitude = a.magnitude() + b.magnitude();
        // A sum that takes in itself, as in s += s, doubles its count.
        long additions = a.additions() + b.additions() + 1;
        return magnitude < largest / 2 && additions < Integer.MAX_VALUE
                ? new Rounding(additions, magnitude)
                : ANY;
    }

    private Rounding termOf(Value value) {
        return of(value) instanceof Rounding sum ? sum : new Rounding(0, Math.abs(numberOf(value)));
    }

    /** An exact value that a reordered sum or product may start from. */
    private Leeway carried(Value value) {
        return value.type().element().isFloat() ? new Rounding(0, Math.abs(numberOf(value))) : NONE;
    }

    private static boolean isExact(Leeway leeway) {
        return leeway == NONE || (leeway instanceof Rounding sum && sum.additions() == 0);
    }

    private double numberOf(Value value) {
        return value.type().element().decode(machine.bitsOf(value));
    }
}
