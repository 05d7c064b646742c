package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.List;
import java.util.function.Predicate;

/** Finds, in one backward sweep, how many low bits of each integer can affect the program. */
public final class DemandedBits<V extends Node<V>> {
    private static final long ALL = -1;

    private final Object2LongMap<V> demanded = new Object2LongOpenHashMap<>();

    /**
     * @param sequence values, each after its operands
     * @param escapes whether a value has a user that is not an operation of the sequence
     */
    public DemandedBits(List<V> sequence, Predicate<V> escapes) {
        for (V value : sequence.reversed()) {
            if (escapes.test(value)) {
                demand(value, ALL);
            }
            Op<V> op = value.op();
            if (op != null) {
                propagate(op, value.type().element().isInteger() ? of(value) : ALL);
            }
        }
    }

    /** A mask of the highest bit that matters and all below it. */
    private long of(V value) {
        return demanded.getLong(value);
    }

    /** The number of low bits that hold all that matter. */
    public int widthOf(V value) {
        return Long.SIZE - Long.numberOfLeadingZeros(of(value));
    }

    private void demand(V value, long bits) {
        long own = value.type().element().unsigned(bits);
        demanded.put(value, of(value) | (own == 0 ? 0 : ALL >>> Long.numberOfLeadingZeros(own)));
    }

    private void propagate(Op<V> op, long bits) {
        switch (op) {
            case Binary(var kind, var a, var b, _) -> {
                demand(a, ofOperand(kind, a.type().element(), bits, b));
                demand(b, kind.isShift() ? ALL : ofOperand(kind, a.type().element(), bits, a));
            }
            case Select(var condition, var a, var b) -> {
                demand(condition, ALL);
                demand(a, bits);
                demand(b, bits);
            }
            case Cast(var kind, var a, _) when kind == CastOp.TRUNC || kind == CastOp.ZEXT ->
                    demand(a, bits);
            case Cast(var kind, var a, _) when kind == CastOp.SEXT ->
                    demand(a, withSignIfAbove(a.type().element(), bits));
            default -> op.operands().forEach(operand -> demand(operand, ALL));
        }
    }

    private long ofOperand(BinaryOp op, Scalar type, long bits, V other) {
        long constant = other.constant().orElse(0);
        boolean counted = other.isConstant() && constant >= 0 && constant < type.bits();
        return switch (op) {
            case ADD, SUB, MUL, XOR -> bits;
            case AND -> other.isConstant() ? bits & constant : bits;
            case OR -> bits & ~constant;
            case SHL -> counted ? bits >>> constant : bits;
            case LSHR -> counted ? bits << constant : ALL;
            case ASHR -> {
                boolean copiesSign = bits >>> (type.bits() - 1 - constant) != 0;
                yield counted ? (bits << constant) | (copiesSign ? type.signedMin() : 0) : ALL;
            }
            default -> ALL;
        };
    }

    private static long withSignIfAbove(Scalar type, long bits) {
        return type.unsigned(bits) == bits ? bits : bits | type.signedMin();
    }
}
