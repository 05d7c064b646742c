package dev.lanewise.codegen.cost;

import dev.lanewise.core.target.Cycles;
import java.util.Arrays;

/** The work that some instructions give the front end and the execution ports. */
final class PortPressure {
    private static final int USUAL_PORT_SETS = 8;

    // The sets of ports that instructions name, and the cycles of work for each.
    private long[] portSets = new long[USUAL_PORT_SETS];
    private double[] work = new double[USUAL_PORT_SETS];
    private int count;
    private double microOps;

    void add(Timing timing) {
        microOps += timing.microOps();
        for (int i = 0; i < timing.demands().size(); i++) {
            Timing.Demand demand = timing.demands().get(i);
            add(demand.ports(), demand.cycles());
        }
    }

    void add(PortPressure other, int copies) {
        microOps += copies * other.microOps;
        for (int i = 0; i < other.count; i++) {
            add(other.portSets[i], copies * other.work[i]);
        }
    }

    private void add(long ports, double cycles) {
        int at = 0;
        while (at < count && portSets[at] != ports) {
            at++;
        }
        if (at == portSets.length) {
            portSets = Arrays.copyOf(portSets, 2 * at);
            work = Arrays.copyOf(work, 2 * at);
        }
        count = Math.max(count, at + 1);
        portSets[at] = ports;
        work[at] += cycles;
    }

    /**
     * The time under a perfect scheduler. A set of ports must do all the work that has no other
     * choice; the sets tried are those that instructions name, alone and in overlapping pairs.
     */
    Cycles bound(double dispatchWidth) {
        double cycles = microOps / dispatchWidth;
        for (int first = 0; first < count; first++) {
            for (int second = first; second < count; second++) {
                if ((portSets[first] & portSets[second]) != 0) {
                    cycles = Math.max(cycles, load(portSets[first] | portSets[second]));
                }
            }
        }
        return new Cycles(cycles);
    }

    private double load(long ports) {
        double cycles = 0;
        for (int i = 0; i < count; i++) {
            cycles += (portSets[i] & ~ports) == 0 ? work[i] : 0;
        }
        return cycles / Long.bitCount(ports);
    }
}
