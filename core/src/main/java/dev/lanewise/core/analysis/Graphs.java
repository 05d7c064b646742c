package dev.lanewise.core.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks over any directed graph. None recurses, so none overflows the stack. */
public final class Graphs {
    private Graphs() {}

    /** The reachable nodes, each before its successors except along back edges. */
    public static <N> List<N> reversePostorder(N entry, Function<N, List<N>> successors) {
        List<N> order = postorder(List.of(entry), successors, true);
        Collections.reverse(order);
        return order;
    }

    /** The nodes that the roots reach, each after its successors except along back edges. */
    public static <N> List<N> postorder(Iterable<N> roots, Function<N, List<N>> successors) {
        return postorder(roots, successors, false);
    }

    private static <N> List<N> postorder(
            Iterable<N> roots, Function<N, List<N>> successors, boolean lastFirst) {
        List<N> order = new ArrayList<>();
        Set<N> seen = new HashSet<>();
        for (N root : roots) {
            Visit<N> at = seen.add(root) ? new Visit<>(root, successors.apply(root), null) : null;
            while (at != null) {
                if (at.taken == at.successors.size()) {
                    order.add(at.node);
                    at = at.parent;
                    continue;
                }
                at.taken++;
                N next =
                        at.successors.get(
                                lastFirst ? at.successors.size() - at.taken : at.taken - 1);
                if (seen.add(next)) {
                    at = new Visit<>(next, successors.apply(next), at);
                }
            }
        }
        return order;
    }

    /** A node on the path of a depth-first search. */
    private static final class Visit<N> {
        final N node;
        final List<N> successors;
        final @Nullable Visit<N> parent;
        int taken;

        Visit(N node, List<N> successors, @Nullable Visit<N> parent) {
            this.node = node;
            this.successors = successors;
            this.parent = parent;
        }
    }

    /**
     * Computes a node's entry in {@code known}, after those of the inputs that it depends on. The
     * graph has no cycle, and {@code compute} finds its inputs' entries in {@code known}.
     */
    public static <N, R> R evaluate(
            N root, Map<N, R> known, Function<N, List<N>> inputs, Function<N, R> compute) {
        R result = known.get(root);
        if (result != null) {
            return result;
        }
        Deque<N> pending = new ArrayDeque<>();
        pending.push(root);
        while (!pending.isEmpty()) {
            N node = pending.element();
            if (!known.containsKey(node)) {
                int depth = pending.size();
                for (N input : inputs.apply(node)) {
                    if (!known.containsKey(input)) {
                        pending.push(input);
                    }
                }
                if (pending.size() > depth) {
                    continue;
                }
                known.put(node, compute.apply(node));
            }
            pending.pop();
        }
        return Objects.requireNonNull(known.get(root));
    }
}
