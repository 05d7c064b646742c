package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanCopier;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the final plan from a wide one: the guards, and then a copy of the loop for each stage.
 *
 * <pre>
 * entry -> head -> main -> tail -> resume
 *      \--- if a guard fails ------^
 * </pre>
 *
 * Where it can, each copy hands its lanes to the next, and they are combined once at the end.
 * Otherwise each goes from scalar state to scalar state.
 */
public final class Staging {
    /** Below this many lanes, a loop that feeds itself through memory is best left scalar. */
    private static final int FEWEST_SAFE_LANES = 8;

    private static final int VECTORS_WORTH_ALIGNING = 32;

    /**
     * What to make.
     *
     * @param maxTrips the most iterations that one run may take
     * @param forced whether each stage runs whenever it can, and not only when it pays
     */
    public record Layout(List<Stage> stages, long maxTrips, boolean forced, Entry entry) {}

    /** How much of the entry block a plan has. One that is only priced needs less than all. */
    public enum Entry {
        WHOLE,
        UNGUARDED,
        /** Its scalars are taken as given, since they cost the same at every lane count. */
        GIVEN
    }

    private final Plan source;
    private final Layout layout;
    private final Plan plan = new Plan();
    private final PlanEditor entry = PlanEditor.atEnd(plan, plan.entry());
    private final Map<PlanValue, PlanValue> shared = new IdMap<>();
    private final SortedMap<Integer, PlanValue> initial = new TreeMap<>();
    private final SortedMap<Integer, PlanValue> state = new TreeMap<>();
    private final List<PlanValue> guards = new ArrayList<>();
    private @Nullable PlanValue safeLanes;

    private Staging(Plan source, Layout layout) {
        this.source = source;
        this.layout = layout;
    }

    public static Plan build(Plan wide, Layout layout) {
        return new Staging(wide, layout).build();
    }

    private Plan build() {
        PlanCopier copier = new PlanCopier(plan);
        Function outside = new Function("outside", Scalar.VOID);
        for (PlanValue value : source.entry().values()) {
            if (layout.entry() == Entry.GIVEN && !(value.type() instanceof Type.Wide)) {

                if (isUsedLater(value)) {
                    share(value, plan.liveIn(outside.addParameter(value.type())), copier);
                }
                continue;
            }
            switch (value.recipe().map(copier::copyOf)) {
                case Guard(var condition) -> guards.add(condition);
                case LaneLimit(var lanes) ->
                        safeLanes = layout.entry() == Entry.WHOLE ? lanes : null;
                case Recipe other -> share(value, entry.atLine(value.line()).add(other), copier);
            }
        }
        PlanValue last = copier.copyOf(((Counter) source.loop().counter().recipe()).last());
        if (layout.maxTrips() < Long.MAX_VALUE) {
            last = entry.binary(SMIN, last, layout.maxTrips() - 1);
        }
        guards.add(entry.compare(Relation.SGE, last, 0));
        if (safeLanes != null) {
            int fewest = Math.min(FEWEST_SAFE_LANES, layout.stages().getLast().lanes().minimum());
            guards.add(entry.compare(Relation.SGE, safeLanes, layout.forced() ? 1 : fewest));
        }

        List<BasicBlock> checks = new ArrayList<>();
        BasicBlock end = plan.entry().connect(new BasicBlock("check"));
        for (PlanValue guard : layout.entry() == Entry.WHOLE ? guards : List.<PlanValue>of()) {
            checks.add(end);
            PlanEditor.atEnd(plan, end).add(new Branch(guard));
            end = end.connect(new BasicBlock("check"));
        }
        StageCopier.Setting setting =
                new StageCopier.Setting(
                        source,
                        plan,
                        shared,
                        last,
                        safeLanes,
                        layout.forced() ? 1 : VECTORS_WORTH_ALIGNING,
                        state,
                        initial);
        end = canPoolLanes() ? copyPooled(setting, end) : copyEach(setting, end);
        resume(end, checks);
        return plan;
    }

    private boolean isUsedLater(PlanValue value) {
        for (PlanValue user : value.users()) {
            if (!source.entry().equals(user.block()) || user.type() instanceof Type.Wide) {
                return true;
            }
        }
        return false;
    }

    private void share(PlanValue value, PlanValue copy, PlanCopier copier) {
        copier.define(value, copy);
        shared.put(value, copy);
    }

    private Lanes widest() {
        Lanes widest = layout.stages().getFirst().lanes();
        for (Stage stage : layout.stages()) {
            widest = stage.lanes().minimum() > widest.minimum() ? stage.lanes() : widest;
        }
        return widest;
    }

    private BasicBlock copyEach(StageCopier.Setting setting, BasicBlock start) {
        BasicBlock end = start;
        for (Stage stage : layout.stages()) {
            StageCopier copier = new StageCopier(setting, stage, Map.of());
            end = copier.copyLoopAfter(end);
            copier.copyRecipes(source.loop().exit(), end);
        }
        return end;
    }

    private boolean canPoolLanes() {
        return source.loop()
                .phis()
                .allMatch(
                        phi ->
                                phi.type() instanceof Scalar
                                        || (phi.recipe() instanceof Carried(var sharing, _, _)
                                                && (sharing == Sharing.POOLED
                                                        || sharing == Sharing.STEPPED)));
    }

    /** All stages work on the widest one's accumulators, a narrower one on their first lanes. */
    private BasicBlock copyPooled(StageCopier.Setting setting, BasicBlock start) {
        LoopRegion loop = source.loop();
        StageCopier whole =
                new StageCopier(setting, new Stage(Stage.Role.MAIN, widest()), Map.of());
        whole.copyRecipes(loop.preheader(), start);
        Map<PlanValue, PlanValue> carried = new LinkedHashMap<>();
        for (PlanValue phi : loop.phis()) {
            if (!(phi.recipe() instanceof Carried it && it.sharing() == Sharing.STEPPED)) {
                carried.put(phi, whole.copyOf(((HeaderPhi) phi.recipe()).start()));
            }
        }
        int counterIndex = ((StateIn) ((Counter) loop.counter().recipe()).start().recipe()).index();
        BasicBlock end = start;
        for (Stage stage : layout.stages()) {
            StageCopier copier = new StageCopier(setting, stage, carried);
            end = copier.copyLoopAfter(end);
            PlanEditor out = PlanEditor.atEnd(plan, end);
            carried.replaceAll((phi, all) -> withFirstLanes(all, copier.copyOf(phi), out));
            state.put(counterIndex, copier.copyOf(loop.counter()));
        }
        state.clear();
        carried.forEach(whole::define);
        whole.copyRecipes(loop.exit(), end);
        return end;
    }

    private static PlanValue withFirstLanes(PlanValue all, PlanValue first, PlanEditor out) {
        if (all.type().equals(first.type())) {
            return first;
        }
        Lanes half = ((Type.Wide) all.type()).lanes().dividedBy(2);
        PlanValue low = withFirstLanes(out.emit(new Slice<>(all, 0, half)), first, out);
        return out.emit(new Concat<>(low, out.emit(new Slice<>(all, 1, half))));
    }

    /** A guard that fails leaves the state as it was. */
    private void resume(BasicBlock end, List<BasicBlock> checks) {
        BasicBlock resume = end.connect(new BasicBlock("resume"));
        checks.forEach(check -> check.connect(resume));
        PlanEditor out = PlanEditor.atEnd(plan, resume);
        for (Map.Entry<Integer, PlanValue> part : initial.entrySet()) {
            List<PlanValue> incoming =
                    new ArrayList<>(Collections.nCopies(checks.size(), part.getValue()));
            incoming.addFirst(Objects.requireNonNull(state.get(part.getKey())));
            PlanValue merged =
                    checks.isEmpty() ? incoming.getFirst() : out.add(new Recipe.Phi(incoming));
            out.add(new StateOut(part.getKey(), part.getValue(), merged));
        }
    }
}
