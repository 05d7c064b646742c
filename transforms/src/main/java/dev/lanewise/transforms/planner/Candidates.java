package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.TailStyle;
import dev.lanewise.transforms.stage.Stage;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the lane counts, unroll factors and tail styles of each variant, and prices them. An
 * epilogue of narrower vectors needs a selection of its own, so it is priced only if it could win.
 */
final class Candidates {
    private static final List<Integer> UNROLL_FACTORS = List.of(1, 2, 4, 8);

    /** Counting the lanes that are left, and making a mask of them. */
    private static final Cycles MASKING = new Cycles(4);

    /** What a vector gains by not straddling two cache lines. */
    private static final Cycles SAVED_BY_ALIGNING = new Cycles(0.15);

    /** A choice, and its price once that is known. */
    private static final class Entry {
        final Variant variant;
        final Choice choice;
        final List<Stage> stages;
        @Nullable Outcome<Candidate> priced;

        Entry(Variant variant, Choice choice) {
            this.variant = variant;
            this.choice = choice;
            stages = variant.stages(choice);
        }

        boolean isNarrower(Stage stage) {
            return stage.lanes().minimum() < choice.lanes().minimum();
        }
    }

    private final TargetTransformInfo target;
    private final Options options;
    private final Rival rival;
    private final List<Entry> entries = new ArrayList<>();

    Candidates(TargetTransformInfo target, Options options, Rival rival) {
        this.target = target;
        this.options = options;
        this.rival = rival;
    }

    /** The cheapest candidate, and of equals the first. */
    Optional<Candidate> best() {
        double least = Double.POSITIVE_INFINITY;
        for (Entry entry : entries) {
            if (!entry.isNarrower(entry.stages.getLast())) {
                least = Math.min(least, timeOf(priceOf(entry)));
            }
        }
        Candidate best = null;
        for (Entry entry : entries) {
            boolean couldWin = entry.priced != null || timeOf(price(entry, true)) <= least;
            if (couldWin
                    && priceOf(entry) instanceof Outcome.Done(var it)
                    && (best == null || it.perElement().compareTo(best.perElement()) < 0)) {
                best = it;
                least = Math.min(least, it.perElement().count());
            }
        }
        return Optional.ofNullable(best);
    }

    /** Every candidate, including those that could not win. */
    List<Candidate> all() {
        List<Candidate> all = new ArrayList<>();
        for (Entry entry : entries) {
            if (priceOf(entry) instanceof Outcome.Done(var candidate)) {
                all.add(candidate);
            }
        }
        return all;
    }

    /** Why the other choices cannot be compiled. */
    List<Refusal> refusals() {
        List<Refusal> refusals = new ArrayList<>();
        for (Entry entry : entries) {
            if (priceOf(entry) instanceof Outcome.Refused(var refusal)) {
                refusals.add(refusal);
            }
        }
        return refusals;
    }

    void addFor(Variant variant) {
        List<Integer> factors =
                options.unroll() != null ? List.of(options.unroll()) : UNROLL_FACTORS;
        Set<Lanes> widths = new LinkedHashSet<>();
        variant.laneCounts()
                .forEach(lanes -> factors.forEach(unroll -> widths.add(lanes.times(unroll))));
        variant.measureRegisters(List.copyOf(widths));
        List<TailStyle> tails = tailStyles(variant);
        for (Lanes lanes : variant.laneCounts()) {
            for (int unroll : factors) {
                Lanes main = lanes.times(unroll);
                boolean isSensible =
                        options.unroll() != null || variant.isWorthUnrolling(lanes, unroll);
                if (!variant.isLegal(main) || !isSensible) {
                    continue;
                }
                for (TailStyle tail : tails) {
                    entries.add(new Entry(variant, new Choice(lanes, unroll, tail)));
                }
            }
        }
    }

    private List<TailStyle> tailStyles(Variant variant) {
        boolean masks = variant.canMaskTail();
        List<TailStyle> styles = new ArrayList<>(List.of(TailStyle.values()));
        styles.removeIf(
                style ->
                        !masks
                                && (style == TailStyle.MASKED
                                        || style == TailStyle.EXPLICIT_LENGTH));
        if (options.tail() != null) {
            styles.retainAll(List.of(options.tail()));
        } else if (!target.hasExplicitVectorLength()) {
            styles.remove(TailStyle.EXPLICIT_LENGTH);
        }
        return styles;
    }

    private Outcome<Candidate> priceOf(Entry entry) {
        if (entry.priced == null) {
            entry.priced = price(entry, false);
        }
        return entry.priced;
    }

    private static double timeOf(Outcome<Candidate> priced) {
        return priced instanceof Outcome.Done(var it)
                ? it.perElement().count()
                : Double.POSITIVE_INFINITY;
    }

    /**
     * Each stage takes what whole vectors it can, and leaves half of one on average.
     *
     * @param isBound whether to give only a lower bound, which needs no price of narrower vectors
     */
    private Outcome<Candidate> price(Entry entry, boolean isBound) {
        Variant variant = entry.variant;
        Choice choice = entry.choice;
        double trips = (double) variant.wide().typicalTrips();
        double left = trips;
        Cycles total = Cycles.ZERO;
        Lanes main = choice.lanes().times(choice.unroll());
        for (Stage stage : entry.stages) {
            if (stage.role() == Stage.Role.HEAD) {
                total =
                        total.plus(CallCosts.STAGE)
                                .plus(SAVED_BY_ALIGNING.times(-trips / stage.lanes().minimum()));
                continue;
            }
            Outcome<StageCost> cost =
                    isBound && entry.isNarrower(stage)
                            ? variant.cost(choice.lanes())
                                    .map(
                                            it ->
                                                    it.atBest(
                                                            choice.lanes().minimum()
                                                                    / stage.lanes().minimum()))
                            : variant.cost(stage.lanes());
            if (cost instanceof Outcome.Refused(var refusal)) {
                return refusal.outcome();
            }
            int lanes = stage.lanes().count(target.expectedVScale());

            double rest = stage.isMasked() ? 0 : left < lanes ? left : (lanes - 1) / 2.0;
            double iterations = (left - rest) / lanes + (stage.isMasked() ? 0.5 : 0);
            Cycles each = cost.orElseThrow().expected();

            if (stage.isMasked() && !target.hasExplicitVectorLength()) {
                each = each.plus(MASKING);
            }
            // A stage of the chosen lane count reuses the main loop's setup.
            boolean startsAfresh =
                    stage.lanes().equals(main) || !stage.lanes().equals(choice.lanes());
            total =
                    total.plus(each.times(iterations))
                            .plus(startsAfresh ? cost.orElseThrow().once() : CallCosts.STAGE);
            left = rest;
        }
        total =
                total.plus(rival.scalar().times(left))
                        .plus(left > 0 ? CallCosts.SCALAR_REMAINDER : Cycles.ZERO);
        Cycles mainLoop = variant.cost(main).orElseThrow().ideal();
        return Outcome.of(new Candidate(variant, choice, mainLoop, total.times(1 / trips)));
    }
}
