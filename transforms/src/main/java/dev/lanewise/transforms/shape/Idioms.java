package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the wide arithmetic that programs write for what vector units do in one narrow instruction.
 *
 * <pre>
 * (a + b + 1) >> 1          =>   average           min(a + b, 255)   =>   saturating add
 * (a * b) >> 16             =>   high multiply     abs(a - b)        =>   distance
 * (short) ((a + b) >> 1)    =>   (a &amp; b) + ((a ^ b) >> 1)
 * (short) clamp(x, -32768, 32767)   =>   saturating truncation
 * </pre>
 *
 * Each holds because the operands are known to fit the narrow type, so the wide form cannot wrap.
 */
public final class Idioms {
    /** {@code value}, held between two constants. */
    private record Clamp(PlanValue value, long low, long high) {}

    private final LoopBits bits;
    private final PlanValue value;
    private final PlanEditor out;
    private final Scalar narrow;

    private Idioms(LoopBits bits, PlanValue value, PlanEditor out, Scalar narrow) {
        this.bits = bits;
        this.value = value;
        this.out = out;
        this.narrow = narrow;
    }

    /** Last value first, so that an idiom is matched whole and on operands that are unchanged. */
    public static void run(Draft draft) {
        LoopBits bits = new LoopBits(draft);
        for (PlanValue value : draft.view().body().reversed()) {
            if (!value.type().element().isInteger() || value.users().isEmpty()) {
                continue;
            }
            for (Scalar narrow : LoopBits.WIDTHS) {
                PlanEditor out = PlanEditor.before(draft.plan(), value);
                PlanValue idiom =
                        narrow.bits() < value.type().laneBits()
                                ? new Idioms(bits, value, out, narrow).match()
                                : null;
                if (idiom != null) {
                    value.replaceWith(idiom);
                    break;
                }
            }
        }
    }

    private @Nullable PlanValue match() {
        return switch (value.op()) {
            case Binary(var op, var sum, var one, _) when (op == LSHR || op == ASHR) && one.is(1) ->
                    average(sum) instanceof PlanValue rounded ? rounded : halvedSum(sum);
            case Binary(var op, var product, var count, _)
                    when (op == LSHR || op == ASHR) && count.is(narrow.bits()) ->
                    highProduct(product, op == ASHR);
            case Binary(var op, _, _, _) when op == SMIN || op == SMAX ->
                    saturation(clampOf(value));
            case Unary(var op, var difference) when op == UnaryOp.ABS ->
                    difference.op() instanceof Binary(var inner, var a, var b, _) && inner == SUB
                            ? inNarrowLanes(UABD, a, b, false)
                            : null;
            case null, default -> null;
        };
    }

    private @Nullable PlanValue average(PlanValue sum) {
        List<PlanValue> terms = new ArrayList<>();
        for (PlanValue term : termsOf(sum)) {
            terms.addAll(termsOf(term));
        }
        boolean roundsUp = terms.remove(out.constant(sum.type(), 1));
        return roundsUp && terms.size() == 2 && narrow != Scalar.I32
                ? inNarrowLanes(UAVG, terms.getFirst(), terms.getLast(), false)
                : null;
    }

    /**
     * The bits that two numbers share count whole, and the others half. With no instruction of its
     * own, this pays only where the operands and the result are all narrow.
     */
    private @Nullable PlanValue halvedSum(PlanValue sum) {
        if (bits.demanded(value) > narrow.bits()
                || !(sum.op() instanceof Binary(var op, var left, var right, _) && op == ADD)
                || !(left.op() instanceof Op.Cast(var extension, var a, _) && a.type() == narrow)
                || !(right.op() instanceof Op.Cast(var other, var b, _) && b.type() == narrow)
                || !extension.isExtension()
                || extension != other) {
            return null;
        }
        PlanValue half = out.binary(extension == CastOp.SEXT ? ASHR : LSHR, out.xor(a, b), 1);
        return out.cast(extension, out.add(out.and(a, b), half), value.type().element());
    }

    private static List<PlanValue> termsOf(PlanValue sum) {
        return sum.op() instanceof Binary(var op, var a, var b, _) && op == ADD
                ? List.of(a, b)
                : List.of(sum);
    }

    private @Nullable PlanValue highProduct(PlanValue product, boolean keepsSign) {
        if (narrow != Scalar.I16
                || !(product.op() instanceof Binary(var op, var a, var b, _))
                || op != MUL) {
            return null;
        }
        boolean lowHalfOnly = bits.demanded(value) <= narrow.bits();
        boolean positive = bits.rangeOf(product).isNonNegative();
        PlanValue signed =
                keepsSign || positive || lowHalfOnly ? inNarrowLanes(SMULH, a, b, true) : null;
        if (signed != null) {
            return signed;
        }
        return !keepsSign || positive || lowHalfOnly ? inNarrowLanes(UMULH, a, b, false) : null;
    }

    private Clamp clampOf(PlanValue clamped) {
        long low = Long.MIN_VALUE;
        long high = Long.MAX_VALUE;
        while (clamped.op() instanceof Binary(var op, var inner, var limit, _)
                && limit.isConstant()) {
            long bound = limit.constant().orElseThrow();
            if (op == SMAX && low == Long.MIN_VALUE && bound <= high) {
                low = bound;
            } else if (op == SMIN && high == Long.MAX_VALUE && bound >= low) {
                high = bound;
            } else {
                break;
            }
            clamped = inner;
        }
        return new Clamp(clamped, low, high);
    }

    private @Nullable PlanValue saturation(Clamp clamp) {
        boolean signed = isToRange(clamp, narrow.signedMin(), narrow.signedMax());
        if (clamp.value().equals(value) || !(signed || isToRange(clamp, 0, narrow.unsigned(-1)))) {
            return null;
        }
        if (clamp.value().op() instanceof Binary(var op, var a, var b, _)
                && (op == ADD || op == SUB)
                && narrow != Scalar.I32) {
            // Subtracting a constant has become adding its negation.
            boolean flips = !signed && op == ADD && b.constant().orElse(0) < 0;
            BinaryOp saturating =
                    op == SUB || flips
                            ? (signed ? SSUB_SAT : USUB_SAT)
                            : (signed ? SADD_SAT : UADD_SAT);
            PlanValue result = inNarrowLanes(saturating, a, flips ? out.negate(b) : b, signed);
            if (result != null) {
                return result;
            }
        }
        if (bits.demanded(value) > narrow.bits() || clamp.value().type() == Scalar.I64) {
            return null;
        }
        CastOp pack = signed ? CastOp.TRUNC_SAT_SIGNED : CastOp.TRUNC_SAT_UNSIGNED;
        return out.resize(out.cast(pack, clamp.value(), narrow), value.type().element(), signed);
    }

    /** A bound that the value cannot pass anyway need not be written. */
    private boolean isToRange(Clamp clamp, long min, long max) {
        KnownBits range = bits.rangeOf(clamp.value());
        return (clamp.low() == min || (clamp.low() == Long.MIN_VALUE && range.min() >= min))
                && (clamp.high() == max || (clamp.high() == Long.MAX_VALUE && range.max() <= max));
    }

    private @Nullable PlanValue inNarrowLanes(
            BinaryOp op, PlanValue a, PlanValue b, boolean signed) {
        if (!bits.fits(a, narrow, signed) || !bits.fits(b, narrow, signed)) {
            return null;
        }
        PlanValue result = out.binary(op, out.resize(a, narrow, true), out.resize(b, narrow, true));
        return out.resize(result, value.type().element(), signed);
    }
}
