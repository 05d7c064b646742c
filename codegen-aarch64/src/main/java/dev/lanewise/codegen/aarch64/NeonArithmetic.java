package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.ElementWise;
import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Op.Offset;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Selects element-wise operations on fixed vectors. */
final class NeonArithmetic {
    private final Code code;
    private final NeonWidths widths;
    private final NeonMasks masks;
    private final SveArithmetic sve;

    NeonArithmetic(Code code, NeonWidths widths, SveArithmetic sve) {
        this.code = code;
        this.widths = widths;
        this.masks = new NeonMasks(code);
        this.sve = sve;
    }

    /** Whether NEON alone does an operation well. SVE can do others, in its low lanes. */
    static boolean selects(Binary<Value> binary) {
        Shape shape = Layout.arrangement(binary.type());
        Neon row = Rows.neon(binary.op());
        return switch (binary.op()) {
            case MUL, LSHR, ASHR -> true;
            case ROTL -> binary.right().isConstant();
            case SMULH, UMULH -> Neon.SMULL.takes(shape);
            default -> row != null && row.takes(shape);
        };
    }

    Use select(ElementWise<Value> op) {
        Shape shape = Layout.arrangement(op.type());
        return switch (op) {
            case Unary(var kind, var operand) -> unary(kind, shape, code.in(operand));
            case Binary<Value> binary ->
                    selects(binary) ? binary(binary, shape) : sve.select(binary);
            case Fma<Value> fma -> {
                Fused fused = Fused.of(fma);
                yield code.make(
                        fused.subtracts() ? Neon.FMLS : Neon.FMLA,
                        shape,
                        code.in(fused.addend()),
                        code.in(fused.left()),
                        code.in(fused.right()));
            }
            case Compare<Value> compare -> masks.compare(compare);
            case Select<Value> select -> masks.choose(select);
            case Cast<Value> cast -> widths.cast(cast);
            case Offset<Value> _ -> throw Code.notLegal(op);
        };
    }

    private Use unary(UnaryOp op, Shape shape, Use operand) {
        Shape bytes = Shape.B.arranged(shape.isWhole());
        return switch (op) {
            case ABS -> code.make(Neon.ABS, shape, operand);
            case CTPOP ->
                    widths.sumNeighbours(code.make(Neon.CNT, bytes, operand), bytes, shape, false);
            case CTLZ -> code.make(Neon.CLZ, shape, operand);
            case CTTZ -> code.make(Neon.CLZ, shape, unary(UnaryOp.BITREVERSE, shape, operand));
            case BSWAP ->
                    switch (shape.element()) {
                        case B -> operand;
                        case H -> code.make(Neon.REV16, bytes, operand);
                        case S -> code.make(Neon.REV32, bytes, operand);
                        default -> code.make(Neon.REV64, bytes, operand);
                    };
            case BITREVERSE -> code.make(Neon.RBIT, bytes, unary(UnaryOp.BSWAP, shape, operand));
            case FNEG -> code.make(Neon.FNEG, shape, operand);
            case FABS -> code.make(Neon.FABS, shape, operand);
            case SQRT -> code.make(Neon.FSQRT, shape, operand);
            case FLOOR -> code.make(Neon.FRINTM, shape, operand);
            case CEIL -> code.make(Neon.FRINTP, shape, operand);
            case ROUNDEVEN -> code.make(Neon.FRINTN, shape, operand);
        };
    }

    private Use binary(Binary<Value> binary, Shape shape) {
        BinaryOp op = binary.op();
        Value left = binary.left();
        Value right = binary.right();
        Use fused = fuse(op, shape, left, right);
        if (fused == null && op.isCommutative()) {
            fused = fuse(op, shape, right, left);
        }
        if (fused != null) {
            return fused;
        }
        return switch (op) {
            case MUL -> Neon.MUL.takes(shape) ? plain(op, shape, left, right) : multiply64(binary);
            case SMULH, UMULH -> multiplyHigh(op, shape, code.in(left), code.in(right));
            case LSHR, ASHR -> {
                Use leftward = code.make(Neon.NEG, shape, code.in(right));
                Neon row = op == BinaryOp.LSHR ? Neon.USHL : Neon.SSHL;
                yield code.make(row, shape, code.in(left), leftward);
            }
            case ROTL -> rotate(shape, code.in(left), right.constant().orElseThrow());
            default -> plain(op, shape, left, right);
        };
    }

    private Use plain(BinaryOp op, Shape shape, Value left, Value right) {
        return code.make(requireNonNull(Rows.neon(op)), shape, code.in(left), code.in(right));
    }

    /** One instruction that also does the work of the right operand, or of both; if one does. */
    private @Nullable Use fuse(BinaryOp op, Shape shape, Value left, Value right) {
        return switch (op) {
            case ADD, SUB -> accumulate(op == BinaryOp.ADD, shape, left, right);
            case MUL -> widths.multiply(left, right);
            case SHL, LSHR, ASHR -> right.isConstant() ? shift(op, shape, left, right) : null;
            case AND, OR -> {
                Use complement = masks.complementOf(right);
                Neon row = op == BinaryOp.AND ? Neon.BIC : Neon.ORN;
                yield complement == null ? null : code.make(row, shape, code.in(left), complement);
            }
            case XOR -> right.is(-1) ? code.make(Neon.MVN, shape, code.in(left)) : null;
            default -> null;
        };
    }

    private @Nullable Use accumulate(boolean adds, Shape shape, Value sum, Value term) {
        if (!adds && sum.is(0)) {
            return code.make(Neon.NEG, shape, code.in(term));
        }
        Binary<Value> product = code.foldable(term, BinaryOp.MUL);
        if (product != null) {
            Use widening = widths.multiplyAccumulate(adds, sum, product.left(), product.right());
            return widening != null || !Neon.MLA.takes(shape)
                    ? widening
                    : code.make(
                            adds ? Neon.MLA : Neon.MLS,
                            shape,
                            code.in(sum),
                            code.in(product.left()),
                            code.in(product.right()));
        }
        if (term.op() instanceof Select(var mask, var one, var zero) && one.is(1) && zero.is(0)) {
            // A lane that is set is -1.
            return code.make(adds ? Neon.SUB : Neon.ADD, shape, code.in(sum), code.in(mask));
        }
        if (adds
                && term.op() instanceof Binary(var op, var operand, var count, _)
                && (op == BinaryOp.LSHR || op == BinaryOp.ASHR)
                && Neon.USRA.fits(shape, count.constant().orElse(0))
                && code.selection.isFoldable(term)
                && code.isExpendable(sum)) {
            Neon row = op == BinaryOp.LSHR ? Neon.USRA : Neon.SSRA;
            Operand amount = imm(count.constant().orElseThrow());
            return code.make(row, shape, code.in(sum), code.in(operand), amount);
        }
        return widths.accumulate(adds, sum, term);
    }

    private Use shift(BinaryOp op, Shape shape, Value operand, Value count) {
        long amount = count.constant().orElseThrow() & (shape.bits() - 1);
        if (amount == 0) {
            return code.in(operand);
        }
        Use widening = op == BinaryOp.SHL ? widths.shiftLeft(operand, amount) : null;
        Neon row = op == BinaryOp.SHL ? Neon.SHL : op == BinaryOp.LSHR ? Neon.USHR : Neon.SSHR;
        return widening != null ? widening : code.make(row, shape, code.in(operand), imm(amount));
    }

    private Use rotate(Shape shape, Use operand, long count) {
        long amount = count & (shape.bits() - 1);
        Use high = code.make(Neon.SHL, shape, operand, imm(amount));
        return code.make(Neon.SRI, shape, high, operand, imm(shape.bits() - amount));
    }

    private Use multiplyHigh(BinaryOp op, Shape shape, Use left, Use right) {
        Neon row = op == BinaryOp.SMULH ? Neon.SMULL : Neon.UMULL;
        Use low = code.make(row, shape.arranged(false), left, right);
        Use high = shape.isWhole() ? code.make(row, shape, left, right) : low;
        return code.make(Neon.UZP2, shape.arranged(true), low, high);
    }

    /** The product of the low words, plus the two cross products moved up by a word. */
    private Use multiply64(Binary<Value> product) {
        if (code.has(Sve.MUL_MERGING, Shape.D)) {
            return sve.select(product);
        }
        Use left = code.in(product.left());
        OptionalLong factor = product.right().constant();
        Use swapped =
                factor.isPresent()
                        ? code.constant(product.type(), Long.rotateLeft(factor.getAsLong(), 32))
                        : code.make(Neon.REV64, Shape.S4, code.in(product.right()));
        Use lowRight =
                factor.isPresent()
                        ? code.constant(Layout.filled(32, false), factor.getAsLong())
                        : code.make(Neon.XTN, Shape.S2, code.in(product.right()));
        Use cross = code.make(Neon.UADDLP, Shape.S4, code.make(Neon.MUL, Shape.S4, left, swapped));
        Use high = code.make(Neon.SHL, Shape.D2, cross, imm(32));
        return code.make(Neon.UMLAL, Shape.S2, high, code.make(Neon.XTN, Shape.S2, left), lowRight);
    }
}
