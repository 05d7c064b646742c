package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;

/**
 * Sums a running sum, as Adler's and Fletcher's checksums do, without computing its values.
 *
 * <pre>
 * low += x; high += low;   =>   per lane: a += x; b += a;
 *                               high = n * low0 + sum over the lanes j of L * b + w(j) * a
 * </pre>
 *
 * An element counts once in {@code high} for each iteration from its own to the last. {@code L * b}
 * counts it {@code L} times for each run of its lane since, and {@code w(j) = ((n - 1 - j) mod L) +
 * 1 - L} takes off the iterations that the last run of lane {@code j} was not followed by.
 */
public final class NestedSums {
    private NestedSums() {}

    public static void run(Draft draft) {
        // With a store, a short distance could leave lanes out of every run.
        if (draft.plan().values().anyMatch(value -> value.recipe().writes())) {
            return;
        }
        for (Accumulator high : Accumulator.of(draft.loop())) {
            if (high.op() == ADD
                    && high.term().users().size() == 1
                    && high.term().op() instanceof Binary(var op, var carry, var prefix, _)
                    && op == ADD
                    && carry.recipe() instanceof Carried low
                    && prefix.recipe() instanceof UpToLane(var scanned, var term)
                    && scanned == ADD
                    && low.next().operands().getLast().recipe() instanceof FromLane(var last, _)
                    && last.equals(prefix)) {
                rewrite(draft, high, carry, term);
            }
        }
    }

    private static void rewrite(Draft draft, Accumulator high, PlanValue carry, PlanValue term) {
        Scalar type = term.type().element();
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        PlanValue a =
                end.carry(Sharing.PER_LANE, end.constant(type, 0)).describedAs(carry.name(), 0);
        PlanValue b =
                end.carry(Sharing.PER_LANE, end.constant(type, 0))
                        .describedAs(high.phi().name(), 0);
        PlanValue running = end.add(a, term);
        PlanEditor.setNext(a, running);
        PlanEditor.setNext(b, end.add(b, running));

        PlanEditor after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
        PlanValue counter = draft.loop().counter();
        PlanValue n =
                after.resize(after.sub(counter, ((Counter) counter.recipe()).start()), type, true);
        PlanValue lanes = after.resize(after.add(LaneCount.ALL), type, true);
        PlanValue lastLane = after.binary(SUB, lanes, 1);
        PlanValue followers =
                after.and(
                        after.sub(after.binary(SUB, n, 1), after.add(new LaneIndex(type))),
                        lastLane);
        PlanValue weighted =
                after.add(after.mul(b, lanes), after.mul(a, after.sub(followers, lastLane)));
        PlanValue low = ((Carried) carry.recipe()).start();
        PlanValue lowAfter = after.add(low, after.add(new AcrossLanes(ADD, a)));
        high.total()
                .replaceWith(
                        after.add(after.mul(n, low), after.add(new AcrossLanes(ADD, weighted))));
        for (PlanValue user : List.copyOf(carry.users())) {
            if (user.loop() == null) {
                user.replaceWith(lowAfter);
            }
        }
    }
}
