package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFNE;

import dev.lanewise.core.bytecode.Detours;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Leads a loop back to its call after a path that a kernel leaves to Java.
 *
 * <pre>
 *   entry:  state = site(inputs)        entry:  state = site(inputs)
 *   repeat: if (common) goto tail       repeat: if (common) goto tail
 *           detour                              detour; if (live) goto copy
 *   tail:   ...                    =>   tail:   ...
 *           goto repeat                         goto repeat
 *                                       copy:   ...
 *                                               goto entry
 * </pre>
 *
 * The ordinary back edge stays as it is, and a site that is not live leaves the JIT compiler the
 * loop that it would have had, however common the detour. The copy lies at the method's end, and
 * has the tail's frames, lines, handlers and names, so it fails just as the tail would.
 */
final class Reentry {
    /** The longest tail that is worth its copy. */
    private static final int MAX_TAIL_BYTES = 160;

    /** A {@code invokestatic} and an {@code ifne}. */
    private static final int TEST_BYTES = 6;

    private final MethodNode method;
    private final List<AbstractInsnNode> ends;
    private final MethodInsnNode isLive;
    private final List<AbstractInsnNode> tail = new ArrayList<>();
    private int line;

    /** The loop already has its call. The instruction asks whether its site is live. */
    Reentry(MethodNode method, Detours detours, MethodInsnNode isLive) {
        this.isLive = isLive;
        this.method = method;
        ends = detours.ends();
        if (detours.tail().isPresent()) {
            collect(detours.tail().orElseThrow());
        }
    }

    /** Takes in the labels ahead of a span, and the jump by which it gets past the call. */
    private void collect(Detours.Span span) {
        line = span.line();
        AbstractInsnNode node = span.first();
        while (node.getPrevious() != null && node.getPrevious().getOpcode() < 0) {
            node = node.getPrevious();
        }
        for (; !node.equals(span.last()); node = node.getNext()) {
            tail.add(node);
        }
        tail.add(node);
        if (node.getOpcode() != GOTO
                && node.getNext() != null
                && node.getNext().getOpcode() == GOTO) {
            tail.add(node.getNext());
        }
    }

    /** The most bytes that {@link #insert} would add; none if it cannot be done. */
    OptionalInt size() {
        CodeSizeEvaluator size = new CodeSizeEvaluator(null);
        for (AbstractInsnNode node : tail) {
            if (node.getOpcode() >= 0) {
                node.accept(size);
            }
        }
        boolean isClosed = tail.isEmpty() || tail.getLast().getOpcode() == GOTO;
        return isClosed && size.getMaxSize() <= MAX_TAIL_BYTES
                ? OptionalInt.of(size.getMaxSize() + ends.size() * TEST_BYTES)
                : OptionalInt.empty();
    }

    /** The labels are those in front of the loop's call and behind it. */
    void insert(LabelNode entry, LabelNode repeat) {
        Map<LabelNode, LabelNode> labels = new HashMap<>();
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode label) {
                labels.put(label, label);
            }
        }
        labels.put(repeat, entry);
        for (AbstractInsnNode node : tail) {
            if (node instanceof LabelNode label) {
                labels.put(label, new LabelNode());
            }
        }
        if (!tail.isEmpty()) {
            copyTail(labels);
        }
        for (AbstractInsnNode end : ends) {
            divert(end, labels);
        }
    }

    private void copyTail(Map<LabelNode, LabelNode> labels) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        Copy copy =
                new Copy(method.instructions, tail.getFirst(), tail.getLast(), labels, start, end);
        for (TryCatchBlockNode range : List.copyOf(method.tryCatchBlocks)) {
            if (copy.overlaps(range.start, range.end)) {
                method.tryCatchBlocks.add(
                        new TryCatchBlockNode(
                                copy.clip(range.start),
                                copy.clip(range.end),
                                range.handler,
                                range.type));
            }
        }
        for (LocalVariableNode local : List.copyOf(method.localVariables)) {
            if (copy.overlaps(local.start, local.end)) {
                method.localVariables.add(
                        new LocalVariableNode(
                                local.name,
                                local.desc,
                                local.signature,
                                copy.clip(local.start),
                                copy.clip(local.end),
                                local.index));
            }
        }
        method.instructions.add(start);
        if (line > 0 && !startsWithLine()) {
            method.instructions.add(new LineNumberNode(line, start));
        }
        for (AbstractInsnNode node : tail) {
            method.instructions.add(node.clone(labels));
        }
        method.instructions.add(end);
    }

    private boolean startsWithLine() {
        for (int i = 0; tail.get(i).getOpcode() < 0; i++) {
            if (tail.get(i) instanceof LineNumberNode) {
                return true;
            }
        }
        return false;
    }

    /** Carries ranges of the method's code over to the copy of its nodes from first to last. */
    private record Copy(
            InsnList code,
            AbstractInsnNode first,
            AbstractInsnNode last,
            Map<LabelNode, LabelNode> labels,
            LabelNode start,
            LabelNode end) {
        boolean overlaps(LabelNode from, LabelNode to) {
            int stop = Math.min(code.indexOf(to), code.indexOf(last) + 1);
            for (int i = Math.max(code.indexOf(from), code.indexOf(first)); i < stop; i++) {
                if (code.get(i).getOpcode() >= 0) {
                    return true;
                }
            }
            return false;
        }

        LabelNode clip(LabelNode label) {
            if (code.indexOf(label) < code.indexOf(first)) {
                return start;
            }
            return code.indexOf(label) > code.indexOf(last)
                    ? end
                    : Objects.requireNonNull(labels.get(label));
        }
    }

    private void divert(AbstractInsnNode end, Map<LabelNode, LabelNode> labels) {
        // A path that fell into the header now meets the jump over the call.
        AbstractInsnNode way = end.getOpcode() == GOTO ? end : end.getNext();
        LabelNode join = way instanceof JumpInsnNode jump ? jump.label : (LabelNode) way;
        method.instructions.insertBefore(way, isLive.clone(labels));
        method.instructions.insertBefore(way, new JumpInsnNode(IFNE, labels.get(join)));
    }
}
