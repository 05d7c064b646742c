package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Does integer arithmetic in narrow lanes, of which a register holds more.
 *
 * <pre>
 * trunc8((zext32(a) * 3 + 1) >> 2)   =>   trunc8((zext16(a) * 3 + 1) >>> 2)
 * </pre>
 *
 * An operation becomes {@code extend(op(truncate(operands)))}, and the casts between neighbours
 * cancel. That is exact if the bits that are lost do not matter, or are known. No operation goes
 * below the width at which its narrowest operand is computed, since that would only add casts.
 */
public final class Narrowing {
    /** An operation's width, and whether it reads its operands as signed. */
    private record Lane(Scalar type, boolean signed) {}

    /** The operands of a compare, minimum or maximum that fit its lane. */
    private enum Fitting {
        LEFT,
        RIGHT,
        BOTH
    }

    private final Draft draft;
    private final LoopBits bits;
    private final Map<PlanValue, Integer> computedWidths = new HashMap<>();

    private Narrowing(Draft draft) {
        this.draft = draft;
        bits = new LoopBits(draft);
    }

    public static void run(Draft draft) {
        Narrowing pass = new Narrowing(draft);
        List<Runnable> rewrites = new ArrayList<>();
        for (PlanValue value : draft.view().body()) {
            Lane lane = pass.choose(value);
            pass.computedWidths.put(
                    value, lane != null ? lane.type().bits() : pass.widthAsItIs(value));
            if (lane != null) {
                rewrites.add(pass.prepare(value, lane));
            }
        }
        rewrites.forEach(Runnable::run);
    }

    private @Nullable Lane choose(PlanValue value) {
        if (!(value.op() instanceof ElementWise<PlanValue> op) || op.type() == Scalar.PTR) {
            return null;
        }
        Scalar type = op.operands().getLast().type().element();
        if (!type.isInteger()) {
            return null;
        }
        int floor = floorOf(value, op);
        for (Scalar narrow : LoopBits.WIDTHS) {
            if (narrow.bits() >= floor && narrow.bits() < type.bits()) {
                for (boolean signed : new boolean[] {false, true}) {
                    if (isExact(value, op, narrow, signed)) {
                        return new Lane(narrow, signed);
                    }
                }
            }
        }
        return null;
    }

    /** Invariants and inductions come in any width for free, and so set no floor. */
    private int floorOf(PlanValue value, Op<PlanValue> op) {
        int floor = Integer.MAX_VALUE;
        for (PlanValue operand : op.operands()) {
            if (draft.loop().defines(operand)
                    && operand.type() != Scalar.I1
                    && !(operand.recipe() instanceof Steps)) {
                floor = Math.min(floor, computedWidthOf(operand));
            }
        }
        if (floor != Integer.MAX_VALUE) {
            return floor;
        }
        // With nothing to save on the way in, be as wide as the users want, or as the mask is.
        int wanted = op instanceof Compare<PlanValue> ? Long.SIZE : bits.demanded(value);
        return op instanceof Select(var mask, _, _)
                ? Math.min(wanted, usedWidth(value, mask))
                : wanted;
    }

    /** A choice of constants that is stored or summed wide is cheapest made wide at once. */
    private int usedWidth(PlanValue select, PlanValue mask) {
        boolean feedsArithmetic =
                select.users().stream()
                        .allMatch(
                                user ->
                                        user.op() instanceof ElementWise<PlanValue>
                                                && user.operands().stream()
                                                        .noneMatch(
                                                                it ->
                                                                        it.recipe()
                                                                                instanceof
                                                                                HeaderPhi));
        return feedsArithmetic ? computedWidthOf(mask) : Long.SIZE;
    }

    private int computedWidthOf(PlanValue value) {
        return computedWidths.getOrDefault(value, value.type().laneBits());
    }

    private int widthAsItIs(PlanValue value) {
        int own = value.type().laneBits();
        return switch (value.op()) {
            case Cast(var op, var source, _)
                    when (op.isExtension() || op == CastOp.TRUNC) && source.type() != Scalar.I1 ->
                    Math.min(own, computedWidthOf(source));
            case Compare(_, var left, _) -> left.type().laneBits();
            case Binary(_, var left, var right, _) when own == 1 ->
                    Math.max(computedWidthOf(left), computedWidthOf(right));
            case null, default -> own;
        };
    }

    private boolean isExact(PlanValue value, Op<PlanValue> op, Scalar narrow, boolean signed) {
        boolean lowBitsDo = bits.demanded(value) <= narrow.bits() || bits.fits(value, narrow);
        return switch (op) {
            case Select<PlanValue> _ -> lowBitsDo;
            case Compare(var relation, var a, var b) -> {
                boolean ordersAlike = !signed || relation.domain() != Domain.UNSIGNED;
                yield bothFit(a, b, narrow, signed)
                        || (ordersAlike && againstInvariant(a, b, narrow, signed));
            }
            case Unary(var kind, var a) ->
                    kind == (signed ? UnaryOp.ABS : UnaryOp.CTPOP) && bits.fits(a, narrow, signed);
            case Cast(var kind, var a, var to) ->
                    signed
                            && bits.fits(a, narrow, true)
                            && switch (kind) {
                                case SITOFP -> narrow == Scalar.I32;
                                case TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED ->
                                        narrow.bits() > to.laneBits();
                                default -> false;
                            };
            case Binary(var kind, var a, var b, _) ->
                    switch (kind) {
                        case ADD, SUB, MUL, AND, OR, XOR -> lowBitsDo;
                        case SHL -> lowBitsDo && isCount(b, narrow);
                        case LSHR, ASHR ->
                                isCount(b, narrow)
                                        && (bits.demanded(value) + bits.rangeOf(b).max()
                                                        <= narrow.bits()
                                                || (bits.fits(a, narrow, signed)
                                                        && (!signed || kind == ASHR)));
                        case SMIN, SMAX ->
                                bothFit(a, b, narrow, signed)
                                        || (bits.demanded(value) <= narrow.bits()
                                                && againstInvariant(a, b, narrow, signed));
                        case UMIN, UMAX -> !signed && bothFit(a, b, narrow, false);
                        case SDIV, SREM, UDIV, UREM ->
                                narrow.bits() >= (b.isConstant() ? Short.SIZE : Integer.SIZE)
                                        && bothFit(a, b, narrow, signed)
                                        && (!signed
                                                || ((kind == SDIV || kind == SREM)
                                                        && bits.rangeOf(b).isNonNegative()));
                        default -> false;
                    };
            default -> false;
        };
    }

    private boolean bothFit(PlanValue a, PlanValue b, Scalar narrow, boolean signed) {
        return bits.fits(a, narrow, signed) && bits.fits(b, narrow, signed);
    }

    private boolean againstInvariant(PlanValue a, PlanValue b, Scalar narrow, boolean signed) {
        return draft.loop().defines(a) != draft.loop().defines(b)
                && bits.fits(draft.loop().defines(a) ? a : b, narrow, signed);
    }

    private boolean isCount(PlanValue count, Scalar narrow) {
        return bits.rangeOf(count).isWithin(0, narrow.bits() - 1);
    }

    /** Reads the facts now, since earlier rewrites will have changed the operands' high bits. */
    private Runnable prepare(PlanValue value, Lane lane) {
        List<PlanValue> operands = value.operands();
        Fitting fitting =
                !bits.fits(operands.getFirst(), lane.type(), lane.signed())
                        ? Fitting.RIGHT
                        : bits.fits(operands.getLast(), lane.type(), lane.signed())
                                ? Fitting.BOTH
                                : Fitting.LEFT;
        boolean extendsSign =
                !bits.fits(value, lane.type(), false) && !(value.op() instanceof Unary<PlanValue>);
        return () -> {
            PlanEditor out = PlanEditor.before(draft.plan(), value);
            PlanValue narrow = rewrite(out, Objects.requireNonNull(value.op()), lane, fitting);
            Scalar type = value.type().element();
            value.replaceWith(
                    narrow.type() == type ? narrow : out.resize(narrow, type, extendsSign));
        };
    }

    private PlanValue rewrite(PlanEditor out, Op<PlanValue> op, Lane lane, Fitting fitting) {
        return switch (op) {
            case Compare(var relation, var a, var b) -> compare(out, relation, a, b, lane, fitting);
            case Binary(var kind, var a, var b, _)
                    when (kind == SMIN || kind == SMAX) && fitting != Fitting.BOTH -> {
                Relation wins = kind == SMIN ? Relation.SLT : Relation.SGT;
                yield out.select(
                        compare(out, wins, a, b, lane, fitting),
                        cut(out, a, lane),
                        cut(out, b, lane));
            }
            case Binary(var kind, var a, var b, _) ->
                    out.binary(
                            lane.signed() ? kind : unsigned(kind),
                            cut(out, a, lane),
                            cut(out, b, lane));
            default -> out.emit(op.map(it -> it.type() == Scalar.I1 ? it : cut(out, it, lane)));
        };
    }

    private static BinaryOp unsigned(BinaryOp op) {
        return switch (op) {
            case ASHR -> LSHR;
            case SMIN -> UMIN;
            case SMAX -> UMAX;
            case SDIV -> UDIV;
            case SREM -> UREM;
            default -> op;
        };
    }

    /**
     * An invariant that may not fit is clamped to the lane's range. Where it lies outside, every
     * lane compares alike, and one flag overrides the answer if the clamped value's would differ.
     */
    private PlanValue compare(
            PlanEditor out,
            Relation relation,
            PlanValue a,
            PlanValue b,
            Lane lane,
            Fitting fitting) {
        Relation narrow = lane.signed() ? relation : relation.in(Domain.UNSIGNED);
        if (fitting == Fitting.BOTH) {
            return out.compare(narrow, cut(out, a, lane), cut(out, b, lane));
        }
        if (fitting == Fitting.RIGHT) {
            return compare(out, relation.swapped(), b, a, lane, Fitting.LEFT);
        }
        long low = lane.signed() ? lane.type().signedMin() : 0;
        long high = lane.signed() ? lane.type().signedMax() : lane.type().unsigned(-1);
        boolean unsigned = relation.domain() == Domain.UNSIGNED;
        PlanValue clamped =
                unsigned
                        ? out.binary(UMIN, b, high)
                        : out.binary(SMAX, out.binary(SMIN, b, high), low);
        PlanValue result = out.compare(narrow, cut(out, a, lane), cut(out, clamped, lane));
        if (relation.domain() == Domain.BITS) {
            return override(
                    out, result, out.compare(Relation.NE, b, clamped), relation.holdsIfLess());
        }
        if (relation.holdsIfEqual() != relation.holdsIfLess()) {
            PlanValue above = out.compare(unsigned ? Relation.UGT : Relation.SGT, b, high);
            return override(out, result, above, relation.holdsIfLess());
        }
        return unsigned
                ? result
                : override(
                        out, result, out.compare(Relation.SLT, b, low), relation.holdsIfGreater());
    }

    private static PlanValue override(
            PlanEditor out, PlanValue result, PlanValue when, boolean answer) {
        return answer ? out.or(result, when) : out.and(result, out.not(when));
    }

    private static PlanValue cut(PlanEditor out, PlanValue value, Lane lane) {
        if (value.recipe() instanceof Steps(var start, var step)) {
            return out.add(new Steps(cut(out, start, lane), cut(out, step, lane)));
        }
        return out.resize(value, lane.type(), true);
    }
}
