package dev.lanewise.core.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Walks over any directed graph. None recurses, so none overflows the stack. */
public final class Graphs {
    private Graphs() {}

    /** The reachable nodes, each before its successors except along back edges. */
    public static <N> List<N> reversePostorder(N entry, Function<N, List<N>> successors) {
        return postorder(List.of(entry), node -> successors.apply(node).reversed()).reversed();
    }

    /** The nodes that the roots reach, each after its successors except along back edges. */
    public static <N> List<N> postorder(Iterable<N> roots, Function<N, List<N>> successors) {
        record Visit<T>(T node, Iterator<T> pending) {}
        List<N> order = new ArrayList<>();
        Set<N> seen = new HashSet<>();
        Deque<Visit<N>> path = new ArrayDeque<>();
        for (N root : roots) {
            if (seen.add(root)) {
                path.push(new Visit<>(root, successors.apply(root).iterator()));
            }
            while (!path.isEmpty()) {
                Iterator<N> pending = path.element().pending();
                if (!pending.hasNext()) {
                    order.add(path.pop().node());
                    continue;
                }
                N next = pending.next();
                if (seen.add(next)) {
                    path.push(new Visit<>(next, successors.apply(next).iterator()));
                }
            }
        }
        return order;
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
