package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.analysis.LoopStructure.Carry;
import dev.lanewise.core.carried.CarriedValue.Payload;
import dev.lanewise.core.carried.CarriedValue.Selection;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognizes phis that are all updated as {@code if (condition) phi = offered}. */
final class Selections<V extends Node<V>> {
    /** {@code next} is {@code offered} if the condition equals {@code takesIf}, else the phi. */
    private record Update<V>(V next, V condition, boolean takesIf, V offered) {}

    private final LinearLoop<V> loop;

    Selections(LinearLoop<V> loop) {
        this.loop = loop;
    }

    /** The selection that the phi belongs to, or null. */
    @Nullable Selection<V> match(V phi) {
        Update<V> own = updateOf(phi);
        if (own == null) {
            return null;
        }
        // A key that the loop reads on its way may still be a scan, which the condition follows.
        Selection<V> keyed = match(own, conjuncts(own));
        return keyed != null ? keyed : match(own, List.of());
    }

    /** The selection with its key in one of the given tests, or with none. */
    private @Nullable Selection<V> match(Update<V> own, List<V> tests) {
        // All that may depend on the selected values: their updates, and the test of the key.
        Set<V> group = new HashSet<>();
        List<Payload<V>> payloads = new ArrayList<>();
        for (V member : loop.phis()) {
            Update<V> update = updateOf(member);
            if (update != null
                    && isSameCondition(own, update)
                    && isOnlyHeld(member, update, tests)) {
                payloads.add(new Payload<>(member, update.offered()));
                group.addAll(List.of(member, update.next()));
            }
        }
        if (!group.contains(own.next())) {
            return null;
        }
        V test = own.condition();
        CarriedValue.Key<V> key = null;
        for (V conjunct : tests) {
            boolean alone = test.equals(conjunct);
            if (key == null) {
                key = takeKey(conjunct, own.takesIf(), alone, payloads, group);
            }
        }
        if (key != null) {
            group.add(test);
            for (Payload<V> payload : payloads) {
                Update<V> update = updateOf(payload.phi());
                group.add(update == null ? test : update.condition());
            }
        }
        for (V member : group) {
            if (!group.containsAll(loop.usersOf(member))) {
                return null;
            }
        }
        if (payloads.stream().anyMatch(payload -> group.contains(payload.offered()))) {
            return null;
        }
        return new Selection<>(test, own.takesIf(), key, payloads);
    }

    /** Any other phi under the same condition, such as a counter, is classified by itself. */
    private boolean isOnlyHeld(V phi, Update<V> update, List<V> tests) {
        return loop.usersOf(update.next()).equals(List.of(phi))
                && loop.usersOf(phi).stream()
                        .allMatch(user -> user.equals(update.next()) || isAmong(user, tests));
    }

    private boolean isAmong(V test, List<V> tests) {
        return tests.stream().anyMatch(it -> it.equals(test) || Conditions.areOpposite(it, test));
    }

    private List<V> conjuncts(Update<V> update) {
        return update.condition().op() instanceof Binary(var op, var a, var b, _)
                        && op == (update.takesIf() ? BinaryOp.AND : BinaryOp.OR)
                ? List.of(a, b)
                : List.of(update.condition());
    }

    /** If the test compares a candidate with a phi that then takes it, that phi is the key. */
    private CarriedValue.@Nullable Key<V> takeKey(
            V test, boolean takesIf, boolean alone, List<Payload<V>> payloads, Set<V> group) {
        if (!(test.op() instanceof Compare(var tested, var left, var right))) {
            return null;
        }
        Relation relation = takesIf ? tested : tested.negated();
        if (relation.holdsIfUnordered() || relation.holdsIfLess() == relation.holdsIfGreater()) {
            return null;
        }
        for (boolean swapped : new boolean[] {false, true}) {
            V phi = swapped ? left : right;
            V candidate = swapped ? right : left;
            Relation beats = swapped ? relation.swapped() : relation;
            Carry<V> carry = loop.carryOf(phi);
            if (carry != null
                    && !group.contains(candidate)
                    && (payloads.remove(new Payload<>(phi, candidate))
                            || (alone && keepsBest(carry.next(), phi, candidate, beats)))) {
                group.addAll(List.of(phi, carry.next(), test));
                return new CarriedValue.Key<>(phi, beats);
            }
        }
        return null;
    }

    /** The update of an integer key has been simplified to a minimum or maximum. */
    private boolean keepsBest(V next, V phi, V candidate, Relation beats) {
        return !beats.isFloat()
                && next.op() instanceof Binary(var op, var a, var b, _)
                && op == beats.extremum()
                && ((a.equals(phi) && b.equals(candidate))
                        || (a.equals(candidate) && b.equals(phi)));
    }

    private boolean isSameCondition(Update<V> a, Update<V> b) {
        return a.takesIf() == b.takesIf()
                ? a.condition().equals(b.condition())
                : Conditions.areOpposite(a.condition(), b.condition());
    }

    private @Nullable Update<V> updateOf(V phi) {
        Carry<V> carry = loop.carryOf(phi);
        if (carry != null
                && carry.next().op() instanceof Select(var condition, var a, var b)
                && a.equals(phi) != b.equals(phi)) {
            return new Update<>(carry.next(), condition, b.equals(phi), b.equals(phi) ? a : b);
        }
        return null;
    }
}
