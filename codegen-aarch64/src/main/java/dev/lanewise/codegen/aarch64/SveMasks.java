package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** Selects comparisons of scalable vectors, and logic on their predicates. */
final class SveMasks {
    private final Code code;

    SveMasks(Code code) {
        this.code = code;
    }

    /** The lanes of {@code within} for which a comparison holds. */
    Use compare(Compare<Value> compare, Use within) {
        Shape shape = Layout.element(compare.type());
        Sve immediate = immediateRowFor(compare.relation());
        long bits = compare.right().constant().orElse(ImmediateKind.FITS_NOTHING);
        if (immediate != null && immediate.fits(shape, bits)) {
            return code.make(immediate, shape, within, code.in(compare.left()), imm(bits));
        }
        Comparison comparison = Comparison.of(compare, relation -> rowFor(relation) != null);
        Use mask =
                code.make(
                        requireNonNull(rowFor(comparison.relation())),
                        shape,
                        within,
                        code.in(comparison.left()),
                        code.in(comparison.right()));
        return comparison.negated() ? without(within, mask) : mask;
    }

    Use logic(Binary<Value> binary) {
        Value left = binary.left();
        Value right = binary.right();
        if (binary.op() == BinaryOp.AND) {
            return isRestrictable(left) && !isRestrictable(right)
                    ? restrict(left, code.in(right))
                    : restrict(right, code.in(left));
        }
        if (binary.op() == BinaryOp.XOR && right.is(-1)) {
            return without(code.allLanes(), code.in(left));
        }
        Sve row = binary.op() == BinaryOp.OR ? Sve.ORR_PREDICATE : Sve.EOR_PREDICATE;
        return code.make(row, Shape.B, code.allLanes(), code.in(left), code.in(right));
    }

    private boolean isRestrictable(Value mask) {
        return Code.complemented(mask) != null || isFoldableCompare(mask);
    }

    private boolean isFoldableCompare(Value mask) {
        return mask.op() instanceof Compare<Value> && code.selection.isFoldable(mask);
    }

    /** A conjunction is free where one mask can govern the making of the other. */
    private Use restrict(Value mask, Use within) {
        Value complemented = Code.complemented(mask);
        if (complemented != null) {
            return without(within, code.in(complemented));
        }
        return isFoldableCompare(mask)
                ? compare((Compare<Value>) mask.op(), within)
                : code.make(Sve.AND_PREDICATE, Shape.B, within, within, code.in(mask));
    }

    private Use without(Use lanes, Use dropped) {
        return code.make(Sve.BIC_PREDICATE, Shape.B, lanes, lanes, dropped);
    }

    private static @Nullable Sve rowFor(Relation relation) {
        return switch (relation) {
            case EQ -> Sve.CMPEQ;
            case NE -> Sve.CMPNE;
            case SGT -> Sve.CMPGT;
            case SGE -> Sve.CMPGE;
            case UGT -> Sve.CMPHI;
            case UGE -> Sve.CMPHS;
            case FOEQ -> Sve.FCMEQ;
            case FUNE -> Sve.FCMNE;
            case FOGT -> Sve.FCMGT;
            case FOGE -> Sve.FCMGE;
            case FUNO -> Sve.FCMUO;
            default -> null;
        };
    }

    private static @Nullable Sve immediateRowFor(Relation relation) {
        return switch (relation) {
            case EQ -> Sve.CMPEQ_IMMEDIATE;
            case NE -> Sve.CMPNE_IMMEDIATE;
            case SGT -> Sve.CMPGT_IMMEDIATE;
            case SGE -> Sve.CMPGE_IMMEDIATE;
            case SLT -> Sve.CMPLT_IMMEDIATE;
            case SLE -> Sve.CMPLE_IMMEDIATE;
            case UGT -> Sve.CMPHI_IMMEDIATE;
            case UGE -> Sve.CMPHS_IMMEDIATE;
            case ULT -> Sve.CMPLO_IMMEDIATE;
            case ULE -> Sve.CMPLS_IMMEDIATE;
            default -> null;
        };
    }
}
