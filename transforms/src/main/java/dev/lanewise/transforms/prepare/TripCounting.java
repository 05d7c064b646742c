package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.carried.Inductions;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.Margins;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.evolution.TripCount;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Optional;

/**
 * Works out how many iterations may be run, and puts what varies with the iteration in closed form.
 *
 * <pre>
 * i = phi(0, i + 1); exit if i >= n; exit if i >=u a.length; ... a + 4 * sext(i)
 *   =>   for k below min(n, a.length): ... address(a, stride 4)
 * </pre>
 *
 * An exit that can be counted is not taken in those iterations, so it goes. The others stay, to be
 * tested in the vector body.
 */
public final class TripCounting {
    private final Draft draft;
    private final LoopRegion loop;
    private final ScalarEvolution<PlanValue> evolution;
    private final ScevAlgebra<PlanValue> algebra;
    private final TripCount<PlanValue> trips;

    private TripCounting(Draft draft) {
        this.draft = draft;
        loop = draft.loop();
        evolution = new ScalarEvolution<>(draft.view());
        algebra = evolution.algebra();
        trips = new TripCount<>(algebra, loop);
    }

    public static Optional<Refusal> run(Draft draft) {
        return new TripCounting(draft).count();
    }

    private Optional<Refusal> count() {
        if (loop.inner() == null) {
            MemoryAccess.among(loop.values()).forEach(this::guessUnitStride);
        }
        List<CarriedValue.Induction<PlanValue>> inductions =
                Inductions.find(draft.view(), evolution, trips);
        exits().stream().filter(exit -> asExit(exit).mask().is(-1)).forEach(this::countExit);
        exits().forEach(this::countExit);
        if (!trips.isBounded()) {
            return Optional.of(
                    new Refusal(
                            Kind.TRIP_COUNT,
                            0,
                            "no counter with a constant step bounds the number of iterations"));
        }
        ClosedForms closedForms = new ClosedForms(draft, evolution, trips);
        if (loop.inner() instanceof LoopRegion inner) {
            new InnerAddresses(draft, inner, evolution).rewrite();
        }
        closedForms.rewriteAddresses();
        closedForms.rewriteInductions(inductions);

        PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        Expander<PlanValue> expander = new Expander<>(entry);
        trips.guards().forEach(guard -> draft.guard(expander.expand(guard)));
        Scev<PlanValue> count = trips.count();
        draft.setLastIteration(expander.expand(algebra.binary(SUB, count, 1)));
        draft.limitTrips(algebra.rangeOf(count).max());
        if (trips.guards().stream().anyMatch(guard -> guard.is(0)) || draft.maxTrips() < 2) {
            return Optional.of(
                    new Refusal(
                            Kind.TRIP_COUNT, 0, "it leaves, or an index is out of range, at once"));
        }
        return Optional.empty();
    }

    /** Code written for any stride mostly runs with 1, and no other is worth a vector. */
    private void guessUnitStride(MemoryAccess access) {
        for (Scev<PlanValue> part :
                Graphs.postorder(List.of(evolution.of(access.address())), Scev::parts)) {
            Scev.Recurrence<PlanValue> moving = part.recurrenceIn(loop);
            Scev.Sum<PlanValue> step = moving == null ? null : algebra.asSum(moving.step());
            if (step == null || step.terms().size() != 1 || step.constant() != 0) {
                continue;
            }
            Scev<PlanValue> stride = step.terms().getFirst().factor();
            if (stride.op() instanceof Cast(var op, var narrow, _) && op.isExtension()) {
                stride = narrow;
            }
            if (stride.form() instanceof Scev.Unknown(var value) && !isBound(value)) {
                trips.require(algebra.compare(Relation.EQ, stride, 1));
                evolution.assume(stride, algebra.constant(stride.type(), 1));
                String name = value.name().isEmpty() ? "the stride" : "`" + value.name() + "`";
                draft.assumptions().add(name + " is 1");
                return;
            }
        }
    }

    /**
     * An exit under a mask is counted as if it had none, which at worst stops early. But a mask on
     * the iteration number, as in {@code i > 0 ? a[i - 1] : 0}, is there to avoid that very exit.
     */
    private void countExit(PlanValue exit) {
        Scev<PlanValue> taken = evolution.of(asExit(exit).condition());
        Scev<PlanValue> mask = evolution.of(asExit(exit).mask());
        if (taken.isInvariantIn(loop) && mask.isInvariantIn(loop)) {
            taken = algebra.and(mask, taken);
        }
        Margins<PlanValue> claims = trips.propose();
        if (claims.ensure(algebra.not(taken)) && (!isOnIteration(mask) || trips.implies(claims))) {
            trips.adopt(claims);
            exit.remove();
        }
    }

    private boolean isOnIteration(Scev<PlanValue> mask) {
        return !mask.isInvariantIn(loop)
                && Graphs.postorder(List.of(mask), Scev::parts).stream()
                        .noneMatch(
                                part ->
                                        part.form() instanceof Scev.Unknown(var value)
                                                && loop.defines(value));
    }

    /** A stride that also bounds the loop is the side of a square, and is not 1. */
    private boolean isBound(PlanValue stride) {
        return exits().stream()
                .anyMatch(exit -> asExit(exit).condition().operands().contains(stride));
    }

    private List<PlanValue> exits() {
        return loop.values()
                .filter(value -> value.recipe() instanceof ExitIf && loop.equals(value.loop()));
    }

    private static ExitIf asExit(PlanValue value) {
        return (ExitIf) value.recipe();
    }
}
