package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.LaneTypes;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets each lane select among its own iterations, and remember when it last did.
 *
 * <pre>
 * if (x > max) { max = x; at = f(k); }
 *   =>   per lane: if (x > max) { max = x; when = k; }
 *        after:    w = the least `when` among the lanes with the greatest max;  at = f(w)
 * </pre>
 *
 * The scalar loop's winner also wins in its own lane, and beats the other lanes by its key or, on a
 * tie, by its time. A lane that never selected has {@code when == -1} and the starting values.
 */
final class LaneSelection {
    private final Draft draft;
    private final CarriedValue.Selection<PlanValue> selection;
    private final PlanEditor end;
    private final PlanEditor after;

    LaneSelection(Draft draft, CarriedValue.Selection<PlanValue> selection) {
        this.draft = draft;
        this.selection = selection;
        end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
    }

    void rewrite() {
        Map<PlanValue, List<PlanValue>> usesAfter = new HashMap<>();
        for (PlanValue phi : selection.phis()) {
            usesAfter.put(
                    phi, phi.users().stream().filter(it -> !draft.loop().defines(it)).toList());
            Classification.share(phi, Sharing.POOLED);
        }
        CarriedValue.Key<PlanValue> key = selection.key();
        Map<PlanValue, PlanValue> results = new LinkedHashMap<>();
        if (key != null
                && selection.payloads().isEmpty()
                && (!key.beats().isFloat() || hasNoEffect())) {
            results.put(key.phi(), extremum(key));
        } else {
            findWinner(key, results);
        }
        results.forEach(
                (phi, result) ->
                        phi.replaceUses(
                                result, Objects.requireNonNull(usesAfter.get(phi))::contains));
    }

    private boolean hasNoEffect() {
        return draft.plan().values().stream().noneMatch(value -> value.recipe().writes());
    }

    /**
     * A key alone needs no time: lanes that tie hold the same number. Only zeros can tie with
     * different bits, and in that rare case the scalar loop is left to decide.
     */
    private PlanValue extremum(CarriedValue.Key<PlanValue> key) {
        PlanValue best = after.add(new AcrossLanes(key.beats().extremum(), key.phi()));
        if (!key.beats().isFloat()) {
            return best;
        }
        Scalar type = Scalar.integer(best.type().laneBits());
        PlanValue otherZero =
                after.binary(XOR, after.cast(CastOp.BITCAST, best, type), type.signedMin());
        PlanValue holdsOther =
                after.compare(Relation.EQ, after.cast(CastOp.BITCAST, key.phi(), type), otherZero);
        PlanValue isZero = after.compare(Relation.FOEQ, best, after.floatConstant(best.type(), 0));
        after.add(new Undo(after.and(isZero, after.add(new AcrossLanes(OR, holdsOther)))));
        PlanValue start = ((Carried) key.phi().recipe()).start();
        return after.select(after.compare(Relation.FUNO, start, start), start, best);
    }

    private void findWinner(
            CarriedValue.@Nullable Key<PlanValue> key, Map<PlanValue, PlanValue> results) {
        PlanValue when = trackTime();
        PlanValue winner;
        if (key == null) {
            winner = after.add(new AcrossLanes(SMAX, when));
        } else {
            Relation beats = key.beats();
            PlanValue best = after.add(new AcrossLanes(beats.extremum(), key.phi()));
            // A key that starts as NaN is never beaten, and then all lanes tie.
            PlanValue ties =
                    after.compare(beats.isFloat() ? Relation.FUEQ : Relation.EQ, key.phi(), best);
            PlanValue tiedWhen = after.select(ties, when, after.constant(when.type(), -1));
            winner = after.add(new AcrossLanes(beats.holdsIfEqual() ? SMAX : UMIN, tiedWhen));
            results.put(key.phi(), beats.isFloat() ? fromLane(key.phi(), when, winner) : best);
        }
        for (CarriedValue.Payload<PlanValue> payload : selection.payloads()) {
            results.put(payload.phi(), resultOf(payload, when, winner));
        }
    }

    /** Where every iteration offers the same, any time will do for all of them. */
    private PlanValue trackTime() {
        boolean timeless =
                selection.key() == null
                        && selection.payloads().stream()
                                .noneMatch(it -> draft.loop().defines(it.offered()));
        Scalar type = LaneTypes.ofCondition(selection.condition());
        if (!timeless && type != Scalar.I64) {
            type = draft.maxTrips() <= Integer.MAX_VALUE ? Scalar.I32 : Scalar.I64;
        }
        PlanValue zero = end.constant(type, 0);
        PlanValue now = timeless ? zero : end.add(new Steps(zero, end.constant(type, 1)));
        PlanValue when = end.carry(Sharing.POOLED, end.constant(type, -1)).describedAs("when", 0);
        PlanValue takes = selection.condition();
        PlanEditor.setNext(
                when,
                selection.takesIf() ? end.select(takes, now, when) : end.select(takes, when, now));
        return when;
    }

    /** What follows from the winner's time is computed from it, and needs no lanes of its own. */
    private PlanValue resultOf(
            CarriedValue.Payload<PlanValue> payload, PlanValue when, PlanValue winner) {
        PlanValue offered = payload.offered();
        if (offered.recipe() instanceof Steps(var start, var step)) {
            offered =
                    after.add(
                            start,
                            after.mul(step, after.resize(winner, step.type().element(), true)));
        } else if (draft.loop().defines(offered)) {
            return fromLane(payload.phi(), when, winner);
        }
        PlanValue none = after.compare(Relation.SLT, winner, 0);
        return after.select(none, ((Carried) payload.phi().recipe()).start(), offered);
    }

    private PlanValue fromLane(PlanValue phi, PlanValue when, PlanValue winner) {
        Scalar bits = Scalar.integer(phi.type().laneBits());
        PlanValue chosen =
                after.select(
                        after.compare(Relation.EQ, when, winner),
                        after.cast(CastOp.BITCAST, phi, bits),
                        after.constant(bits, 0));
        return after.cast(
                CastOp.BITCAST, after.add(new AcrossLanes(OR, chosen)), phi.type().element());
    }
}
