package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.carried.CarriedValue.Affine;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.Binary;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes an integer that each iteration scales and adds to. Sums of its multiples, and their
 * products with invariants, are again of the form {@code m * phi + x}.
 */
final class AffineRecurrences {
    private AffineRecurrences() {}

    static <V extends Node<V>> @Nullable Affine<V> match(
            LinearLoop<V> loop, V phi, List<V> dependents) {
        Set<V> chain = new HashSet<>(dependents);
        chain.add(phi);
        boolean isPrivate = chain.stream().allMatch(link -> chain.containsAll(loop.usersOf(link)));
        return isPrivate
                        && phi.type().laneBits() > 1
                        && dependents.stream().allMatch(link -> isAffine(loop, link))
                ? new Affine<>(phi, dependents)
                : null;
    }

    private static <V extends Node<V>> boolean isAffine(LinearLoop<V> loop, V link) {
        return link.op() instanceof Binary(var op, var a, var b, _)
                && switch (op) {
                    case ADD, SUB -> true;
                    case MUL -> isInvariant(loop, a) || isInvariant(loop, b);
                    case SHL -> isInvariant(loop, b);
                    default -> false;
                };
    }

    private static <V extends Node<V>> boolean isInvariant(LinearLoop<V> loop, V value) {
        return !loop.scope().encloses(loop.loopOf(value));
    }
}
