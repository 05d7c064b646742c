package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.AnyLane;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.Objects;

/** Puts an {@code i1} into the flags. A comparison is repeated for each user: that costs least. */
record FlagTests(Builder out, Masks masks) {
    /** Emits the test, and returns the state of the flags in which the value is true. */
    Condition test(Value value) {
        boolean negated = Masks.negationOf(value) != null;
        Value tested = Objects.requireNonNullElse(Masks.negationOf(value), value);
        Condition condition =
                switch (tested.op()) {
                    case Compare(var relation, var left, var right) ->
                            relation.isFloat()
                                    ? compareFloats(relation, left, right)
                                    : compare(relation, left, right);
                    case AnyLane(var mask) -> masks.testAny(mask);
                    case ExtractLane(var mask, int lane) when lane >= 0 && lane < Integer.SIZE ->
                            masks.testLane(mask, lane);
                    default -> {
                        out.effect(TEST, Byte.SIZE, out.operand(tested), out.operand(tested));
                        yield Condition.NOT_EQUAL;
                    }
                };
        return negated ? condition.negated() : condition;
    }

    Register materialize(Value value) {
        return out.general(test(value).set, Byte.SIZE);
    }

    private Condition compare(Relation relation, Value left, Value right) {
        if (left.isConstant() && !right.isConstant()) {
            return compare(relation.swapped(), right, left);
        }
        int bits = bitsOf(left.type());
        Immediate immediate = ScalarArithmetic.immediate(right);
        if (right.is(0)
                && out.folded(left) instanceof Binary(var op, var a, var b, _)
                && op == BinaryOp.AND) {
            Immediate mask = ScalarArithmetic.immediate(b);
            out.effect(TEST, bits, out.source(a), mask != null ? mask : out.operand(b));
        } else if (right.is(0) && !out.isInMemory(left)) {
            out.effect(TEST, bits, out.operand(left), out.operand(left));
        } else if (immediate != null) {
            out.effect(CMP, bits, out.source(left), immediate);
        } else {
            out.effect(CMP, bits, out.operand(left), out.source(right));
        }
        return conditionFor(relation);
    }

    /** An unordered result sets the zero, carry and parity flags: it looks both equal and below. */
    private Condition compareFloats(Relation relation, Value left, Value right) {
        boolean ordering = relation.holdsIfLess() != relation.holdsIfGreater();
        if (ordering && relation.holdsIfLess() != relation.holdsIfUnordered()) {
            return compareFloats(relation.swapped(), right, left);
        }
        Opcode opcode = left.type() == Scalar.F32 ? UCOMISS : UCOMISD;
        out.effect(opcode, XMM, out.operand(left), out.source(right));
        if (relation == Relation.FOEQ || relation == Relation.FUNE) {
            Register unequal = out.general(SETNE, Byte.SIZE);
            out.update(OR, Byte.SIZE, unequal, use(out.general(SETP, Byte.SIZE)));
        }
        return conditionFor(relation);
    }

    static Condition conditionFor(Relation relation) {
        return switch (relation) {
            case EQ, FOEQ, FUEQ -> Condition.EQUAL;
            case NE, FONE, FUNE -> Condition.NOT_EQUAL;
            case SLT -> Condition.LESS;
            case SLE -> Condition.LESS_OR_EQUAL;
            case SGT -> Condition.GREATER;
            case SGE -> Condition.GREATER_OR_EQUAL;
            case ULT, FULT, FOLT -> Condition.BELOW;
            case ULE, FULE, FOLE -> Condition.BELOW_OR_EQUAL;
            case UGT, FOGT, FUGT -> Condition.ABOVE;
            case UGE, FOGE, FUGE -> Condition.ABOVE_OR_EQUAL;
            case FUNO -> Condition.PARITY;
            case FORD -> Condition.NO_PARITY;
        };
    }
}
