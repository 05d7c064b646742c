package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;
import static dev.lanewise.transforms.pass.Pass.Form.*;
import static dev.lanewise.transforms.pass.Pass.checked;
import static dev.lanewise.transforms.pass.Pass.optional;
import static dev.lanewise.transforms.pass.Pass.required;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.order.MemoryOrder;
import dev.lanewise.transforms.order.RepeatedLoads;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.Pass;
import dev.lanewise.transforms.prepare.BestSoFar;
import dev.lanewise.transforms.prepare.CarriedThroughMemory;
import dev.lanewise.transforms.prepare.ChosenAddresses;
import dev.lanewise.transforms.prepare.Classification;
import dev.lanewise.transforms.prepare.Extremes;
import dev.lanewise.transforms.prepare.IfConversion;
import dev.lanewise.transforms.prepare.InnerLanes;
import dev.lanewise.transforms.prepare.InvariantCells;
import dev.lanewise.transforms.prepare.MemoryForwarding;
import dev.lanewise.transforms.prepare.SharedWords;
import dev.lanewise.transforms.prepare.TripCounting;
import dev.lanewise.transforms.shape.AccumulatorWidths;
import dev.lanewise.transforms.shape.BoundedCasts;
import dev.lanewise.transforms.shape.ByteOrder;
import dev.lanewise.transforms.shape.CheaperMasks;
import dev.lanewise.transforms.shape.Idioms;
import dev.lanewise.transforms.shape.InLoopReductions;
import dev.lanewise.transforms.shape.MaskCounts;
import dev.lanewise.transforms.shape.Narrowing;
import dev.lanewise.transforms.shape.NestedSums;
import dev.lanewise.transforms.shape.PartialReductions;
import dev.lanewise.transforms.shape.SmallTables;
import dev.lanewise.transforms.stage.Addressing;
import dev.lanewise.transforms.stage.Replication;
import dev.lanewise.transforms.stage.Staging;
import dev.lanewise.transforms.stage.VectorCalls;
import dev.lanewise.transforms.widen.Permutations;
import dev.lanewise.transforms.widen.Rerolling;
import dev.lanewise.transforms.widen.Widening;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The passes, in order. The plan forks twice: into variants, and into layouts of each. */
final class Pipeline {
    private Pipeline() {}

    /** Run once for a loop. These know no target. */
    private static final List<Pass> PREPARE =
            List.of(
                    required("if-convert", BRANCHING, PREDICATED, IfConversion::run),
                    optional("choices", PREDICATED, ChosenAddresses::run),
                    optional("best", PREDICATED, BestSoFar::run),
                    checked("count", PREDICATED, COUNTED, TripCounting::run),
                    optional("forward", COUNTED, MemoryForwarding::run),
                    optional("bytes", COUNTED, ByteOrder::run),
                    optional("carry", COUNTED, CarriedThroughMemory::run),
                    optional("words", COUNTED, SharedWords::run),
                    optional("cells", COUNTED, InvariantCells::run),
                    optional("extremes", COUNTED, Extremes::run),
                    checked("classify", COUNTED, CLASSIFIED, Classification::run),
                    optional("nested-sums", CLASSIFIED, NestedSums::run),
                    optional("casts", CLASSIFIED, BoundedCasts::run),
                    optional("idioms", CLASSIFIED, Idioms::run));

    /** In place of {@link #PREPARE}, for a loop whose lanes each run an inner loop. */
    private static final List<Pass> PREPARE_NEST =
            List.of(
                    required("if-convert", BRANCHING, PREDICATED, IfConversion::run),
                    checked("count", PREDICATED, COUNTED, TripCounting::run),
                    checked("inner-loop", COUNTED, COUNTED, InnerLanes::run),
                    checked("classify", COUNTED, CLASSIFIED, Classification::run),
                    optional("casts", CLASSIFIED, BoundedCasts::run),
                    optional("idioms", CLASSIFIED, Idioms::run));

    /** The passes that are run once for a loop, and after them the embedder's. */
    static List<Pass> prepare(boolean isNest, Options options) {
        List<Pass> passes = new ArrayList<>(isNest ? PREPARE_NEST : PREPARE);
        options.passes()
                .forEach(
                        (name, pass) ->
                                passes.add(
                                        checked(
                                                name,
                                                CLASSIFIED,
                                                CLASSIFIED,
                                                it -> pass.run(it.plan(), it.target()))));
        return passes;
    }

    /** A pass that, run ahead of {@link #WIDEN}, makes a variant to compete with the plain one. */
    record Alternative(Predicate<Draft> isWorthTrying, Pass pass) {}

    static final List<Alternative> ALTERNATIVES =
            List.of(
                    new Alternative(
                            PartialReductions::mayApply,
                            checked("partial", CLASSIFIED, CLASSIFIED, PartialReductions::run)),
                    new Alternative(
                            MaskCounts::mayApply,
                            optional("count-masks", CLASSIFIED, MaskCounts::run)),
                    new Alternative(
                            InLoopReductions::mayPay,
                            optional("in-loop", CLASSIFIED, InLoopReductions::run)));

    /** Run for each variant. */
    static final List<Pass> WIDEN =
            List.of(
                    optional("tables", CLASSIFIED, SmallTables::run),
                    optional("narrow", CLASSIFIED, Narrowing::run),
                    optional("accumulator-widths", CLASSIFIED, AccumulatorWidths::run),
                    optional("masks", CLASSIFIED, CheaperMasks::run),
                    checked("order", CLASSIFIED, ORDERED, MemoryOrder::run),
                    optional("reloads", ORDERED, RepeatedLoads::run),
                    required("widen", ORDERED, WIDE, Widening::run),
                    optional("permute", WIDE, Permutations::run),
                    optional("re-roll", WIDE, Rerolling::run));

    /** Run for each loop that is costed, and for the winner. */
    static List<Pass> finish(Staging.Layout layout) {
        return List.of(
                required(
                        "stage",
                        WIDE,
                        STAGED,
                        draft -> draft.replacePlan(Staging.build(draft.plan(), layout))),
                checked("calls", STAGED, STAGED, VectorCalls::run),
                checked("replicate", STAGED, STAGED, Replication::run),
                required("address", STAGED, STAGED, Addressing::run));
    }
}
