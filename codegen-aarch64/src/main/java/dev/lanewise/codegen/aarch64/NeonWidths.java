package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Selects casts of fixed vectors, and the arithmetic that absorbs them. NEON widens either half of
 * a register and narrows into either half, so the slices and concatenations around a cast are free.
 */
final class NeonWidths {
    /** Two inputs of a widening instruction, which takes the same half of both. */
    private record Narrow(boolean signed, Shape shape, Use left, Use right) {}

    private final Code code;

    NeonWidths(Code code) {
        this.code = code;
    }

    static boolean selects(Cast<Value> cast) {
        int from = cast.operand().type().laneBits();
        int to = cast.type().laneBits();
        return switch (cast.op()) {
            case SITOFP, UITOFP, FPTOSI, FPTOUI, FPTOSI_SAT -> from == to;
            default -> from <= 2 * to && to <= 2 * from;
        };
    }

    Use cast(Cast<Value> cast) {
        Value operand = cast.operand();
        Shape shape = Layout.arrangement(cast.type());
        int growth = cast.type().laneBits() - operand.type().laneBits();
        if (growth > 0) {
            return widen(cast.op(), operand);
        }
        if (growth < 0) {
            return narrow(cast);
        }
        return switch (cast.op()) {
            case SITOFP -> code.make(Neon.SCVTF, shape, code.in(operand));
            case UITOFP -> code.make(Neon.UCVTF, shape, code.in(operand));
            case FPTOSI, FPTOSI_SAT -> code.make(Neon.FCVTZS, shape, code.in(operand));
            case FPTOUI -> code.make(Neon.FCVTZU, shape, code.in(operand));
            default -> code.in(operand);
        };
    }

    /** Two halves of a register end to end, if narrowing the second into place does it. */
    @Nullable Use pack(Value low, Value high) {
        if (Layout.bits(high.type()) != 64
                || !(high.op() instanceof Cast(var op, var wide, _))
                || !Layout.isWhole(wide.type())) {
            return null;
        }
        Shape shape = Layout.element(high.type()).arranged(true);
        if (op == CastOp.TRUNC || op == CastOp.RESIZE_MASK) {
            return low.op() instanceof Cast(var other, var first, _)
                            && other == op
                            && first.type().equals(wide.type())
                    ? packTruncated(shape, low, first, wide)
                    : null;
        }
        Neon row =
                switch (op) {
                    case TRUNC_SAT_SIGNED -> Neon.SQXTN2;
                    case TRUNC_SAT_UNSIGNED -> Neon.SQXTUN2;
                    default -> Neon.FCVTN2;
                };
        return code.make(row, shape, code.in(low), code.in(wide));
    }

    /** Adds neighbouring lanes until they have the width of {@code to}. */
    Use sumNeighbours(Use vector, Shape from, Shape to, boolean signed) {
        Use sums = vector;
        for (Shape at = from; at.size < to.size; at = at.wider().arranged(from.isWhole())) {
            sums = code.make(signed ? Neon.SADDLP : Neon.UADDLP, at, sums);
        }
        return sums;
    }

    // Each of these is null unless its operands are extensions.

    @Nullable Use multiply(Value left, Value right) {
        Narrow in = narrowInputs(left, right);
        return in == null
                ? null
                : code.make(
                        in.signed() ? Neon.SMULL : Neon.UMULL, in.shape(), in.left(), in.right());
    }

    @Nullable Use multiplyAccumulate(boolean adds, Value sum, Value left, Value right) {
        Narrow in = narrowInputs(left, right);
        if (in == null) {
            return null;
        }
        Neon row = in.signed() ? (adds ? Neon.SMLAL : Neon.SMLSL) : adds ? Neon.UMLAL : Neon.UMLSL;
        return code.make(row, in.shape(), code.in(sum), in.left(), in.right());
    }

    @Nullable Use accumulate(boolean adds, Value sum, Value term) {
        if (!(term.op() instanceof Cast(var op, var narrow, _)) || !op.isExtension()) {
            return null;
        }
        boolean signed = op == CastOp.SEXT;
        Narrow in = sum.isConstant() ? null : narrowInputs(sum, term);
        if (in != null) {
            Neon row = signed ? (adds ? Neon.SADDL : Neon.SSUBL) : adds ? Neon.UADDL : Neon.USUBL;
            return code.make(row, in.shape(), in.left(), in.right());
        }
        Neon row = signed ? (adds ? Neon.SADDW : Neon.SSUBW) : adds ? Neon.UADDW : Neon.USUBW;
        return code.make(row, shapeOf(narrow), code.in(sum), source(narrow));
    }

    @Nullable Use shiftLeft(Value operand, long amount) {
        if (!(operand.op() instanceof Cast(var op, var narrow, _)) || !op.isExtension()) {
            return null;
        }
        Shape shape = shapeOf(narrow);
        if (amount == shape.bits()) {
            return zip(shape, zero(), source(narrow));
        }
        Neon row = op == CastOp.SEXT ? Neon.SSHLL : Neon.USHLL;
        return row.fits(shape, amount) ? code.make(row, shape, source(narrow), imm(amount)) : null;
    }

    /** Zips stand in for shifts where they can, since more of a core's pipes run them. */
    private Use widen(CastOp op, Value narrow) {
        Shape shape = shapeOf(narrow);

        Use source = source(narrow);
        return switch (op) {
            case SEXT -> code.make(Neon.SSHLL, shape, source, imm(0));
            case FPEXT -> code.make(Neon.FCVTL, shape, source);
            case ZEXT -> zip(shape, source, zero());
            default -> zip(shape, source, source);
        };
    }

    /** Wide lanes, made of their low and high halves. */
    private Use zip(Shape narrow, Use low, Use high) {
        return code.make(
                narrow.isWhole() ? Neon.ZIP2 : Neon.ZIP1, narrow.arranged(true), low, high);
    }

    private Use zero() {
        return code.constant(Layout.filled(8, false), 0);
    }

    private Use narrow(Cast<Value> cast) {
        Shape shape = Layout.element(cast.type()).arranged(false);
        Value wide = cast.operand();
        long shift = cast.op() == CastOp.TRUNC ? droppedBits(wide) : 0;
        if (shift != 0) {
            return code.make(Neon.SHRN, shape, unshifted(wide), imm(shift));
        }
        Neon row =
                switch (cast.op()) {
                    case TRUNC_SAT_SIGNED -> Neon.SQXTN;
                    case TRUNC_SAT_UNSIGNED -> Neon.SQXTUN;
                    case FPTRUNC -> Neon.FCVTN;
                    default -> Neon.XTN;
                };
        return code.make(row, shape, code.in(wide));
    }

    private Use packTruncated(Shape shape, Value low, Value first, Value second) {
        long shift = droppedBits(second);
        if (shift == shape.bits() && droppedBits(first) == shift) {
            return code.make(Neon.UZP2, shape, unshifted(first), unshifted(second));
        }
        return shift != 0
                ? code.make(Neon.SHRN2, shape, code.in(low), unshifted(second), imm(shift))
                : code.make(Neon.UZP1, shape, code.in(first), code.in(second));
    }

    /** The count of a right shift that narrowing can do on the way, or 0. */
    private long droppedBits(Value wide) {
        return wide.op() instanceof Binary(var op, _, var count, _)
                        && (op == BinaryOp.LSHR || op == BinaryOp.ASHR)
                        && Long.compareUnsigned(
                                        count.constant().orElse(0), wide.type().laneBits() / 2)
                                <= 0
                        && code.selection.useCount(wide) == 1
                ? count.constant().orElse(0)
                : 0;
    }

    private Use unshifted(Value shift) {
        return code.in(shift.op().operands().getFirst());
    }

    private @Nullable Narrow narrowInputs(Value left, Value right) {
        for (CastOp extension : List.of(CastOp.ZEXT, CastOp.SEXT)) {
            Value first = unextended(left, extension);
            Value second = unextended(right, extension);
            if (first != null && second != null) {
                boolean upper = reachesUpper(first) && reachesUpper(second);
                return new Narrow(
                        extension == CastOp.SEXT,
                        Layout.element(first.type()).arranged(upper),
                        upper ? source(first) : code.in(first),
                        upper ? source(second) : code.in(second));
            }
        }
        return null;
    }

    /** The value of half the width that extends to the given one, if there is one at hand. */
    private @Nullable Value unextended(Value value, CastOp extension) {
        if (value.op() instanceof Cast(var op, var narrow, _) && op == extension) {
            return narrow;
        }
        if (value.op() instanceof Constant(var type, long bits) && type.laneBits() > 8) {
            Vector half = Layout.filled(type.laneBits() / 2, false);
            Scalar lane = half.element();
            long extended = extension == CastOp.SEXT ? lane.wrap(bits) : lane.unsigned(bits);
            return extended == bits ? code.selection.constant(half, bits) : null;
        }
        return null;
    }

    private static boolean reachesUpper(Value narrow) {
        return narrow.isConstant() || upperHalfOf(narrow) != null;
    }

    private static @Nullable Value upperHalfOf(Value narrow) {
        return narrow.op() instanceof Slice(var whole, int index, _)
                        && index == 1
                        && Layout.bits(narrow.type()) == 64
                ? whole
                : null;
    }

    /** The register from which an instruction of {@link #shapeOf} reads a narrow value. */
    private Use source(Value narrow) {
        return code.in(Objects.requireNonNullElse(upperHalfOf(narrow), narrow));
    }

    private static Shape shapeOf(Value narrow) {
        return Layout.element(narrow.type()).arranged(upperHalfOf(narrow) != null);
    }
}
