package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
     * Finds the usage at every candidate in one backward sweep. A value is counted with those of
     * its type from its last use up to its definition, so the time is linear however many values
     * are alive.
     */
    public static List<RegisterUsage> of(
            Plan plan, List<Lanes> candidates, TargetTransformInfo target) {
        return new Sweep(plan, candidates, target).run();
    }

    /** The values of one type. */
    private static final class Kind {
        final Type type;

        /** What each takes: a row of counts by candidate, then by class. */
        final int[] footprint;

        int alive;

        /** How many were alive when the peak was last brought up to date. */
        int counted;

        Kind(Type type, int[] footprint) {
            this.type = type;
            this.footprint = footprint;
        }
    }

    private static final class Sweep {
        private final LoopRegion loop;
        private final List<Lanes> candidates;
        private final TargetTransformInfo target;
        private final FlatList.Appender<Kind> kinds = new FlatList.Appender<>();

        /** For each value that has been seen to be used, its kind. */
        private final @Nullable Kind[] used;

        private final int[] current;
        private final int[] peak;
        private final int[] invariant;
        private boolean hasGrown;

        Sweep(Plan plan, List<Lanes> candidates, TargetTransformInfo target) {
            this.loop = plan.loop();
            this.candidates = candidates;
            this.target = target;
            used = new Kind[plan.valueCount()];
            current = new int[candidates.size() * CLASSES.length];
            peak = new int[current.length];
            invariant = new int[current.length];
        }

        List<RegisterUsage> run() {
            List<BasicBlock> blocks = loop.basicBlocks();
            for (BasicBlock block : blocks) {
                PlanValue value = block.first;
                for (;
                        value != null && value.recipe() instanceof HeaderPhi phi;
                        value = value.next) {
                    use(phi.next());
                }
            }
            use(((Counter) loop.counter().recipe()).last());
            blocks.reversed().forEach(this::passBackward);
            recordPeak();
            List<RegisterUsage> usages = new ArrayList<>();
            for (int i = 0; i < candidates.size(); i++) {
                usages.add(new RegisterUsage(byClass(peak, i), byClass(invariant, i)));
            }
            return usages;
        }

        private void passBackward(BasicBlock block) {
            for (PlanValue value = block.last; value != null; value = value.previous) {
                if (!(value.recipe() instanceof HeaderPhi) && value.equals(holder(value))) {
                    recordPeak();
                    if (used[value.id()] instanceof Kind kind) {
                        kind.alive--;
                    }
                    for (PlanValue operand : value.operands()) {
                        use(operand);
                    }
                }
            }
        }

        private void use(PlanValue operand) {
            PlanValue value = used[operand.id()] != null ? null : holder(operand);
            if (value == null || used[value.id()] != null) {
                return;
            }
            Kind kind = kindOf(value.type());
            used[value.id()] = kind;
            if (loop.defines(value)) {
                hasGrown |= ++kind.alive > kind.counted;
                return;
            }
            // All the parts of an invariant vector are the same register.
            for (int i = 0; i < invariant.length; i++) {
                invariant[i] += Math.min(kind.footprint[i], 1);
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

        /** Unless some kind has more values alive than last time, there is no new peak. */
        private void recordPeak() {
            if (!hasGrown) {
                return;
            }
            hasGrown = false;
            for (Kind kind : kinds.list()) {
                int change = kind.alive - kind.counted;
                kind.counted = kind.alive;
                for (int i = 0; change != 0 && i < current.length; i++) {
                    current[i] += change * kind.footprint[i];
                }
            }
            for (int i = 0; i < peak.length; i++) {
                peak[i] = Math.max(peak[i], current[i]);
            }
        }

        /** A plan has few types. */
        private Kind kindOf(Type type) {
            for (Kind kind : kinds.list()) {
                if (Objects.equals(kind.type, type)) {
                    return kind;
                }
            }
            int[] row = new int[current.length];
            for (int i = 0; i < candidates.size(); i++) {
                Type bound = Plan.bind(type, candidates.get(i));
                int column = List.of(CLASSES).indexOf(target.registerClassOf(bound));
                row[i * CLASSES.length + column] = target.registersFor(bound);
            }
            kinds.add(new Kind(type, row));
            return kinds.list().getLast();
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
