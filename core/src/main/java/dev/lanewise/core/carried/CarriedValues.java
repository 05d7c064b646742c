package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.analysis.LoopStructure.Carry;
import dev.lanewise.core.carried.CarriedValue.Recurrence;
import dev.lanewise.core.carried.CarriedValue.Reduction;
import dev.lanewise.core.ir.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The phis of a loop that are left once its {@link Inductions} are gone, classified.
 *
 * @param unexplained the phis that fit no class
 */
public record CarriedValues<V extends Node<V>>(List<CarriedValue<V>> values, List<V> unexplained) {
    public static <V extends Node<V>> CarriedValues<V> of(LinearLoop<V> loop) {
        List<CarriedValue<V>> values = new ArrayList<>();
        Set<V> open = new LinkedHashSet<>(loop.phis());
        for (V phi : loop.phis()) {
            CarriedValue<V> value = open.contains(phi) ? classify(loop, phi) : null;
            if (value != null) {
                // The key of a selection looks like a scan until its payload is seen.
                values.removeIf(earlier -> value.phis().containsAll(earlier.phis()));
                values.add(value);
                value.phis().forEach(open::remove);
            }
        }
        return new CarriedValues<>(values, List.copyOf(open));
    }

    private static <V extends Node<V>> @Nullable CarriedValue<V> classify(
            LinearLoop<V> loop, V phi) {
        Carry<V> carry = Objects.requireNonNull(loop.carryOf(phi));
        List<V> dependents = dependents(loop, phi);
        if (!dependents.contains(carry.next())) {
            return new Recurrence<>(phi);
        }
        CarriedValue<V> accumulator =
                Reductions.match(loop, phi, carry.next(), cycle(loop, carry.next(), dependents));
        if (accumulator instanceof Reduction<V>) {
            return accumulator;
        }
        CarriedValue<V> other = new Selections<>(loop).match(phi);
        if (other == null) {
            other = AffineRecurrences.match(loop, phi, dependents);
        }
        return other != null ? other : accumulator;
    }

    /** Those of a phi's dependents that lead to its next value. */
    public static <V extends Node<V>> List<V> cycle(
            LinearLoop<V> loop, V next, List<V> dependents) {
        Set<V> leading = new HashSet<>(Set.of(next));
        for (V value : dependents.reversed()) {
            if (loop.usersOf(value).stream().anyMatch(leading::contains)) {
                leading.add(value);
            }
        }
        return dependents.stream().filter(leading::contains).toList();
    }

    /** What depends on a phi within one iteration, in order. */
    public static <V extends Node<V>> List<V> dependents(LinearLoop<V> loop, V phi) {
        Set<V> reached = new HashSet<>(loop.usersOf(phi));
        List<V> dependents = new ArrayList<>();
        for (V value : loop.body()) {
            if (reached.contains(value)) {
                dependents.add(value);
                reached.addAll(loop.usersOf(value));
            }
        }
        return dependents;
    }
}
