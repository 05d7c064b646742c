package dev.lanewise.codegen.cost;

import dev.lanewise.core.target.Cycles;
import java.util.LinkedHashMap;
import java.util.Map;

/** The work that some instructions give the front end and the execution ports. */
final class PortPressure {
    private final Map<Long, Double> cyclesByPorts = new LinkedHashMap<>();
    private double microOps;

    void add(Timing timing) {
        microOps += timing.microOps();
        for (Timing.Demand demand : timing.demands()) {
            cyclesByPorts.merge(demand.ports(), demand.cycles(), Double::sum);
        }
    }

    /**
     * The time under a perfect scheduler. A set of ports must do all the work that has no other
     * choice; the sets tried are those that instructions name, alone and in overlapping pairs.
     */
    Cycles bound(double dispatchWidth) {
        double cycles = microOps / dispatchWidth;
        for (long first : cyclesByPorts.keySet()) {
            for (long second : cyclesByPorts.keySet()) {
                if (first <= second && (first & second) != 0) {
                    cycles = Math.max(cycles, load(first | second));
                }
            }
        }
        return new Cycles(cycles);
    }

    private double load(long ports) {
        double cycles = 0;
        for (Map.Entry<Long, Double> demand : cyclesByPorts.entrySet()) {
            cycles += (demand.getKey() & ~ports) == 0 ? demand.getValue() : 0;
        }
        return cycles / Long.bitCount(ports);
    }
}
