package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static dev.lanewise.codegen.aarch64.Registers.ZERO;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.aarch64.ImmediateKind.Shift;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.ElementWise;
import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Op.Offset;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Op.VScale;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects arithmetic on scalars. */
final class Scalars {
    /** The last operand of an instruction that can shift it on the way in. */
    private record Shifted(Value value, long shift) {}

    private final Code code;
    private final Conditions conditions;
    private final Accesses accesses;

    Scalars(Code code, Conditions conditions, Accesses accesses) {
        this.code = code;
        this.conditions = conditions;
        this.accesses = accesses;
    }

    Use select(Value value, ElementWise<Value> op) {
        Shape shape = Layout.scalar(value.type());
        return switch (op) {
            case Binary<Value> _ when vscaleFactor(value) != 0 -> vscaleTimes(vscaleFactor(value));
            case Unary(var kind, var operand) -> unary(kind, shape, code.in(operand));
            case Binary(var kind, var left, var right, _) ->
                    kind.isCommutative() && left.isConstant()
                            ? binary(kind, shape, right, left)
                            : binary(kind, shape, left, right);
            case Fma(var left, var right, var addend, _) ->
                    code.make(Base.FMADD, shape, code.in(left), code.in(right), code.in(addend));
            case Compare<Value> _ -> conditions.materialize(Base.CSET, value);
            case Select<Value> select -> choose(select, shape);
            case Cast<Value> cast -> cast(cast, shape);
            case Offset(var base, var index, int scale, _) -> offset(code.in(base), index, scale);
        };
    }

    static boolean selects(Binary<Value> binary) {
        Base row = Rows.scalar(binary.op());
        return switch (binary.op()) {
            case ROTL, SMIN, SMAX, UMIN, UMAX -> true;
            default -> row != null && row.takes(Layout.scalar(binary.type()));
        };
    }

    /** The constant by which a value multiplies {@code vscale}, or 0 if it is no such product. */
    static long vscaleFactor(Value value) {
        if (value.op() instanceof Binary(var op, var left, var right, _)
                && left.op() instanceof VScale<Value>
                && right.isConstant()) {
            long bits = right.constant().orElseThrow();
            return op == BinaryOp.MUL ? bits : op == BinaryOp.SHL ? 1L << bits : 0;
        }
        return 0;
    }

    /** {@code vscale * factor}. */
    Use vscaleTimes(long factor) {
        for (Shape element : List.of(Shape.B, Shape.H, Shape.S, Shape.D)) {
            int perGranule = Registers.VECTOR_BITS / element.bits();
            if (factor % perGranule == 0 && Sve.CNT_ELEMENTS.fits(element, factor / perGranule)) {
                return code.make(Sve.CNT_ELEMENTS, element, imm(factor / perGranule));
            }
        }
        Use vscale = code.make(Base.LSR_IMMEDIATE, Shape.D, vscaleTimes(2), imm(1));
        return factor == 1
                ? vscale
                : code.make(Base.MADD, Shape.D, vscale, code.constant(Scalar.I64, factor), ZERO);
    }

    private Use unary(UnaryOp op, Shape shape, Use operand) {
        return switch (op) {
            case ABS -> {
                code.emit(Base.CMP_IMMEDIATE, shape, operand, imm(0));
                yield code.make(Base.CSNEG, shape, operand, operand, imm(Condition.GE.code));
            }
            case CTPOP -> {
                Use bytes = code.make(Base.FMOV_FROM_GENERAL, shape, operand);
                Use sum = code.make(Neon.ADDV, Shape.B8, code.make(Neon.CNT, Shape.B8, bytes));
                yield code.make(Base.FMOV_TO_GENERAL, Shape.S, sum);
            }
            case CTLZ -> code.make(Base.CLZ, shape, operand);
            case CTTZ -> code.make(Base.CLZ, shape, code.make(Base.RBIT, shape, operand));
            case BSWAP -> code.make(shape == Shape.D ? Base.REV_X : Base.REV_W, shape, operand);
            case BITREVERSE -> code.make(Base.RBIT, shape, operand);
            case FNEG -> code.make(Base.FNEG, shape, operand);
            case FABS -> code.make(Base.FABS, shape, operand);
            case SQRT -> code.make(Base.FSQRT, shape, operand);
            case FLOOR -> code.make(Base.FRINTM, shape, operand);
            case CEIL -> code.make(Base.FRINTP, shape, operand);
            case ROUNDEVEN -> code.make(Base.FRINTN, shape, operand);
        };
    }

    private Use binary(BinaryOp op, Shape shape, Value left, Value right) {
        if (right.isConstant()) {
            Use result = withConstant(op, shape, left, right.constant().orElseThrow());
            if (result != null) {
                return result;
            }
        }
        return switch (op) {
            case ADD, SUB, AND, OR, XOR ->
                    op.isCommutative() && absorbs(op, left) && !absorbs(op, right)
                            ? combine(op, shape, right, left)
                            : combine(op, shape, left, right);
            case MUL -> multiplyAdd(shape, left, right, ZERO);
            case SMIN -> keepIf(Relation.SLT, shape, left, right);
            case SMAX -> keepIf(Relation.SGT, shape, left, right);
            case UMIN -> keepIf(Relation.ULT, shape, left, right);
            case UMAX -> keepIf(Relation.UGT, shape, left, right);
            case ROTL -> {
                Use count = code.make(Base.SUB, shape, ZERO, code.in(right), imm(0));
                yield code.make(Base.ROR, shape, code.in(left), count);
            }
            default ->
                    code.make(
                            requireNonNull(Rows.scalar(op)), shape, code.in(left), code.in(right));
        };
    }

    private Use keepIf(Relation relation, Shape shape, Value left, Value right) {
        Operand condition = imm(conditions.compare(relation, left, right).code);
        return code.make(Base.CSEL, shape, code.inOrZero(left), code.inOrZero(right), condition);
    }

    private @Nullable Use withConstant(BinaryOp op, Shape shape, Value left, long bits) {
        return switch (op) {
            case ADD -> addConstant(shape, code.in(left), bits);
            case SUB -> addConstant(shape, code.in(left), -bits);
            case AND -> immediate(Base.AND_IMMEDIATE, shape, left, bits);
            case OR -> immediate(Base.ORR_IMMEDIATE, shape, left, bits);
            case XOR ->
                    bits == -1
                            ? code.make(Base.ORN, shape, ZERO, code.in(left), imm(0))
                            : immediate(Base.EOR_IMMEDIATE, shape, left, bits);
            case SHL -> immediate(Base.LSL_IMMEDIATE, shape, left, bits);
            case LSHR -> immediate(Base.LSR_IMMEDIATE, shape, left, bits);
            case ASHR -> immediate(Base.ASR_IMMEDIATE, shape, left, bits);
            case ROTL -> immediate(Base.ROR_IMMEDIATE, shape, left, -bits & (shape.bits() - 1));
            default -> null;
        };
    }

    private @Nullable Use immediate(Base row, Shape shape, Value operand, long bits) {
        return row.fits(shape, bits) ? code.make(row, shape, code.in(operand), imm(bits)) : null;
    }

    private Use addConstant(Shape shape, Use operand, long addend) {
        Base row = addend < 0 ? Base.SUB_IMMEDIATE : Base.ADD_IMMEDIATE;
        long magnitude = addend < 0 ? -addend : addend;
        return row.fits(shape, magnitude)
                ? code.make(row, shape, operand, imm(magnitude))
                : code.make(Base.ADD, shape, operand, code.constant(Scalar.I64, addend), imm(0));
    }

    /** Whether {@link #combine} would fold a value that is its right operand. */
    private boolean absorbs(BinaryOp op, Value value) {
        return shifted(value).shift() != 0
                || (op.isBitwise()
                        ? Code.complemented(value) != null
                        : code.foldable(value, BinaryOp.MUL) != null);
    }

    private Use combine(BinaryOp op, Shape shape, Value left, Value right) {
        Use first = code.inOrZero(left);
        Binary<Value> product = code.foldable(right, BinaryOp.MUL);
        if (product != null && !op.isBitwise() && vscaleFactor(right) == 0) {
            return op == BinaryOp.ADD
                    ? multiplyAdd(shape, product.left(), product.right(), first)
                    : code.make(
                            Base.MSUB,
                            shape,
                            code.in(product.left()),
                            code.in(product.right()),
                            first);
        }
        Value complemented = op.isBitwise() ? Code.complemented(right) : null;
        Shifted last = shifted(complemented != null ? complemented : right);
        Base row =
                complemented == null
                        ? requireNonNull(Rows.scalar(op))
                        : op == BinaryOp.AND ? Base.BIC : op == BinaryOp.OR ? Base.ORN : Base.EON;
        return code.make(row, shape, first, code.in(last.value()), imm(last.shift()));
    }

    private Shifted shifted(Value value) {
        if (value.op() instanceof Binary(var op, var operand, var count, _)
                && op.isShift()
                && count.constant().orElse(-1) >= 0
                && count.constant().orElseThrow() < value.type().laneBits()
                && vscaleFactor(value) == 0
                && code.selection.isFoldable(value)) {
            Shift kind =
                    op == BinaryOp.SHL ? Shift.LSL : op == BinaryOp.LSHR ? Shift.LSR : Shift.ASR;
            return new Shifted(operand, kind.by(count.constant().orElseThrow()));
        }
        return new Shifted(value, 0);
    }

    private Use multiplyAdd(Shape shape, Value left, Value right, Use addend) {
        for (CastOp extension : List.of(CastOp.SEXT, CastOp.ZEXT)) {
            Value first = extendedWord(left, extension);
            Value second = extendedWord(right, extension);
            if (first != null && second != null && shape == Shape.D) {
                Base row = extension == CastOp.SEXT ? Base.SMADDL : Base.UMADDL;
                return code.make(row, shape, code.in(first), code.in(second), addend);
            }
        }
        return code.make(Base.MADD, shape, code.in(left), code.in(right), addend);
    }

    /** A value whose low 32 bits extend to the given one, at no cost. */
    private static @Nullable Value extendedWord(Value value, CastOp extension) {
        return switch (value.op()) {
            case Cast(var op, var word, _) when op == extension && word.type() == Scalar.I32 ->
                    word;
            case Constant(_, long bits) when bits >>> 31 == 0 -> value;
            default -> null;
        };
    }

    private Use offset(Use base, Value index, int scale) {
        if (index.isConstant()) {
            return addConstant(Shape.D, base, index.constant().orElseThrow() * scale);
        }
        if (index.op() instanceof VScale<Value>) {
            return scale % 16 == 0 && Sve.ADDVL.fits(Shape.D, scale / 16)
                    ? code.make(Sve.ADDVL, Shape.D, base, imm(scale / 16))
                    : code.make(Base.ADD, Shape.D, base, vscaleTimes(scale), imm(0));
        }
        if (Integer.bitCount(scale) != 1) {
            return multiplyAdd(Shape.D, index, code.selection.constant(Scalar.I64, scale), base);
        }
        int shift = Integer.numberOfTrailingZeros(scale);
        Value word = extendedWord(index, CastOp.SEXT);
        return word != null && Base.ADD_SXTW.fits(Shape.D, shift)
                ? code.make(Base.ADD_SXTW, Shape.D, base, code.in(word), imm(shift))
                : code.make(Base.ADD, Shape.D, base, code.in(index), imm(Shift.LSL.by(shift)));
    }

    private Use choose(Select<Value> select, Shape shape) {
        Value ifTrue = select.ifTrue();
        Value ifFalse = select.ifFalse();
        if (ifTrue.type().element().isFloat()) {
            Operand condition = imm(conditions.test(select.condition()).code);
            return code.make(Base.FCSEL, shape, code.in(ifTrue), code.in(ifFalse), condition);
        }
        if (ifFalse.is(0) && (ifTrue.is(1) || ifTrue.is(-1))) {
            boolean isOne = ifTrue.is(1) || ifTrue.type() == Scalar.I1;
            return conditions.materialize(isOne ? Base.CSET : Base.CSETM, select.condition());
        }
        Operand condition = imm(conditions.test(select.condition()).code);
        return code.make(
                Base.CSEL, shape, code.inOrZero(ifTrue), code.inOrZero(ifFalse), condition);
    }

    private Use cast(Cast<Value> cast, Shape shape) {
        Value operand = cast.operand();
        Shape from = Layout.scalar(operand.type());
        boolean fromX = from == Shape.D;
        boolean toX = shape == Shape.D;
        return switch (cast.op()) {
            case TRUNC, PTRTOINT, INTTOPTR -> code.in(operand);
            case ZEXT -> zeroExtend(operand);
            case SEXT -> signExtend(operand);
            case FPEXT -> code.make(Base.FCVT_WIDEN, shape, code.in(operand));
            case FPTRUNC -> code.make(Base.FCVT_NARROW, shape, code.in(operand));
            case SITOFP -> code.make(fromX ? Base.SCVTF_X : Base.SCVTF_W, shape, code.in(operand));
            case UITOFP -> code.make(fromX ? Base.UCVTF_X : Base.UCVTF_W, shape, code.in(operand));
            case FPTOSI, FPTOSI_SAT ->
                    code.make(toX ? Base.FCVTZS_X : Base.FCVTZS_W, from, code.in(operand));
            case FPTOUI -> code.make(toX ? Base.FCVTZU_X : Base.FCVTZU_W, from, code.in(operand));
            case BITCAST ->
                    code.make(
                            cast.type().element().isFloat()
                                    ? Base.FMOV_FROM_GENERAL
                                    : Base.FMOV_TO_GENERAL,
                            shape,
                            code.in(operand));
            case TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED, RESIZE_MASK -> throw Code.notLegal(cast);
        };
    }

    private Use zeroExtend(Value operand) {
        if (operand.type() == Scalar.I1) {
            return conditions.materialize(Base.CSET, operand);
        }
        if (code.selection.canFoldLoad(operand)) {
            return accesses.load(code.selection.foldLoad(operand), false);
        }
        long mask = operand.type().element().unsigned(-1);
        return code.make(Base.AND_IMMEDIATE, Shape.D, code.in(operand), imm(mask));
    }

    private Use signExtend(Value operand) {
        if (code.selection.canFoldLoad(operand)) {
            return accesses.load(code.selection.foldLoad(operand), true);
        }
        int bits = operand.type().laneBits();
        Base row = bits == 8 ? Base.SXTB : bits == 16 ? Base.SXTH : Base.SXTW;
        return code.make(row, Shape.D, code.in(operand));
    }
}
