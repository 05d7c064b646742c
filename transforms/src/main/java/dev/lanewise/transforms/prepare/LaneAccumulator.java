package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.LaneTypes;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Regroups an accumulator's updates so that lanes can share the work.
 *
 * <pre>
 * s = phi(s0, c ? s + x - y : s), with the term t = c ? x - y : 0
 *   reduction:  p = per-lane(0, p + t);  s = s0 + across(p) after the loop
 *   scan:       s' = carry + up-to-lane(t);  carry = carry + the last lane of that prefix sum
 * </pre>
 *
 * That is exact for an associative operation, and leaves one operation on the carried path. An
 * ordered sum keeps one accumulator, which takes the lanes' terms in turn.
 */
final class LaneAccumulator {
    private final Draft draft;
    private final CarriedValue.Updates<PlanValue> updates;
    private final BinaryOp op;
    private final PlanValue phi;
    private final Carried carried;
    private final PlanEditor out;
    private final PlanEditor after;

    LaneAccumulator(Draft draft, PlanValue phi, CarriedValue.Updates<PlanValue> updates) {
        this.draft = draft;
        this.updates = updates;
        this.phi = phi;
        op = updates.op();
        carried = (Carried) phi.recipe();
        out = PlanEditor.before(draft.plan(), carried.next());
        after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
    }

    void reduce() {
        if (updates.isFused()) {
            reduceAsWritten();
            return;
        }
        PlanValue term = term();
        if (updates.ordered()) {
            PlanValue sum = carry(Sharing.SINGLE, carried.start());
            PlanEditor.setNext(sum, out.add(new InOrder(sum, term)));
            finish(sum);
            return;
        }
        Scalar type = laneType(term);
        PlanValue partial = carry(Sharing.POOLED, identity(type));
        PlanEditor.setNext(partial, out.binary(op, partial, out.resize(term, type, true)));
        PlanValue total = after.add(new AcrossLanes(op, partial));
        finish(after.binary(op, total, after.resize(carried.start(), type, true)));
    }

    /** Each lane runs the loop's own updates, on a sum that starts empty. */
    private void reduceAsWritten() {
        PlanValue partial = carry(Sharing.POOLED, identity(phi.type().element()));
        phi.replaceUses(partial, draft.loop()::defines);
        PlanEditor.setNext(partial, carried.next());
        finish(after.binary(op, after.add(new AcrossLanes(op, partial)), carried.start()));
    }

    /** The phi is left as a recurrence on the running value, for whatever still reads it. */
    void scan() {
        PlanValue term = term();
        Scalar type = laneType(term);
        PlanValue carry = carry(Sharing.PER_LANE, out.resize(carried.start(), type, true));
        PlanValue prefix = out.add(new UpToLane(op, out.resize(term, type, true)));
        PlanEditor.setNext(carry, out.binary(op, carry, out.add(new FromLane(prefix, -1))));
        PlanValue running = restored(out, out.binary(op, carry, prefix));
        finish(after.add(new FromLane(carry, 0)));
        carried.next().replaceUses(running, _ -> true);
        Classification.share(phi, Sharing.FROM_PREVIOUS_LANE);
    }

    /** What one iteration adds. A link that adds nothing has no entry. */
    PlanValue term() {
        Set<PlanValue> chain = new HashSet<>(updates.chain());
        chain.add(phi);
        Map<PlanValue, @Nullable PlanValue> terms = new HashMap<>();
        for (PlanValue link : updates.chain()) {
            Scalar type = link.type().element();
            terms.put(
                    link,
                    switch (link.op()) {
                        case Select(var condition, var a, var b) ->
                                out.select(
                                        condition,
                                        orNothing(terms.get(a), type),
                                        orNothing(terms.get(b), type));
                        case Binary(var kind, var a, var b, _) when kind != AND || op == AND ->
                                chain.contains(a)
                                        ? extend(terms.get(a), kind, b)
                                        : extend(terms.get(b), kind, a);
                        case null, default ->
                                terms.get(link.operands().getFirst()); // A change of width.
                    });
        }
        return orNothing(terms.get(carried.next()), phi.type().element());
    }

    private PlanValue orNothing(@Nullable PlanValue term, Scalar type) {
        return term == null ? identity(type) : out.resize(term, type, true);
    }

    private PlanValue extend(@Nullable PlanValue term, BinaryOp kind, PlanValue operand) {
        if (term != null) {
            return out.binary(kind, out.resize(term, operand.type().element(), true), operand);
        }
        return kind == SUB
                ? out.negate(operand)
                : kind == FSUB ? out.unary(UnaryOp.FNEG, operand) : operand;
    }

    private Scalar laneType(PlanValue term) {
        CarriedValue.Narrow narrow = updates.narrow();
        Scalar type = phi.type().element();
        return narrow != null
                ? narrow.type()
                : type == Scalar.I1 ? LaneTypes.ofCondition(term) : type;
    }

    private PlanValue restored(PlanEditor at, PlanValue narrowed) {
        CarriedValue.Narrow narrow = updates.narrow();
        return at.resize(narrowed, phi.type().element(), narrow == null || narrow.signed());
    }

    private void finish(PlanValue total) {
        PlanValue result = restored(after, total);
        if (op.isFloat() && op != FMINNUM && op != FMAXNUM) {
            // A NaN that the loop might never have touched keeps its bits.
            PlanValue start = carried.start();
            result = after.select(after.compare(Relation.FUNO, start, start), start, result);
        }
        phi.replaceUses(result, user -> !draft.loop().defines(user));
        if (updates.narrow() instanceof CarriedValue.Narrow narrow) {
            PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
            PlanValue first = Objects.requireNonNull(Classification.firstValueOf(phi));
            PlanValue cut = restored(entry, entry.resize(first, narrow.type(), true));
            draft.guard(entry.compare(Relation.EQ, cut, first));
        }
    }

    private PlanValue carry(Sharing sharing, PlanValue start) {
        return out.carry(sharing, start).describedAs(phi.name(), phi.line());
    }

    private PlanValue identity(Scalar type) {
        return out.constant(type, op.identity(type));
    }
}
