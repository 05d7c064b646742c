package dev.lanewise.core.bytecode;

import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's flow graph and debug information. Later edits to the method do not affect it. */
final class MethodCode {
    /** The positions from {@code start} up to {@code end} at which a slot has a name. */
    private record Scope(int slot, int start, int end, String name) {}

    final ClassNode owner;
    final MethodNode method;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Scope> scopes = new ArrayList<>();
    private final List<CodeBlock> blocks;

    /** For each of ASM's nodes, the position of the first instruction from there on. */
    private final int[] positions;

    MethodCode(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        positions = new int[method.instructions.size()];
        listInstructions();
        blocks = Graphs.reversePostorder(linkBlocks(), CodeBlock::successorsAndHandlers);
        int rank = 0;
        for (CodeBlock block : blocks) {
            block.rank = rank++;
            for (CodeBlock next : block.successorsAndHandlers()) {
                next.predecessors.add(block);
            }
        }
        if (method.localVariables != null) {
            for (LocalVariableNode local : method.localVariables) {
                scopes.add(
                        new Scope(
                                local.index,
                                position(local.start),
                                position(local.end),
                                local.name));
            }
        }
    }

    /** The reachable blocks, in reverse postorder. */
    List<CodeBlock> blocks() {
        return blocks;
    }

    boolean hasSubroutines() {
        for (CodeBlock block : blocks) {
            if (block.last().opcode() == Opcodes.JSR) {
                return true;
            }
        }
        return false;
    }

    /** What the source calls a slot just before an instruction, or the empty string. */
    String nameOf(int slot, int position) {
        for (Scope scope : scopes) {
            if (scope.slot == slot && scope.start <= position && position < scope.end) {
                return scope.name;
            }
        }
        return "";
    }

    /** A local as a message mentions it. */
    String describe(int slot, int position) {
        String name = nameOf(slot, position);
        return name.isEmpty() ? "local " + slot : "`" + name + "`";
    }

    private int position(LabelNode label) {
        return positions[method.instructions.indexOf(label)];
    }

    private void listInstructions() {
        int line = 0;
        int index = 0;
        for (AbstractInsnNode node : method.instructions) {
            positions[index++] = instructions.size();
            if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node.getOpcode() >= 0) {
                instructions.add(new Instruction(node, instructions.size(), line));
            }
        }
    }

    private BitSet blockBoundaries() {
        BitSet boundaries = new BitSet();
        for (Instruction instruction : instructions) {
            List<LabelNode> targets = Instruction.targetsOf(instruction.node());
            for (LabelNode target : targets) {
                boundaries.set(position(target));
            }
            if (!targets.isEmpty() || !instruction.fallsThrough()) {
                boundaries.set(instruction.position() + 1);
            }
        }
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            boundaries.set(position(range.start));
            boundaries.set(position(range.end));
            boundaries.set(position(range.handler));
        }
        boundaries.set(instructions.size());
        return boundaries;
    }

    /** Makes the blocks and their outgoing edges, and returns the first. */
    private CodeBlock linkBlocks() {
        BitSet boundaries = blockBoundaries();
        CodeBlock[] startingAt = new CodeBlock[instructions.size()];
        List<CodeBlock> all = new ArrayList<>();
        for (int start = 0, end; start < startingAt.length; start = end) {
            end = boundaries.nextSetBit(start + 1);
            startingAt[start] = new CodeBlock(start, instructions.subList(start, end));
            all.add(startingAt[start]);
        }
        for (CodeBlock block : all) {
            for (LabelNode target : Instruction.targetsOf(block.last().node())) {
                block.successors.add(startingAt[position(target)]);
            }
            int next = block.last().position() + 1;
            if (block.last().fallsThrough() && next < startingAt.length) {
                block.successors.add(startingAt[next]);
            }
        }
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            int end = position(range.end);
            for (int at = position(range.start); at < end; at = boundaries.nextSetBit(at + 1)) {
                startingAt[at].handlers.add(startingAt[position(range.handler)]);
            }
        }
        return startingAt[0];
    }
}
