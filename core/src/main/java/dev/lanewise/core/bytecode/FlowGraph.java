package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.IFEQ;

import java.util.Arrays;

/** Cuts a method into blocks, links them, and ranks them. */
final class FlowGraph {
    private final MethodCode code;
    private final RawMethod raw;
    private final RawClass file;

    /** By {@code pc}, and for the end of the code. */
    private final boolean[] isBoundary;

    private final CodeBlock[] startingAt;
    private int blockCount;

    private FlowGraph(MethodCode code) {
        this.code = code;
        raw = code.raw;
        file = raw.file();
        isBoundary = new boolean[raw.size() + 1];
        startingAt = new CodeBlock[raw.size()];
    }

    /** The reachable blocks, in reverse postorder. */
    static CodeBlock[] of(MethodCode code) {
        FlowGraph graph = new FlowGraph(code);
        graph.findBoundaries();
        graph.makeBlocks();
        graph.linkSuccessors();
        graph.linkHandlers();
        return rank(graph.startingAt[0], graph.blockCount);
    }

    private void findBoundaries() {
        for (int position = 0; position < code.count(); position++) {
            int opcode = code.opcode(position);
            if (opcode >= IFEQ) {
                int[] targets = raw.targetsAt(code.pc(position));
                for (int target : targets) {
                    isBoundary[target] = true;
                }
                if (targets.length > 0 || !Bytecodes.fallsThrough(opcode)) {
                    isBoundary[code.pc(position + 1)] = true;
                }
            }
        }
        for (int index = 0; index < raw.handlerCount(); index++) {
            int row = raw.handler(index);
            isBoundary[file.u2(row)] = true;
            isBoundary[file.u2(row + 2)] = true;
            isBoundary[file.u2(row + 4)] = true;
        }
        isBoundary[raw.size()] = true;
    }

    private void makeBlocks() {
        for (int start = 0, end = 1; end <= code.count(); end++) {
            if (isBoundary[code.pc(end)]) {
                startingAt[code.pc(start)] = new CodeBlock(code, start, end);
                blockCount++;
                start = end;
            }
        }
    }

    private void linkSuccessors() {
        for (int pc = 0; pc < raw.size(); pc = after(pc)) {
            CodeBlock block = startingAt[pc];
            int[] targets = raw.targetsAt(block.lastPc());
            boolean runsOn = Bytecodes.fallsThrough(block.lastOpcode()) && after(pc) < raw.size();
            block.successors = new CodeBlock[targets.length + (runsOn ? 1 : 0)];
            for (int i = 0; i < block.successors.length; i++) {
                block.successors[i] = startingAt[i < targets.length ? targets[i] : after(pc)];
            }
        }
    }

    /** Where the block ends that starts at a place. */
    private int after(int pc) {
        return code.pc(startingAt[pc].end);
    }

    /** Counts each block's handlers, and then fills them in from the last. */
    private void linkHandlers() {
        int[] counts = new int[raw.handlerCount() == 0 ? 0 : raw.size()];
        for (int index = 0; index < raw.handlerCount(); index++) {
            int row = raw.handler(index);
            for (int pc = file.u2(row); pc < file.u2(row + 2); pc = after(pc)) {
                counts[pc]++;
            }
        }
        for (int index = raw.handlerCount() - 1; index >= 0; index--) {
            int row = raw.handler(index);
            for (int pc = file.u2(row); pc < file.u2(row + 2); pc = after(pc)) {
                CodeBlock block = startingAt[pc];
                if (block.handlers.length == 0) {
                    block.handlers = new CodeBlock[counts[pc]];
                }
                block.handlers[--counts[pc]] = startingAt[file.u2(row + 4)];
            }
        }
    }

    /**
     * Ranks the blocks that an entry reaches, and gives them their predecessors.
     *
     * @param limit how many there are at most
     */
    static CodeBlock[] rank(CodeBlock entry, int limit) {
        CodeBlock[] path = new CodeBlock[limit];
        int[] untried = new int[limit];
        CodeBlock[] order = new CodeBlock[limit];
        int first = limit;
        int depth = 0;
        path[0] = entry;
        untried[0] = entry.exitCount();
        entry.rank = 0;
        while (depth >= 0) {
            if (untried[depth] == 0) {
                order[--first] = path[depth--];
                continue;
            }
            CodeBlock next = path[depth].exit(--untried[depth]);
            if (next.rank == CodeBlock.UNRANKED) {
                next.rank = 0;
                path[++depth] = next;
                untried[depth] = next.exitCount();
            }
        }
        CodeBlock[] graph = Arrays.copyOfRange(order, first, limit);
        for (int rank = 0; rank < graph.length; rank++) {
            graph[rank].rank = rank;
            graph[rank].graph = graph;
        }
        linkPredecessors(graph);
        return graph;
    }

    private static void linkPredecessors(CodeBlock[] graph) {
        int[] counts = new int[graph.length];
        for (CodeBlock from : graph) {
            for (int i = 0; i < from.exitCount(); i++) {
                if (from.exit(i).isRankedWith(from)) {
                    counts[from.exit(i).rank]++;
                }
            }
        }
        for (CodeBlock block : graph) {
            block.predecessors = new CodeBlock[counts[block.rank]];
        }
        for (CodeBlock from : graph) {
            for (int i = 0; i < from.exitCount(); i++) {
                CodeBlock to = from.exit(i);
                if (to.isRankedWith(from)) {
                    to.predecessors[to.predecessors.length - counts[to.rank]--] = from;
                    to.isHeader |= from.rank >= to.rank && i < from.successors.length;
                }
            }
        }
    }
}
