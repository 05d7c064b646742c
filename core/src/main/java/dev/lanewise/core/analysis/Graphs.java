package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Block;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks over any directed graph. None recurses, so none overflows the stack. */
public final class Graphs {
    private Graphs() {}

    /** The reachable nodes, each before its successors except along back edges. */
    public static <N> List<N> reversePostorder(N entry, Function<N, List<N>> successors) {
        return reversePostorder(entry, successors, new HashSet<N>()::add);
    }

    /** The same, where the caller remembers the nodes: the test holds only when first asked. */
    public static <N> List<N> reversePostorder(
            N entry, Function<N, List<N>> successors, Predicate<N> isNew) {
        List<N> order = postorder(List.of(entry), successors, isNew, true);
        Collections.reverse(order);
        return order;
    }

    /** The reachable blocks of a function, in reverse postorder. */
    public static List<Block> reversePostorder(dev.lanewise.core.ir.Function function) {
        boolean[] seen = new boolean[function.blocks().size()];
        return reversePostorder(
                function.entry(),
                Block::successors,
                block -> {
                    boolean isNew = !seen[block.id()];
                    seen[block.id()] = true;
                    return isNew;
                });
    }

    /** The nodes that the roots reach, each after its successors except along back edges. */
    public static <N> List<N> postorder(Iterable<N> roots, Function<N, List<N>> successors) {
        return postorder(roots, successors, new HashSet<N>()::add, false);
    }

    private static <N> List<N> postorder(
            Iterable<N> roots,
            Function<N, List<N>> successors,
            Predicate<N> isNew,
            boolean lastFirst) {
        List<N> order = new ArrayList<>();

        for (N root : roots) {
            Visit<N> at = isNew.test(root) ? new Visit<>(root, successors.apply(root), null) : null;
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
                if (isNew.test(next)) {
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
        List<N> pending = new ArrayList<>();
        pending.add(root);
        while (!pending.isEmpty()) {
            N node = pending.getLast();
            if (!known.containsKey(node)) {
                int depth = pending.size();
                List<N> needed = inputs.apply(node);
                for (int i = 0; i < needed.size(); i++) {
                    if (!known.containsKey(needed.get(i))) {
                        pending.add(needed.get(i));
                    }
                }
                if (pending.size() > depth) {
                    continue;
                }
                known.put(node, compute.apply(node));
            }
            pending.removeLast();
        }
        return Objects.requireNonNull(known.get(root));
    }
}
