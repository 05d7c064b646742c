package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Costs;
import dev.lanewise.transforms.Trace;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.RegisterUsage;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One way to vectorize a loop, with its price.
 *
 * @param mainLoop one iteration of the main loop
 * @param perElement the expected time of all stages together, over the elements that they take
 */
record Candidate(Variant variant, Choice choice, Cycles mainLoop, Cycles perElement) {
    Lanes mainLanes() {
        return choice.lanes().times(choice.unroll());
    }

    /** The time of one element once the main loop is running. */
    Cycles steadyState() {
        return mainLoop.times(1.0 / mainLanes().count(variant.wide().target().expectedVScale()));
    }

    RegisterUsage usage() {
        return variant.usage(mainLanes());
    }

    /** The candidates as a {@link Trace} sees them. */
    static Costs costs(List<Candidate> all, Candidate best, Rival rival) {
        List<Costs.Row> rows = all.stream().map(Candidate::row).toList();
        return new Costs(rows, best.row(), rival.scalar(), rival.vectors() != Rival.Vectors.NONE);
    }

    private Costs.Row row() {
        RegisterUsage usage = usage();
        Map<RegisterClass, Costs.Pressure> registers = new EnumMap<>(RegisterClass.class);
        for (RegisterClass it : RegisterClass.values()) {
            int invariant = usage.invariant().getOrDefault(it, 0);
            int available = variant.wide().target().registerCount(it);
            registers.put(
                    it, new Costs.Pressure(usage.total(it) - invariant, invariant, available));
        }
        return new Costs.Row(variant.name(), choice, mainLoop, perElement, registers);
    }
}
