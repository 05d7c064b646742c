package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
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
 * Gives each lane its own accumulator.
 *
 * <pre>
 * s = phi(s0, c ? s + x - y : s)   =>   t = per-lane(0, t + (c ? x - y : 0));  s = s0 + across(t)
 * </pre>
 *
 * Regrouping is exact for an associative operation, and leaves one operation on the carried path.
 * An ordered sum keeps one accumulator, which takes the lanes' terms in turn.
 */
final class LaneReduction {
    private final Draft draft;
    private final CarriedValue.Reduction<PlanValue> reduction;
    private final BinaryOp op;
    private final PlanValue phi;
    private final Carried carried;
    private final PlanEditor end;
    private final PlanEditor after;

    LaneReduction(Draft draft, CarriedValue.Reduction<PlanValue> reduction) {
        this.draft = draft;
        this.reduction = reduction;
        op = reduction.op();
        phi = reduction.phi();
        carried = (Carried) phi.recipe();
        end = PlanEditor.atEnd(draft.plan(), draft.loop().latch()).atLine(carried.next().line());
        after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
    }

    void rewrite() {
        PlanValue term = term();
        PlanValue result = reduction.ordered() ? inOrder(term) : inLanes(term);
        if (op.isFloat() && op != FMINNUM && op != FMAXNUM) {
            // A NaN that the loop might never have touched keeps its bits.
            PlanValue start = carried.start();
            result = after.select(after.compare(Relation.FUNO, start, start), start, result);
        }
        phi.replaceUses(result, user -> !draft.loop().defines(user));
    }

    /** What one iteration adds. A link that adds nothing has no entry. */
    private PlanValue term() {
        Set<PlanValue> chain = new HashSet<>(reduction.chain());
        chain.add(phi);
        Map<PlanValue, @Nullable PlanValue> terms = new HashMap<>();
        PlanValue nothing = identity(phi.type().element());
        for (PlanValue link : reduction.chain()) {
            terms.put(
                    link,
                    switch (link.op()) {
                        case Select(var condition, var a, var b) ->
                                end.select(
                                        condition,
                                        Objects.requireNonNullElse(terms.get(a), nothing),
                                        Objects.requireNonNullElse(terms.get(b), nothing));
                        case Binary(var kind, var a, var b, _) when kind != AND || op == AND ->
                                chain.contains(a)
                                        ? extend(terms.get(a), kind, b)
                                        : extend(terms.get(b), kind, a);
                        case null, default ->
                                terms.get(link.operands().getFirst()); // It only cuts.
                    });
        }
        return Objects.requireNonNullElse(terms.get(carried.next()), nothing);
    }

    private PlanValue extend(@Nullable PlanValue term, BinaryOp kind, PlanValue operand) {
        if (term != null) {
            return end.binary(kind, term, operand);
        }
        return kind == SUB
                ? end.negate(operand)
                : kind == FSUB ? end.unary(UnaryOp.FNEG, operand) : operand;
    }

    private PlanValue inOrder(PlanValue term) {
        PlanValue sum =
                end.carry(Sharing.SINGLE, carried.start()).describedAs(phi.name(), phi.line());
        PlanEditor.setNext(sum, end.add(new InOrder(sum, term)));
        return sum;
    }

    private PlanValue inLanes(PlanValue term) {
        Scalar type = phi.type().element();
        CarriedValue.Narrow narrow = reduction.narrow();
        Scalar laneType =
                narrow != null ? narrow.type() : type == Scalar.I1 ? laneTypeOf(term) : type;
        PlanValue partial = end.carry(Sharing.PER_LANE, identity(laneType));
        partial.describedAs(phi.name(), phi.line());
        PlanEditor.setNext(partial, end.binary(op, partial, end.resize(term, laneType, true)));

        PlanValue total = after.add(new AcrossLanes(op, partial));
        total = after.binary(op, total, after.resize(carried.start(), laneType, true));
        if (narrow != null && carried.start().recipe() instanceof StateIn(_, var first)) {
            PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
            PlanValue cut =
                    entry.resize(entry.resize(first, laneType, true), type, narrow.signed());
            draft.guard(entry.compare(Relation.EQ, cut, first));
        }
        return after.resize(total, type, narrow == null || narrow.signed());
    }

    private PlanValue identity(Scalar type) {
        return end.constant(type, op.identity(type));
    }

    /** The integer as wide as what a condition compares, so that its mask needs no resizing. */
    static Scalar laneTypeOf(PlanValue condition) {
        while (condition.op() instanceof Binary(_, var left, var right, _)) {
            condition = left.loop() != null ? left : right;
        }
        return condition.op() instanceof Compare(_, var compared, _) && compared.type() != Scalar.I1
                ? Scalar.integer(compared.type().laneBits())
                : Scalar.I32;
    }
}
