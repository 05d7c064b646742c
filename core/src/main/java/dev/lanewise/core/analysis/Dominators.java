package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Block;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The dominator tree of any flow graph, by the iteration of Cooper, Harvey and Kennedy. */
public final class Dominators<N> {
    private static final int NONE = -1;

    private final List<N> order;
    private final ToIntFunction<N> positions;
    private final int[] parent;

    // A node's subtree is a range in a preorder of the tree, so dominance is a range test.
    private final int[] subtreeStart;
    private final int[] subtreeSize;

    public Dominators(N entry, Function<N, List<N>> successors) {
        this(Graphs.reversePostorder(entry, successors), successors);
    }

    private Dominators(List<N> order, Function<N, List<N>> successors) {
        this(order, hashedPositions(order), successors);
    }

    /** For nodes that are in reverse postorder already. One that is not among them is at -1. */
    public Dominators(List<N> order, ToIntFunction<N> positions, Function<N, List<N>> successors) {
        this.order = order;
        this.positions = positions;
        parent = new int[order.size()];
        subtreeStart = new int[order.size()];
        subtreeSize = new int[order.size()];
        findParents(successors);
        numberSubtrees();
    }

    public static Dominators<Block> of(dev.lanewise.core.ir.Function function) {
        List<Block> order = Graphs.reversePostorder(function);
        int[] positions = new int[function.blocks().size()];
        Arrays.fill(positions, NONE);
        for (int i = 0; i < order.size(); i++) {
            positions[order.get(i).id()] = i;
        }
        return new Dominators<>(order, block -> positions[block.id()], Block::successors);
    }

    private static <N> ToIntFunction<N> hashedPositions(List<N> order) {
        Map<N, Integer> positions = HashMap.newHashMap(order.size());
        order.forEach(node -> positions.put(node, positions.size()));
        return node -> positions.getOrDefault(node, NONE);
    }

    /** The reachable nodes in reverse postorder. */
    public List<N> order() {
        return order;
    }

    public boolean isReachable(N node) {
        return position(node) != NONE;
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
        return positions.applyAsInt(node);
    }

    private void findParents(Function<N, List<N>> successors) {
        Arrays.fill(parent, 1, parent.length, NONE);
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int from = 0; from < parent.length; from++) {
                List<N> next = successors.apply(order.get(from));
                for (int i = 0; i < next.size(); i++) {
                    int to = position(next.get(i));
                    int common = parent[to] == NONE ? from : commonAncestor(parent[to], from);
                    // In reverse postorder, only a back edge can reach a node that has had its
                    // turn.
                    changed |= common != parent[to] && to <= from;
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
