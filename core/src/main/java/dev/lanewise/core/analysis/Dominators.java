package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Block;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The dominator tree of any flow graph, by the iteration of Cooper, Harvey and Kennedy. */
public final class Dominators<N> {
    private static final int NONE = -1;

    private final List<N> order;
    private final Map<N, Integer> positions;
    private final int[] parent;

    // A node's subtree is a range in a preorder of the tree, so dominance is a range test.
    private final int[] subtreeStart;
    private final int[] subtreeSize;

    public Dominators(N entry, Function<N, List<N>> successors) {
        order = Graphs.reversePostorder(entry, successors);
        positions = HashMap.newHashMap(order.size());
        order.forEach(node -> positions.put(node, positions.size()));
        parent = new int[order.size()];
        subtreeStart = new int[order.size()];
        subtreeSize = new int[order.size()];
        findParents(successors);
        numberSubtrees();
    }

    public static Dominators<Block> of(dev.lanewise.core.ir.Function function) {
        return new Dominators<>(function.entry(), Block::successors);
    }

    /** The reachable nodes in reverse postorder. */
    public List<N> order() {
        return order;
    }

    public boolean isReachable(N node) {
        return positions.containsKey(node);
    }

    /** The closest strict dominator of a reachable node; for the entry, the entry. */
    public N immediateDominator(N node) {
        return order.get(parent[position(node)]);
    }

    /** Whether every path to {@code below} passes {@code above}. Both are reachable. */
    public boolean dominates(N above, N below) {
        int root = position(above);
        int offset = subtreeStart[position(below)] - subtreeStart[root];
        return offset >= 0 && offset < subtreeSize[root];
    }

    private int position(N node) {
        return positions.getOrDefault(node, NONE);
    }

    private void findParents(Function<N, List<N>> successors) {
        Arrays.fill(parent, 1, parent.length, NONE);
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int from = 0; from < parent.length; from++) {
                for (N successor : successors.apply(order.get(from))) {
                    int to = position(successor);
                    int common = parent[to] == NONE ? from : commonAncestor(parent[to], from);
                    changed |= common != parent[to];
                    parent[to] = common;
                }
            }
        }
    }

    private int commonAncestor(int a, int b) {
        while (a != b) {
            if (a > b) {
                a = parent[a];
            } else {
                b = parent[b];
            }
        }
        return a;
    }

    private void numberSubtrees() {
        Arrays.fill(subtreeSize, 1);
        for (int node = parent.length - 1; node > 0; node--) {
            subtreeSize[parent[node]] += subtreeSize[node];
        }
        int[] used = new int[parent.length];
        for (int node = 1; node < parent.length; node++) {
            subtreeStart[node] = subtreeStart[parent[node]] + 1 + used[parent[node]];
            used[parent[node]] += subtreeSize[node];
        }
    }
}
