package dev.lanewise.driver.report;

import dev.lanewise.core.text.Diagram;
import dev.lanewise.transforms.CostTable;
import dev.lanewise.transforms.Costs;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Listens to the compilation of one kernel or one function, and tells its loops' histories. */
public final class Recorder {
    private record Variant(String name, boolean isScalable) {}

    private record Event(String stage, Trace.Form form, String text, Scope scope) {}

    /** One run of the planner. A nest may be planned twice: as a whole, and by its inner loop. */
    private static final class Planning {
        Optional<Costs> costs = Optional.empty();
        List<Diagram> diagram = List.of();

        boolean made(Kernel kernel) {
            return costs.map(Costs::best)
                    .filter(best -> best.choice().equals(kernel.choice()))
                    .filter(best -> best.mainLoop().equals(kernel.prediction().mainLoop()))
                    .isPresent();
        }
    }

    private final Set<Detail> wanted;
    private final List<Event> events = new ArrayList<>();
    private final Planning outermost = new Planning();
    private final Map<Integer, Planning> byLine = new LinkedHashMap<>();

    public Recorder(Set<Detail> wanted) {
        this.wanted = wanted;
    }

    public Trace trace() {
        return new Scope(outermost, Optional.empty());
    }

    /** The history of a loop from bytecode, which may have become a kernel. */
    public History ofKernel(Optional<Kernel> kernel) {
        Planning decisive =
                byLine.values().stream()
                        .filter(inner -> kernel.filter(inner::made).isPresent())
                        .findFirst()
                        .orElse(outermost);
        return history(decisive, _ -> true);
    }

    /** The history of one loop of a function, by the line of its remark. */
    public History ofLoop(int line) {
        Planning planning = byLine.getOrDefault(line, new Planning());
        return history(planning, event -> event.scope.planning.equals(planning));
    }

    private History history(Planning decisive, Predicate<Event> concernsLoop) {
        List<Event> own = events.stream().filter(concernsLoop).toList();
        // Where nothing was priced, the first variant shows how far the loop got.
        Optional<Variant> winner =
                decisive.costs
                        .map(Costs::best)
                        .map(best -> new Variant(best.variant(), best.choice().lanes().scalable()))
                        .or(
                                () ->
                                        own.stream()
                                                .flatMap(it -> it.scope.variant.stream())
                                                .findFirst());
        List<History.Stage> stages = new ArrayList<>();
        for (Event event : own) {
            Scope scope = event.scope;
            boolean isOnPath =
                    event.form == Trace.Form.IR
                            || (scope.planning.equals(decisive)
                                    && (scope.variant.isEmpty() || scope.variant.equals(winner)));
            stages.add(new History.Stage(event.stage, event.form, event.text, !isOnPath));
        }
        return new History(stages, decisive.costs, decisive.diagram);
    }

    private final class Scope implements Trace {
        final Planning planning;
        final Optional<Variant> variant;

        Scope(Planning planning, Optional<Variant> variant) {
            this.planning = planning;
            this.variant = variant;
        }

        @Override
        public void after(String stage, Form form, Supplier<String> text) {
            Detail detail =
                    switch (form) {
                        case IR -> Detail.IR;
                        case PLAN -> Detail.PLANS;
                        case COSTS -> Detail.COST_TABLE;
                        case DOT -> Detail.GRAPHVIZ;
                    };
            if (wanted.contains(detail)) {
                events.add(new Event(stage, form, text.get(), this));
            }
        }

        /** Any detail of a plan needs the costs, to tell which plan won. */
        @Override
        public void priced(Supplier<Costs> costs) {
            if (wanted.stream().anyMatch(detail -> detail != Detail.SOURCE)) {
                Costs table = costs.get();
                planning.costs = Optional.of(table);
                after("choose", Form.COSTS, () -> CostTable.print(table));
            }
        }

        @Override
        public void planned(Supplier<List<Diagram>> plan) {
            if (wanted.contains(Detail.DIAGRAM)) {
                planning.diagram = plan.get();
            }
        }

        @Override
        public Trace forLoop(int line) {
            return new Scope(byLine.computeIfAbsent(line, _ -> new Planning()), Optional.empty());
        }

        @Override
        public Trace forVariant(String name, boolean isScalable) {
            return new Scope(planning, Optional.of(new Variant(name, isScalable)));
        }
    }
}
