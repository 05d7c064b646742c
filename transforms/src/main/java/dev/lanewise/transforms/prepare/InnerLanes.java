package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.carried.CarriedValues;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets each lane of the outer loop run its own copy of the inner loop, all in step. Each lane does
 * its operations in the program's order, so a floating-point sum stays exact.
 *
 * <pre>
 * while (c) x = f(x);   =>   alive = true;  while (any lane has alive &= c) x = alive ? f(x) : x;
 * </pre>
 *
 * A lane that has left keeps computing, which is harmless: the loop stores nothing, and all its
 * loads have been checked up to a bound that every lane shares ({@code NestChecks.rowsShareBound}).
 */
public final class InnerLanes {
    private final Draft draft;
    private final LoopRegion inner;
    private final Set<PlanValue> varying = new HashSet<>();

    private InnerLanes(Draft draft, LoopRegion inner) {
        this.draft = draft;
        this.inner = inner;
    }

    public static Optional<Refusal> run(Draft draft) {
        InnerLanes pass = new InnerLanes(draft, Objects.requireNonNull(draft.loop().inner()));
        InnerCell.promote(draft.plan(), pass.inner);
        String obstacle = pass.obstacle();
        if (obstacle != null) {
            return Optional.of(new Refusal(Kind.OUTER_LOOP, 0, obstacle));
        }
        pass.findVarying();
        pass.maskDivergentExits();
        pass.inner.phis().stream()
                .filter(pass.varying::contains)
                .forEach(phi -> Classification.share(phi, Sharing.PER_LANE));
        return Optional.empty();
    }

    private @Nullable String obstacle() {
        LoopRegion outer = draft.loop();
        if (inner.values().stream().anyMatch(value -> value.recipe().writes())) {
            return "its inner loop stores to memory";
        }
        if (outer.values().stream()
                .anyMatch(it -> it.recipe() instanceof ExitIf && outer.equals(it.loop()))) {
            return "it has an inner loop and an exit that cannot be counted";
        }
        CarriedValues<PlanValue> carried = CarriedValues.of(draft.view());
        for (PlanValue phi : draft.view().phis()) {
            boolean entersInner =
                    CarriedValues.dependents(draft.view(), phi).stream().anyMatch(this::feedsInner)
                            || feedsInner(phi);
            boolean isReduction =
                    carried.values().stream()
                            .anyMatch(
                                    it ->
                                            it.phis().contains(phi)
                                                    && (it
                                                                    instanceof
                                                                    CarriedValue.Reduction<
                                                                            PlanValue>
                                                            || it
                                                                    instanceof
                                                                    CarriedValue.Selection<
                                                                            PlanValue>));
            if (entersInner || !isReduction) {
                return (phi.name().isEmpty() ? "a variable" : "`" + phi.name() + "`")
                        + " passes from one run of its inner loop to the next";
            }
        }
        return null;
    }

    private boolean feedsInner(PlanValue value) {
        return value.users().stream().anyMatch(inner::defines);
    }

    /** Whatever the lane's number reaches, around the inner loop's cycles too. */
    private void findVarying() {
        List<PlanValue> sources = new ArrayList<>();
        for (PlanValue value : draft.loop().values()) {
            MemoryAccess access = MemoryAccess.of(value);
            boolean isUniformLoad =
                    access != null
                            && access.mask() == null
                            && access.strided() instanceof Address it
                            && it.stride() == 0;
            if (value.recipe() instanceof Steps || (access != null && !isUniformLoad)) {
                sources.add(value);
            }
        }
        varying.addAll(Graphs.postorder(sources, PlanValue::users));
    }

    private void maskDivergentExits() {
        List<PlanValue> exits =
                inner.values().stream().filter(it -> it.recipe() instanceof ExitIf).toList();
        PlanEditor end = PlanEditor.atEnd(draft.plan(), inner.latch());
        PlanValue alive = end.carry(Sharing.PER_LANE, end.always()).describedAs("alive", 0);
        PlanValue stillAlive = alive;
        for (PlanValue exit : exits) {
            PlanEditor out = PlanEditor.before(draft.plan(), exit);
            PlanValue taken = out.and(exit.operands().getLast(), exit.operands().getFirst());
            if (varying.contains(exit)) {
                stillAlive = out.and(stillAlive, out.not(taken));
                taken = out.not(out.add(new AcrossLanes(OR, stillAlive)));
            }
            exit.setRecipe(new ExitIf(taken, out.always()));
        }
        PlanEditor.setNext(alive, stillAlive);
        if (stillAlive.equals(alive)) {
            return;
        }
        // What is read afterwards freezes when its lane leaves; the loop itself keeps the original.
        for (PlanValue phi : inner.phis()) {
            if (phi.users().stream().anyMatch(user -> !inner.defines(user))) {
                Carried original = (Carried) phi.recipe();
                PlanValue frozen =
                        end.carry(Sharing.PER_LANE, original.start())
                                .describedAs(phi.name(), phi.line());
                PlanEditor.setNext(frozen, end.select(stillAlive, original.next(), frozen));
                phi.replaceUses(frozen, user -> !inner.defines(user));
            }
        }
    }
}
