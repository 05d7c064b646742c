package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Masks as values. With AVX-512 a mask is one bit per lane in a mask register; before it, a vector
 * whose lanes are all ones or all zeros. Either way, what lies beyond the last lane is unknown.
 */
record Masks(Builder out, Comparisons comparisons) {
    /** The operand of which a value is the complement, or null. */
    static @Nullable Value negationOf(Value value) {
        return value.op() instanceof Binary(var op, var operand, var ones, _)
                        && op == BinaryOp.XOR
                        && ones.is(-1)
                ? operand
                : null;
    }

    /** Logic in mask registers, where a comparison can absorb a conjunction or a negation. */
    Register logic(BinaryOp op, Value left, Value right) {
        if (op == BinaryOp.XOR && right.is(-1)) {
            return complement(left);
        }
        if (op != BinaryOp.AND) {
            return out.predicate(
                    op == BinaryOp.OR ? KORQ : KXORQ, out.operand(left), out.operand(right));
        }
        for (List<Value> pair : List.of(List.of(right, left), List.of(left, right))) {
            Value inverted = negationOf(pair.getFirst());
            if (out.folded(pair.getFirst()) instanceof Compare(var relation, var a, var b)) {
                return comparisons.compare(relation, a, b, out.register(pair.getLast()));
            } else if (inverted != null) {
                return out.predicate(KANDNQ, out.operand(inverted), out.operand(pair.getLast()));
            }
        }
        return out.predicate(KANDQ, out.operand(left), out.operand(right));
    }

    /** Whether the complement of a mask register costs no more than the mask itself. */
    boolean complementsFreely(Value mask) {
        return switch (out.folded(mask)) {
            case Compare<Value> _ -> true;
            case Binary(var op, var left, var right, _) when op == BinaryOp.OR ->
                    out.folded(right) instanceof Compare<Value> && complementsFreely(left);
            case null, default -> false;
        };
    }

    /**
     * The complement of a mask register. That of a disjunction is a chain of masked comparisons.
     */
    Register complement(Value mask) {
        if (!complementsFreely(mask)) {
            return out.predicate(KNOTQ, out.operand(mask));
        }
        List<Value> terms = mask.op() instanceof Binary<Value> or ? or.operands() : List.of(mask);
        Register within = terms.size() > 1 ? complement(terms.getFirst()) : null;
        Compare<Value> last = (Compare<Value>) terms.getLast().op();
        return comparisons.compare(last.relation().negated(), last.left(), last.right(), within);
    }

    /** A choice between mask registers. */
    Register select(Value condition, Value ifTrue, Value ifFalse) {
        Register taken = out.predicate(KANDQ, out.operand(condition), out.operand(ifTrue));
        Register others = out.predicate(KANDNQ, out.operand(condition), out.operand(ifFalse));
        return out.predicate(KORQ, use(taken), use(others));
    }

    /** The mask that is everywhere what an {@code i1} is. */
    Register splat(Value truth, int bits) {
        Register ones =
                out.update(NEG, Long.SIZE, out.general(MOVZXB, Integer.SIZE, out.operand(truth)));
        if (out.isa.hasAvx512()) {
            return out.predicate(KMOVQ, use(ones));
        }
        return new LaneMoves(out).broadcast(Integer.SIZE, bits, ones);
    }

    Register activeLanes(Value count) {
        Register low = out.general(BZHI, Long.SIZE, use(out.integer(-1)), out.operand(count));
        return out.predicate(KMOVQ, use(low));
    }

    /**
     * A mask for a memory access, which must not enable lanes that its type lacks.
     *
     * @param lanes how many lanes the instruction works on
     */
    Register exact(Value mask, int lanes) {
        Type type = mask.type();
        if (lanesOf(type) >= lanes || mask.op() instanceof ActiveLanes<Value>) {
            return out.register(mask);
        }
        return out.isa.hasAvx512()
                ? out.predicate(KANDQ, out.operand(mask), use(allLanes(type)))
                : out.and(bitsOf(type), out.register(mask), allLanes(type));
    }

    /** The mask of exactly the lanes that a type has. */
    Register allLanes(Type type) {
        return out.constantMask(type.laneBits(), bitsOf(type), Builder.lowBits(lanesOf(type)));
    }

    /** Sets the flags, and returns their state if some lane is set. */
    Condition testAny(Value mask) {
        Type type = mask.type();
        int lanes = lanesOf(type);
        if (!out.isa.hasAvx512()) {
            Register bits = toInteger(mask);
            Operand present =
                    Builder.fillsRegister(type)
                            ? use(bits)
                            : imm(Builder.lowBits(lanes * bitsPerLane(type)));
            out.effect(TEST, Integer.SIZE, use(bits), present);
        } else if (lanes < Byte.SIZE) {
            out.effect(KTESTB, Long.SIZE, out.operand(mask), use(allLanes(type)));
        } else {
            List<Value> terms =
                    out.folded(mask) instanceof Binary(var op, var left, var right, _)
                                    && op == BinaryOp.OR
                            ? List.of(left, right)
                            : List.of(mask);
            Opcode test = byWidth(lanes, KORTESTB, KORTESTW, KORTESTD, KORTESTQ);
            out.effect(
                    test, Long.SIZE, out.operand(terms.getFirst()), out.operand(terms.getLast()));
        }
        return Condition.NOT_EQUAL;
    }

    /** Sets the flags, and returns their state if one of the first 32 lanes is set. */
    Condition testLane(Value mask, int lane) {
        out.effect(
                TEST,
                Integer.SIZE,
                use(toInteger(mask)),
                imm(1 << (lane * bitsPerLane(mask.type()))));
        return Condition.NOT_EQUAL;
    }

    /** A bit just past the last lane stops the count, and hides the unknown bits above. */
    Register firstLane(Value mask) {
        int perLane = bitsPerLane(mask.type());
        int count = lanesOf(mask.type()) * perLane;
        Register bits = toInteger(mask);
        if (count < Long.SIZE) {
            Operand stop = count < Integer.SIZE ? imm(1L << count) : use(out.integer(1L << count));
            bits = out.update(OR, Long.SIZE, bits, stop);
        }
        Register position =
                out.general(out.isa.has(TZCNT, Long.SIZE) ? TZCNT : BSF, Long.SIZE, use(bits));
        return perLane == 1 ? position : out.update(SHR, Integer.SIZE, position, imm(1));
    }

    Register count(Value mask) {
        Register count = out.general(POPCNT, Long.SIZE, use(exactBits(mask)));
        return bitsPerLane(mask.type()) == 1 ? count : out.update(SHR, Integer.SIZE, count, imm(1));
    }

    /** As {@link #toInteger}, with zeros beyond the last lane. */
    Register exactBits(Value mask) {
        Type type = mask.type();
        int lanes = lanesOf(type);
        if (out.isa.hasAvx512() && lanes >= Byte.SIZE) {
            return out.general(
                    byWidth(lanes, KMOVB, KMOVW, KMOVD, KMOVQ),
                    Math.max(Integer.SIZE, lanes),
                    out.operand(mask));
        }
        Register bits = toInteger(mask);
        return !out.isa.hasAvx512() && Builder.fillsRegister(type)
                ? bits
                : out.update(
                        AND, Integer.SIZE, bits, imm(Builder.lowBits(lanes * bitsPerLane(type))));
    }

    Register extract(Value mask, int lane) {
        int position = lane * bitsPerLane(mask.type());
        Register bits = toInteger(mask);
        Register low = position == 0 ? bits : out.update(SHR, Long.SIZE, bits, imm(position));
        return out.update(AND, Integer.SIZE, low, imm(1));
    }

    /** The mask in a general register, with {@link #bitsPerLane} bits for each lane. */
    private Register toInteger(Value mask) {
        if (out.isa.hasAvx512()) {
            return out.general(KMOVQ, Long.SIZE, out.operand(mask));
        }
        Type type = mask.type();
        Value inverted = negationOf(mask);
        Opcode opcode = byWidth(type.laneBits(), PMOVMSKB, PMOVMSKB, MOVMSKPS, MOVMSKPD);
        Register bits =
                out.general(opcode, bitsOf(type), out.operand(inverted != null ? inverted : mask));
        int lanes = (int) Builder.lowBits(lanesOf(type) * bitsPerLane(type));
        return inverted != null ? out.update(XOR, Integer.SIZE, bits, imm(lanes)) : bits;
    }

    private int bitsPerLane(Type type) {
        return !out.isa.hasAvx512() && type.laneBits() == Short.SIZE ? 2 : 1;
    }

    /** The lanes of a mask register from one of them on. */
    Register slice(Value mask, int first) {
        return first == 0
                ? out.register(mask)
                : out.predicate(KSHIFTRQ, out.operand(mask), imm(first));
    }

    /** Two mask registers end to end. */
    Register concat(Value low, Value high) {
        int lanes = lanesOf(low.type());
        if (lanes >= Byte.SIZE) {
            Opcode unpack =
                    lanes == Byte.SIZE ? KUNPCKBW : lanes == Short.SIZE ? KUNPCKWD : KUNPCKDQ;
            return out.predicate(unpack, out.operand(high), out.operand(low));
        }
        Register raised = out.predicate(KSHIFTLQ, out.operand(high), imm(lanes));
        return out.predicate(KORQ, use(exact(low, 2 * lanes)), use(raised));
    }

    /** Mask registers cannot be shuffled, so the lanes take a detour through a vector. */
    Register reverse(Value mask) {
        Type type = mask.type();
        int lane = type.laneBits();
        Opcode spread = byWidth(lane, VPMOVM2B, VPMOVM2W, VPMOVM2D, VPMOVM2Q);
        Register lanes = out.unary(spread, bitsOf(type), out.operand(mask));
        Register reversed = new LaneMoves(out).reverse(type, lanes);
        Opcode collect = byWidth(lane, VPMOVB2M, VPMOVW2M, VPMOVD2M, VPMOVQ2M);
        return out.predicate(new Variant(collect, bitsOf(type)), use(reversed));
    }
}
