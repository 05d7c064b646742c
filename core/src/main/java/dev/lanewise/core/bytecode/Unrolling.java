package dev.lanewise.core.bytecode;

import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lays the iterations of the {@link ShortLoop}s within a loop end to end, by copying their blocks.
 *
 * <pre>
 * for (c = 0; c &lt; 2; c++) f(c);   =>   c = 0; if (c &lt; 2) { f(c); c++;
 *                                               if (c &lt; 2) { f(c); c++;
 *                                               if (c &lt; 2) leave to Java } }
 * </pre>
 *
 * No instruction changes. The counter is a constant in each copy, so the tests fold as they are
 * translated; and were a loop to run longer than foreseen, the iteration would be left to Java.
 */
final class Unrolling {
    /** A block, in the given iteration of each short loop; 0 for those that it lies outside. */
    private record Copy(CodeBlock block, List<Integer> trips) {}

    private final List<ShortLoop> loops;
    private final Cycle cycle;

    private Unrolling(Nesting nesting) {
        loops = nesting.shortLoops();
        cycle = nesting.cycle();
    }

    /** The same loop without short inner loops. */
    static Cycle of(Cycle cycle) {
        Nesting nesting = Nesting.of(cycle);
        return nesting.shortLoops().isEmpty()
                ? cycle
                : new Unrolling(nesting).copyFrom(cycle.header).cycle();
    }

    /** Edges that leave the copies lead to the original blocks, which are no part of the result. */
    private CodeBlock copyFrom(CodeBlock header) {
        Copy first = new Copy(header, loops.stream().map(_ -> 0).toList());
        List<Copy> order =
                Graphs.reversePostorder(
                        first, copy -> successorsOf(copy).stream().filter(this::exists).toList());
        Map<Copy, CodeBlock> blocks = new HashMap<>();
        for (Copy copy : order) {
            blocks.put(copy, new CodeBlock(header.code, copy.block.start, copy.block.end));
        }
        for (Copy copy : order) {
            Objects.requireNonNull(blocks.get(copy)).successors =
                    successorsOf(copy).stream()
                            .map(next -> blocks.getOrDefault(next, next.block))
                            .toArray(CodeBlock[]::new);
        }
        return FlowGraph.rank(Objects.requireNonNull(blocks.get(first)), order.size())[0];
    }

    private List<Copy> successorsOf(Copy from) {
        List<Copy> successors = new ArrayList<>();
        for (CodeBlock to : from.block.successors) {
            List<Integer> trips = new ArrayList<>();
            for (int i = 0; i < loops.size(); i++) {
                Cycle loop = loops.get(i).cycle();
                boolean stays = loop.contains(from.block) && loop.contains(to);
                trips.add(stays ? from.trips.get(i) + (to == loop.header ? 1 : 0) : 0);
            }
            successors.add(new Copy(to, trips));
        }
        return successors;
    }

    private boolean exists(Copy copy) {
        for (int i = 0; i < loops.size(); i++) {
            if (copy.trips.get(i) == loops.get(i).entries()) {
                return false;
            }
        }
        return cycle.iterates(copy.block);
    }
}
