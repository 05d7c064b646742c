package dev.lanewise.core.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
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
}
