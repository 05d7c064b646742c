package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Tied;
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
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Selects element-wise operations on scalable vectors. They run at the size of the element, on the
 * spare bits of containers too; none of them traps.
 */
final class SveArithmetic {
    private final Code code;
    private final SveWidths widths;
    private final SveMasks masks;

    SveArithmetic(Code code, SveWidths widths) {
        this.code = code;
        this.widths = widths;
        this.masks = new SveMasks(code);
    }

    Use select(ElementWise<Value> op) {
        Shape shape = Layout.element(op.type());
        return switch (op) {
            case Unary(var kind, var operand) -> unary(kind, shape, code.in(operand));
            case Binary<Value> binary ->
                    op.type() instanceof Mask ? masks.logic(binary) : binary(binary, shape);
            case Fma<Value> fma -> fused(Fused.of(fma), shape, code.allLanes());
            case Compare<Value> compare -> masks.compare(compare, code.allLanes());
            case Select<Value> select -> choose(select, shape);
            case Cast<Value> cast -> widths.cast(cast);
            case Offset<Value> _ -> throw Code.notLegal(op);
        };
    }

    private Use unary(UnaryOp op, Shape shape, Use operand) {
        Sve row =
                switch (op) {
                    case ABS -> Sve.ABS;
                    case CTPOP -> Sve.CNT;
                    case CTLZ, CTTZ -> Sve.CLZ;
                    case BSWAP -> Sve.REVB;
                    case BITREVERSE -> Sve.RBIT;
                    case FNEG -> Sve.FNEG;
                    case FABS -> Sve.FABS;
                    case SQRT -> Sve.FSQRT;
                    case FLOOR -> Sve.FRINTM;
                    case CEIL -> Sve.FRINTP;
                    case ROUNDEVEN -> Sve.FRINTN;
                };
        if (op == UnaryOp.BSWAP && shape == Shape.B) {
            return operand;
        }
        Use input = op == UnaryOp.CTTZ ? unary(UnaryOp.BITREVERSE, shape, operand) : operand;
        // Merging into the input adds no dependence on an unrelated register.
        return code.make(row, shape, input, code.allLanes(), input);
    }

    private Use binary(Binary<Value> binary, Shape shape) {
        BinaryOp op = binary.op();
        Use fused = fuse(op, shape, binary.left(), binary.right());
        if (fused == null && op.isCommutative()) {
            fused = fuse(op, shape, binary.right(), binary.left());
        }
        if (fused != null) {
            return fused;
        }
        Use left = code.in(binary.left());
        Use right = code.in(binary.right());
        Sve row = Rows.unpredicated(op);
        if (row != null && code.has(row, shape)) {
            return code.make(row, shape, left, right);
        }
        Tied.Kind kind = op.isCommutative() ? Tied.Kind.COMMUTES : Tied.Kind.PLAIN;
        return code.make(
                requireNonNull(Rows.merging(op)), shape, kind, left, code.allLanes(), right);
    }

    /** One instruction that also does the work of the right operand, if one does. */
    private @Nullable Use fuse(BinaryOp op, Shape shape, Value left, Value right) {
        if (right.isConstant()) {
            return withConstant(op, shape, left, right.constant().orElseThrow());
        }
        Value complemented = Code.complemented(right);
        if (op == BinaryOp.AND && complemented != null) {
            return code.make(Sve.BIC, shape, code.in(left), code.in(complemented));
        }
        if (op != BinaryOp.ADD && op != BinaryOp.SUB) {
            return null;
        }
        Binary<Value> product = code.foldable(right, BinaryOp.MUL);
        if (product != null) {
            return multiplyAccumulate(op, shape, left, code.allLanes(), product);
        }
        if (right.op() instanceof Select(var mask, var term, var zero)
                && zero.is(0)
                && code.selection.isFoldable(right)) {
            return merge(op, shape, left, code.in(mask), term);
        }
        return null;
    }

    private @Nullable Use withConstant(BinaryOp op, Shape shape, Value left, long bits) {
        Sve row =
                switch (op) {
                    case SHL -> Sve.LSL_IMMEDIATE;
                    case LSHR -> Sve.LSR_IMMEDIATE;
                    case ASHR -> Sve.ASR_IMMEDIATE;
                    case ADD -> Sve.ADD_IMMEDIATE;
                    case SUB -> Sve.SUB_IMMEDIATE;
                    case AND -> Sve.AND_IMMEDIATE;
                    case OR -> Sve.ORR_IMMEDIATE;
                    case XOR -> Sve.EOR_IMMEDIATE;
                    default -> null;
                };
        // Only the shifts spare their input; for the others a constant is cheaper than a copy.
        return row != null && row.fits(shape, bits) && (op.isShift() || code.isExpendable(left))
                ? code.make(row, shape, code.in(left), imm(bits))
                : null;
    }

    private Use choose(Select<Value> select, Shape shape) {
        Value complemented = Code.complemented(select.condition());
        Use mask = code.in(complemented != null ? complemented : select.condition());
        Value ifSet = complemented != null ? select.ifFalse() : select.ifTrue();
        Value ifClear = complemented != null ? select.ifTrue() : select.ifFalse();
        if (select.type() instanceof Mask) {
            return code.make(Sve.SEL_PREDICATE, Shape.B, mask, code.in(ifSet), code.in(ifClear));
        }
        long bits = ifSet.constant().orElse(ImmediateKind.FITS_NOTHING);
        if (ifClear.is(0) && Sve.CPY_IMMEDIATE.fits(shape, bits)) {
            return code.make(Sve.CPY_IMMEDIATE, shape, mask, imm(bits));
        }
        Use merged = code.selection.isFoldable(ifSet) ? update(ifClear, mask, ifSet, shape) : null;
        return merged != null
                ? merged
                : code.make(Sve.SEL, shape, mask, code.in(ifSet), code.in(ifClear));
    }

    /** Computes {@code next} in the active lanes of {@code old}, if it is one operation on that. */
    private @Nullable Use update(Value old, Use mask, Value next, Shape shape) {
        if (next.op() instanceof Fma<Value> fma && fma.addend().equals(old)) {
            return fused(Fused.of(fma), shape, mask);
        }
        if (next.op() instanceof Binary(var op, var left, var right, _)) {
            Sve row = Rows.merging(op);
            if (row != null
                    && code.has(row, shape)
                    && (left.equals(old) || (op.isCommutative() && right.equals(old)))) {
                return merge(op, shape, old, mask, left.equals(old) ? right : left);
            }
        }
        return null;
    }

    private Use merge(BinaryOp op, Shape shape, Value old, Use mask, Value operand) {
        Binary<Value> product = code.foldable(operand, BinaryOp.MUL);
        return product != null && (op == BinaryOp.ADD || op == BinaryOp.SUB)
                ? multiplyAccumulate(op, shape, old, mask, product)
                : code.make(
                        requireNonNull(Rows.merging(op)),
                        shape,
                        code.in(old),
                        mask,
                        code.in(operand));
    }

    private Use multiplyAccumulate(
            BinaryOp op, Shape shape, Value sum, Use mask, Binary<Value> product) {
        Sve row = op == BinaryOp.ADD ? Sve.MLA : Sve.MLS;
        return code.make(
                row, shape, code.in(sum), mask, code.in(product.left()), code.in(product.right()));
    }

    private Use fused(Fused fused, Shape shape, Use mask) {
        return code.make(
                fused.subtracts() ? Sve.FMLS : Sve.FMLA,
                shape,
                code.in(fused.addend()),
                mask,
                code.in(fused.left()),
                code.in(fused.right()));
    }
}
