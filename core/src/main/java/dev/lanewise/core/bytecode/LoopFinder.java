package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a method's loops and their interfaces. It runs as classes load, and loads none itself. */
public final class LoopFinder {
    private static final int MAX_INSTRUCTIONS = 2000;

    private final MethodCode code;
    private final LoopInputs inputs;
    private final LocalTypes types;
    private final boolean hasSubroutines;

    private LoopFinder(MethodCode code) {
        this.code = code;
        types = new LocalTypes(code);
        inputs = new LoopInputs(code, types);
        hasSubroutines = code.hasSubroutines();
    }

    /** The loops of a method, by ordinal. */
    public static List<BytecodeLoop> find(RawMethod method) {
        return new LoopFinder(new MethodCode(method)).loops();
    }

    private List<BytecodeLoop> loops() {
        CodeBlock[] blocks = code.blocks();
        int[] depths = new int[blocks.length];
        CodeBlock[] headers = new CodeBlock[blocks.length];
        int count = 0;
        for (CodeBlock block : blocks) {
            if (block.isHeader) {
                // Ranks mostly follow the code's order, so a header seldom moves far.
                int place = count++;
                for (; place > 0 && headers[place - 1].start > block.start; place--) {
                    headers[place] = headers[place - 1];
                }
                headers[place] = block;
                for (CodeBlock member : block.cycle().body) {
                    depths[member.rank]++;
                }
            }
        }
        List<BytecodeLoop> loops = new ArrayList<>(count);
        for (int ordinal = 0; ordinal < count; ordinal++) {
            Cycle cycle = headers[ordinal].cycle();
            int depth = depths[cycle.header.rank];
            loops.add(new BytecodeLoop(cycle, types, ordinal, depth, interfaceOf(cycle, depth)));
        }
        return loops;
    }

    private Outcome<LoopInterface> interfaceOf(Cycle cycle, int depth) {
        if (depth > 1 && ShortLoop.of(cycle) != null) {
            return cycle.refuse(
                    Kind.COST,
                    "the loop is too short for a call, and counts as part of the loop around it");
        }
        Optional<String> nested =
                cycle.isInnermost() ? Optional.empty() : Nesting.of(cycle).obstacle();
        if (nested.isPresent()) {
            return cycle.refuse(Kind.OUTER_LOOP, nested.orElseThrow());
        }
        if (hasSubroutines) {
            return cycle.refuse(
                    Kind.SHAPE,
                    "the method uses the obsolete jsr and ret instructions;"
                            + " compile it for Java 6 or later");
        }
        if (!cycle.hasOneEntrance) {
            return cycle.refuse(Kind.SHAPE, "the loop can be entered at more than one place");
        }
        if (cycle.iteration.length == 0) {
            return cycle.refuse(Kind.SHAPE, "the loop repeats only after catching an exception");
        }
        if (cycle.size() > MAX_INSTRUCTIONS) {
            return cycle.refuse(
                    Kind.LIMIT,
                    "the loop has over " + MAX_INSTRUCTIONS + " instructions; split it");
        }
        return inputs.of(cycle);
    }
}
