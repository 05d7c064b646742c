package dev.lanewise.vplan;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The registers that a widened loop needs at one lane count.
 *
 * @param peak the most that hold the loop's own values at once
 * @param invariant those that hold values from outside throughout
 */
public record RegisterUsage(
        Map<RegisterClass, Integer> peak, Map<RegisterClass, Integer> invariant) {
    private static final RegisterClass[] CLASSES = RegisterClass.values();

    public int total(RegisterClass registerClass) {
        return peak.getOrDefault(registerClass, 0) + invariant.getOrDefault(registerClass, 0);
    }

    /**
     * Finds the usage at every candidate in one backward sweep. A value's registers are added to
     * running totals at its last use and taken off at its definition, so the time is linear however
     * many values are alive.
     */
    public static List<RegisterUsage> of(
            Plan plan, List<Lanes> candidates, TargetTransformInfo target) {
        return new Sweep(plan, candidates, target).run();
    }

    private static final class Sweep {
        private final LoopRegion loop;
        private final List<Lanes> candidates;
        private final TargetTransformInfo target;
        private final boolean[] alive;

        /** What a value of a type takes: a row of counts by candidate, then by class. */
        private final Map<Type, int[]> footprints = new HashMap<>();

        private final int[] current;
        private final int[] peak;
        private final int[] invariant;

        Sweep(Plan plan, List<Lanes> candidates, TargetTransformInfo target) {
            this.loop = plan.loop();
            this.candidates = candidates;
            this.target = target;
            alive = new boolean[plan.valueCount()];
            current = new int[candidates.size() * CLASSES.length];
            peak = new int[current.length];
            invariant = new int[current.length];
        }

        List<RegisterUsage> run() {
            List<PlanValue> values = loop.values();
            for (PlanValue value : values) {
                if (value.recipe() instanceof HeaderPhi phi) {
                    use(phi.next());
                }
            }
            use(((Counter) loop.counter().recipe()).last());
            for (PlanValue value : values.reversed()) {
                if (!(value.recipe() instanceof HeaderPhi) && value.equals(holder(value))) {
                    recordPeak();
                    if (alive[value.id()]) {
                        adjust(current, footprint(value.type()), -1);
                    }
                    value.operands().forEach(this::use);
                }
            }
            recordPeak();
            List<RegisterUsage> usages = new ArrayList<>();
            for (int i = 0; i < candidates.size(); i++) {
                usages.add(new RegisterUsage(byClass(peak, i), byClass(invariant, i)));
            }
            return usages;
        }

        private void use(PlanValue operand) {
            PlanValue value = holder(operand);
            if (value == null || alive[value.id()]) {
                return;
            }
            alive[value.id()] = true;
            if (loop.defines(value)) {
                adjust(current, footprint(value.type()), 1);
                return;
            }
            // All the parts of an invariant vector are the same register.
            int[] footprint = footprint(value.type());
            for (int i = 0; i < footprint.length; i++) {
                invariant[i] += Math.min(footprint[i], 1);
            }
        }

        /** The value whose register an operand occupies. Immediates and addresses fold away. */
        private static @Nullable PlanValue holder(PlanValue value) {
            if (value.recipe() instanceof Address address) {
                return address.base();
            }
            if (value.op() instanceof Op.Select(var mask, var active, _)
                    && mask.op() instanceof Op.ActiveLanes<PlanValue>) {
                return holder(active); // Where all lanes are active, there is nothing to choose.
            }
            boolean free =
                    value.recipe() instanceof LaneCount
                            || value.op() instanceof Op.ActiveLanes<PlanValue>
                            || (value.isConstant() && value.type() instanceof Type.Scalar);
            return free ? null : value;
        }

        private void recordPeak() {
            for (int i = 0; i < peak.length; i++) {
                peak[i] = Math.max(peak[i], current[i]);
            }
        }

        private static void adjust(int[] totals, int[] footprint, int sign) {
            for (int i = 0; i < totals.length; i++) {
                totals[i] += sign * footprint[i];
            }
        }

        private int[] footprint(Type type) {
            int[] row = footprints.get(type);
            if (row == null) {
                row = new int[current.length];
                for (int i = 0; i < candidates.size(); i++) {
                    Type bound = Plan.bind(type, candidates.get(i));
                    int column = List.of(CLASSES).indexOf(target.registerClassOf(bound));
                    row[i * CLASSES.length + column] = target.registersFor(bound);
                }
                footprints.put(type, row);
            }
            return row;
        }

        private static Map<RegisterClass, Integer> byClass(int[] totals, int candidate) {
            Map<RegisterClass, Integer> counts = new EnumMap<>(RegisterClass.class);
            for (int c = 0; c < CLASSES.length; c++) {
                counts.put(CLASSES[c], totals[candidate * CLASSES.length + c]);
            }
            return counts;
        }
    }
}
