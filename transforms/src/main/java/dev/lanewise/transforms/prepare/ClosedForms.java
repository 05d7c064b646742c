package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.Margins;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.evolution.TripCount;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.transforms.pass.Simplification;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces what is a function of the iteration number by a recipe that says so: {@link Address} for
 * the addresses of memory, {@link Steps} for integers. No induction is carried any more; its value
 * after the loop is computed from the counter.
 */
final class ClosedForms {
    private final Draft draft;
    private final LoopRegion loop;
    private final ScalarEvolution<PlanValue> evolution;
    private final ScevAlgebra<PlanValue> algebra;
    private final TripCount<PlanValue> trips;
    private final PlanEditor ahead;
    private Expander<PlanValue> invariants;

    ClosedForms(Draft draft, ScalarEvolution<PlanValue> evolution, TripCount<PlanValue> trips) {
        this.draft = draft;
        this.loop = draft.loop();
        this.evolution = evolution;
        this.algebra = evolution.algebra();
        this.trips = trips;
        ahead = PlanEditor.atEnd(draft.plan(), loop.preheader());
        invariants = new Expander<>(ahead);
    }

    void rewriteAddresses() {
        for (MemoryAccess access : MemoryAccess.among(loop.values())) {
            if (!loop.equals(access.value().loop())) {
                continue;
            }
            PlanValue root = Pointees.rootOf(access.address());
            Scev<PlanValue> offset =
                    algebra.sub(evolution.of(access.address()), evolution.of(root));
            Margins<PlanValue> claims = trips.propose();
            Scev<PlanValue> linear = loop.defines(root) ? null : claims.linearize(offset);
            if (linear == null) {
                continue;
            }
            Scev.Recurrence<PlanValue> moving = linear.recurrenceIn(loop);
            if (moving != null && !moving.step().isConstant()) {
                continue;
            }
            trips.adopt(claims);
            Scev<PlanValue> start = moving == null ? linear : moving.start();
            long displacement = algebra.asSum(start).constant();
            boolean inBounds = isInBounds(access, root) || isInObject(access, root, linear);
            Address address =
                    new Address(
                            pointer(
                                    root,
                                    algebra.binary(SUB, start, displacement),
                                    access.element()),
                            moving == null ? 0 : moving.step().constant().orElseThrow(),
                            displacement,
                            inBounds);
            PlanValue mask = inBounds && !access.writes() ? null : access.mask();
            access.redirect(PlanEditor.before(draft.plan(), access.value()).add(address), mask);
        }
    }

    /** The whole of an array or view may be read, so a load that stays inside needs no mask. */
    private boolean isInBounds(MemoryAccess access, PlanValue root) {
        Pointees.Extent extent = draft.pointees().extentOf(draft.plan(), root);
        int bytes = access.element().bytes();
        if (extent == null || bytes < extent.memory().unitBytes()) {
            return false;
        }
        Scev<PlanValue> length = evolution.of(extent.length());
        Scev<PlanValue> index = algebra.constant(length.type(), 0);
        int step = bytes;
        if (access.address().op() instanceof Offset(var base, var wide, var scale, _)) {
            if (!base.equals(root) || (scale != bytes && scale != extent.memory().unitBytes())) {
                return false;
            }
            index = evolution.of(wide);
            // The low half of a wider index may be in range although the whole is not.
            if (!algebra.rangeOf(index).isWithin(Integer.MIN_VALUE, Scalar.I32.unsigned(-1))) {
                length = algebra.resize(length, Scalar.I64, true);
            }
            index = algebra.resize(index, length.type(), true);
            step = scale;
        }
        Margins<PlanValue> claims = trips.propose();
        Scev<PlanValue> count = extent.memory().indexCount(algebra, length, step, bytes);
        Scev<PlanValue> inside = algebra.compare(Relation.ULT, index, count);
        return claims.ensure(inside) && trips.implies(claims);
    }

    /**
     * Where lanes run past an exit, it is worth limiting the count to keep a load in its object.
     */
    private boolean isInObject(MemoryAccess access, PlanValue root, Scev<PlanValue> offset) {
        long last =
                Math.min(draft.pointees().readableBytes(root), Integer.MAX_VALUE)
                        - access.element().bytes();
        Margins<PlanValue> claims = trips.propose();
        if (last < 0 || access.writes() || !claims.ensureWithin(offset, 0, last)) {
            return false;
        }
        if (loop.values().anyMatch(it -> it.recipe() instanceof Recipe.ExitIf)) {
            trips.adopt(claims);
        }
        return trips.implies(claims);
    }

    /** Scales by the element where it can, which an addressing mode does for free. */
    private PlanValue pointer(PlanValue root, Scev<PlanValue> bytes, Scalar element) {
        int size = element.bytes();
        List<Scev.Term<PlanValue>> scaled = new ArrayList<>();
        for (Scev.Term<PlanValue> term : algebra.asSum(bytes).terms()) {
            if (term.coefficient() % size != 0) {
                return ahead.offset(root, invariants.expand(bytes), 1);
            }
            scaled.add(new Scev.Term<>(term.coefficient() / size, term.factor()));
        }
        Scev.Sum<PlanValue> index =
                new Scev.Sum<>(Scalar.I64, scaled, algebra.asSum(bytes).constant() / size);
        return ahead.offset(
                root, invariants.expand(algebra.combine(index, Scalar.I64, it -> it)), size);
    }

    void rewriteInductions(List<CarriedValue.Induction<PlanValue>> inductions) {
        Map<PlanValue, Scev<PlanValue>> forms = new HashMap<>();
        for (CarriedValue.Induction<PlanValue> induction : inductions) {
            forms.put(induction.phi(), induction.closedForm());
            finish(induction.phi(), induction.closedForm());
        }
        Simplification.removeDead(draft.plan());
        // What was expanded for the address of an unused load has just been removed.
        invariants = new Expander<>(ahead);

        // All is described before anything changes, since the evolution cannot see through Steps.
        List<PlanValue> values = loop.values();
        for (PlanValue value : values) {
            if (value.op() instanceof ElementWise<PlanValue> && value.type() != Scalar.PTR) {
                Scev<PlanValue> form = evolution.of(value);
                if (form.isInvariantIn(loop) || form.recurrenceIn(loop) != null) {
                    forms.put(value, form);
                }
            }
        }
        for (PlanValue value : values.reversed()) {
            Scev<PlanValue> form = forms.get(value);
            if (form != null && value.users().isEmpty()) {
                value.remove();
            } else if (form != null && value.type() != Scalar.PTR) {
                value.replaceWith(
                        form.isInvariantIn(loop) ? invariants.expand(form) : inLoop(form));
            }
        }
    }

    private PlanValue inLoop(Scev<PlanValue> form) {
        PlanEditor top = PlanEditor.atStart(draft.plan(), loop.header());
        return new Expander<>(top, it -> top.add(steps(it))).expand(form);
    }

    private Steps steps(Scev.Recurrence<PlanValue> recurrence) {
        return new Steps(
                invariants.expand(recurrence.start()), invariants.expand(recurrence.step()));
    }

    /** Gives the uses after the loop the induction's value there. */
    private void finish(PlanValue phi, Scev<PlanValue> form) {
        PlanEditor after = PlanEditor.atStart(draft.plan(), loop.exit());
        Scev<PlanValue> last = algebra.atIteration(form, loop, algebra.unknown(loop.counter()));
        Expander<PlanValue> expander = new Expander<>(after);
        PlanValue result;
        if (phi.type() == Scalar.PTR) {
            PlanValue root = Pointees.rootOf(phi);
            result = after.offset(root, expander.expand(algebra.sub(last, evolution.of(root))), 1);
        } else {
            result = expander.expand(last);
        }
        phi.replaceUses(result, user -> !loop.defines(user));

        Scev.Recurrence<PlanValue> moving = form.recurrenceIn(loop);
        if (moving != null
                && moving.step().isConstant()
                && ((Carried) phi.recipe()).start().recipe() instanceof StateIn(var index, _)) {
            draft.counters().put(index, moving.step().constant().orElseThrow());
        }
    }
}
