package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.target.Selector.ConditionalJump;
import dev.lanewise.core.ir.Op.AnyLane;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.List;

/**
 * Turns truth values into flags. A test is repeated for each of its users, which costs no more than
 * testing a saved result would.
 */
final class Conditions {
    private final Code code;

    Conditions(Code code) {
        this.code = code;
    }

    /** Sets the flags, and tells which test of them is the value. */
    Condition test(Value condition) {
        return switch (condition.op()) {
            case Compare(var relation, var left, var right) -> compare(relation, left, right);
            case AnyLane(var mask) -> anyLane(mask);
            default -> {
                code.emit(Base.TST, Shape.S, code.in(condition), imm(1));
                yield Condition.NE;
            }
        };
    }

    /** The value as 0 or 1 with {@code CSET}, or as 0 or -1 with {@code CSETM}. */
    Use materialize(Base row, Value condition) {
        return code.make(row, Shape.D, imm(test(condition).code));
    }

    ConditionalJump<Operation> branch(Value condition) {
        if (condition.op() instanceof Compare(var relation, var left, var right)
                && relation.domain() == Relation.Domain.BITS
                && right.is(0)) {
            return jumpOn(code.in(left), Layout.scalar(left.type()), relation == Relation.EQ);
        }
        if (condition.op() instanceof AnyLane(var mask)
                && !Layout.isScalable(mask.type())
                && Layout.bits(mask.type()) >= 64) {
            return jumpOn(laneBits(mask), Shape.D, false);
        }
        return new ConditionalJump<>(
                Base.B_IF.at(Shape.D),
                Base.B_UNLESS.at(Shape.D),
                List.of(imm(test(condition).code)));
    }

    private static ConditionalJump<Operation> jumpOn(Use register, Shape shape, boolean ifZero) {
        return new ConditionalJump<>(
                (ifZero ? Base.CBZ : Base.CBNZ).at(shape),
                (ifZero ? Base.CBNZ : Base.CBZ).at(shape),
                List.of(register));
    }

    Condition compare(Relation relation, Value left, Value right) {
        if (left.isConstant() && !right.isConstant()) {
            return compare(relation.swapped(), right, left);
        }
        Shape shape = Layout.scalar(left.type());
        long bits = right.constant().orElse(Long.MIN_VALUE);
        if (relation.isFloat()) {
            code.emit(Base.FCMP, shape, code.in(left), code.in(right));
        } else if (Base.CMP_IMMEDIATE.fits(shape, bits)) {
            code.emit(Base.CMP_IMMEDIATE, shape, code.in(left), imm(bits));
        } else if (Base.CMN_IMMEDIATE.fits(shape, -bits)) {
            code.emit(Base.CMN_IMMEDIATE, shape, code.in(left), imm(-bits));
        } else {
            code.emit(Base.CMP, shape, code.in(left), code.in(right));
        }
        return switch (relation) {
            case EQ, FOEQ -> Condition.EQ;
            case NE, FUNE -> Condition.NE;
            case SLT, FULT -> Condition.LT;
            case SLE, FULE -> Condition.LE;
            case SGT, FOGT -> Condition.GT;
            case SGE, FOGE -> Condition.GE;
            case ULT -> Condition.LO;
            case ULE, FOLE -> Condition.LS;
            case UGT, FUGT -> Condition.HI;
            case UGE -> Condition.HS;
            case FOLT -> Condition.MI;
            case FUGE -> Condition.PL;
            case FORD -> Condition.VC;
            case FUNO -> Condition.VS;
            case FONE, FUEQ -> throw Code.notLegal(new Compare<>(relation, left, right));
        };
    }

    private Condition anyLane(Value mask) {
        Type type = mask.type();
        if (Layout.isScalable(type)) {
            code.emit(Sve.PTEST, Shape.B, code.allLanes(Layout.container(type)), code.in(mask));
        } else if (Layout.bits(type) < 64) {
            code.emit(Base.TST, Shape.D, laneBits(mask), imm((1L << Layout.bits(type)) - 1));
        } else {
            code.emit(Base.CMP_IMMEDIATE, Shape.D, laneBits(mask), imm(0));
        }
        return Condition.NE;
    }

    /** A fixed mask in a general register; a whole one is folded in two to fit. */
    private Use laneBits(Value mask) {
        Use lanes = code.in(mask);
        Use low =
                Layout.isWhole(mask.type()) ? code.make(Neon.UMAXP, Shape.S4, lanes, lanes) : lanes;
        return code.make(Base.FMOV_TO_GENERAL, Shape.D, low);
    }
}
