package dev.lanewise.vplan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Draws a plan for Graphviz, with a box around each region. */
public final class PlanGraphviz {
    private final PlanPrinter printer = new PlanPrinter();
    private final Map<PlanBlock, Integer> numbers = new HashMap<>();
    private final StringBuilder nodes = new StringBuilder();
    private final StringBuilder edges = new StringBuilder();

    private PlanGraphviz() {}

    public static String print(Plan plan) {
        PlanGraphviz graph = new PlanGraphviz();
        graph.draw(plan.blocks(), "  ");
        return "digraph plan {\n  graph [fontname=monospace, labeljust=l];\n"
                + "  node [shape=box, fontname=monospace];\n"
                + graph.nodes
                + graph.edges
                + "}\n";
    }

    private void draw(List<PlanBlock> graph, String indent) {
        for (PlanBlock block : graph) {
            String title = escape(printer.titleOf(block));
            switch (block) {
                case BasicBlock basic -> {
                    nodes.append(indent + id(block) + " [label=\"" + title + ":\\l");
                    basic.values()
                            .forEach(it -> nodes.append("  " + escape(printer.line(it)) + "\\l"));
                    nodes.append("\"];\n");
                    PlanDominance.successors(basic).forEach(next -> edge(basic, next, ""));
                }
                case Region region -> {
                    nodes.append(indent + "subgraph cluster_" + id(block) + " {\n");
                    nodes.append(indent + "  label=\"" + title + "\";\n");
                    draw(region.blocks(), indent + "  ");
                    nodes.append(indent + "}\n");
                }
            }
            if (block instanceof LoopRegion loop && loop.repeats()) {
                edge(loop.latch(), loop.header(), " [style=dashed]");
            }
        }
    }

    private void edge(BasicBlock from, BasicBlock to, String style) {
        edges.append("  " + id(from) + " -> " + id(to) + style + ";\n");
    }

    private String id(PlanBlock block) {
        return "b" + numbers.computeIfAbsent(block, _ -> numbers.size());
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
    }
}
