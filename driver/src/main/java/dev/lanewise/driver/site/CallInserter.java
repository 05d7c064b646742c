package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.Detours;
import dev.lanewise.core.bytecode.LoopInterface;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Puts a call in front of the loops of one method.
 *
 * <pre>
 *   entry:  frame           entry:  frame
 *           header                  state = site(inputs)
 *           ...        =>   repeat: frame
 *           goto entry              header
 *                                   ...
 *                                   goto repeat
 * </pre>
 *
 * The call takes over the header's labels, and only the back edges move; see {@link Reentry} for
 * those that follow a rare path. So every way into the loop meets the call, which has the header's
 * line and exception handlers: HotSpot does not compile a method in which a call escapes the
 * handler that unlocks a monitor. The call changes no local's type, so a copy of the header's frame
 * is right, and no class is loaded to compute one.
 */
final class CallInserter {
    /** HotSpot inlines no longer method. */
    private static final int INLINING_LIMIT = 325;

    /** HotSpot compiles no longer method. */
    private static final int COMPILATION_LIMIT = 8000;

    /** In a longer method, a jump might need a wider form and a new frame. */
    private static final int JUMP_LIMIT = Short.MAX_VALUE;

    private static final int GOTO_BYTES = 3;
    private static final int MAX_SWITCH_PADDING = 3;

    private final MethodNode method;
    private final boolean force;
    private final int originalSize;
    private final int originalStack;
    private final int scratchSlot;
    private final List<BytecodeLoop> reentered = new ArrayList<>();

    /** An upper bound, since a switch that moves may need more padding. */
    private int size;

    CallInserter(MethodNode method, int codeSize, boolean force) {
        this.method = method;
        this.force = force;
        originalSize = codeSize;
        originalStack = method.maxStack;
        scratchSlot = method.maxLocals;
        size = codeSize;
        for (AbstractInsnNode node : method.instructions) {
            size += isSwitch(node) ? MAX_SWITCH_PADDING : 0;
        }
    }

    /** Inserts the call of a holder's site, or leaves the loop alone and says why. */
    Outcome<LoopInterface> insert(BytecodeLoop loop, String owner, int site) {
        if (!(loop.locals() instanceof Outcome.Done<LoopInterface>(var locals))) {
            return loop.locals();
        }
        // Frames name an object under construction by the label of its allocation.
        if (loop.header().getOpcode() == NEW) {
            return refuse(loop, Kind.OBJECTS, "the loop allocates an object");
        }
        Signature signature = new Signature(locals);
        MethodNode call = call(signature, owner, Holder.siteName(site));
        CodeSizeEvaluator callSize = new CodeSizeEvaluator(null);
        call.instructions.accept(callSize);
        boolean bridged = bodyFallsIntoHeader(loop);
        int grown = size + callSize.getMaxSize() + (bridged ? GOTO_BYTES : 0);
        int limit = limitFor(loop);
        if (grown > limit) {
            return refuse(
                    loop,
                    Kind.LIMIT,
                    "a call would take the method past the JVM's limit of "
                            + limit
                            + " bytes; move the loop to a method of its own");
        }
        size = grown;
        method.maxStack = Math.max(method.maxStack, stackAt(loop) + signature.stackSlots());
        LabelNode entry = new LabelNode();
        LabelNode repeat = (LabelNode) call.instructions.getLast();
        call.instructions.insert(entry);
        splice(loop, call, bridged);
        leadBack(
                loop,
                new MethodInsnNode(INVOKESTATIC, owner, Holder.liveName(site), "()Z"),
                entry,
                repeat,
                limit);
        if (!locals.isStatePacked()) {
            method.maxLocals = scratchSlot + 1;
        }
        return loop.locals();
    }

    /**
     * A nest of loops gains far more from an inner kernel than from being inlined. An outer loop is
     * less likely to get a kernel, and comes last.
     */
    private int limitFor(BytecodeLoop loop) {
        boolean staysInlinable =
                loop.isInnermost()
                        ? originalSize <= INLINING_LIMIT && loop.depth() == 1
                        : size <= INLINING_LIMIT;
        if (staysInlinable && !force) {
            return INLINING_LIMIT;
        }
        return originalSize <= COMPILATION_LIMIT ? COMPILATION_LIMIT : JUMP_LIMIT;
    }

    /** Whether a loop has been given a {@link Reentry}. */
    boolean isReentered(BytecodeLoop loop) {
        return reentered.contains(loop);
    }

    private void leadBack(
            BytecodeLoop loop,
            MethodInsnNode isLive,
            LabelNode entry,
            LabelNode repeat,
            int limit) {
        Optional<Detours> detours = loop.detours();
        if (detours.isPresent()) {
            Reentry reentry = new Reentry(method, detours.orElseThrow(), isLive);
            OptionalInt growth = reentry.size();
            if (growth.isPresent() && size + growth.orElseThrow() <= limit) {
                size += growth.orElseThrow();
                reentry.insert(entry, repeat);
                reentered.add(loop);
                method.maxStack = Math.max(method.maxStack, originalStack + 1);
            }
        }
    }

    /** A tight bound matters, since C1 inlines no method with a deep stack. */
    private int stackAt(BytecodeLoop loop) {
        AbstractInsnNode node = loop.header().getPrevious();
        return node instanceof FrameNode frame && frame.stack.isEmpty() ? 0 : originalStack;
    }

    /** The code ends with the label at which the loop repeats. */
    private MethodNode call(Signature signature, String owner, String name) {
        MethodNode code = new MethodNode();
        Label repeat = new Label();
        signature.pushInputs(code);
        code.visitMethodInsn(INVOKESTATIC, owner, name, signature.descriptor(), false);
        if (!signature.locals().isStatePacked()) {
            code.visitInsn(DUP);
            code.visitVarInsn(ASTORE, scratchSlot);
            code.visitJumpInsn(IFNULL, repeat);
            code.visitVarInsn(ALOAD, scratchSlot);
        }
        signature.writeBack(code);
        code.visitLabel(repeat);
        return code;
    }

    private void splice(BytecodeLoop loop, MethodNode call, boolean bridged) {
        LabelNode repeat = (LabelNode) call.instructions.getLast();
        Map<LabelNode, LabelNode> backEdges = new HashMap<>();
        AbstractInsnNode node = loop.header().getPrevious();
        for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
            if (node instanceof LabelNode label) {
                backEdges.put(label, repeat);
            } else if (node instanceof FrameNode frame) {
                call.visitFrame(
                        F_NEW,
                        frame.local.size(),
                        frame.local.toArray(),
                        frame.stack.size(),
                        frame.stack.toArray());
            }
        }
        List<AbstractInsnNode> entries = loop.entryJumps();
        for (AbstractInsnNode jump : method.instructions) {
            if (!entries.contains(jump)) {
                retarget(jump, backEdges);
            }
        }
        if (bridged) {
            method.instructions.insert(node, new JumpInsnNode(GOTO, repeat));
        }
        method.instructions.insertBefore(loop.header(), call.instructions);
    }

    /** Where the test is laid out at the bottom, the body must jump over the call. */
    private static boolean bodyFallsIntoHeader(BytecodeLoop loop) {
        AbstractInsnNode previous = instructionBefore(loop.header());
        return previous != null
                && !loop.isEnteredByFallThrough()
                && fallsThrough(previous.getOpcode());
    }

    private static boolean fallsThrough(int opcode) {
        return opcode != GOTO && opcode != ATHROW && (opcode < TABLESWITCH || opcode > RETURN);
    }

    private static @Nullable AbstractInsnNode instructionBefore(AbstractInsnNode node) {
        AbstractInsnNode previous = node.getPrevious();
        while (previous != null && previous.getOpcode() < 0) {
            previous = previous.getPrevious();
        }
        return previous;
    }

    /** Replaces those of a jump's or a switch's targets that the map has. */
    private static void retarget(AbstractInsnNode node, Map<LabelNode, LabelNode> moved) {
        if (node instanceof JumpInsnNode jump) {
            jump.label = moved.getOrDefault(jump.label, jump.label);
        } else if (node instanceof TableSwitchInsnNode table) {
            table.dflt = moved.getOrDefault(table.dflt, table.dflt);
            table.labels.replaceAll(label -> moved.getOrDefault(label, label));
        } else if (node instanceof LookupSwitchInsnNode lookup) {
            lookup.dflt = moved.getOrDefault(lookup.dflt, lookup.dflt);
            lookup.labels.replaceAll(label -> moved.getOrDefault(label, label));
        }
    }

    private static boolean isSwitch(AbstractInsnNode node) {
        return node.getOpcode() == TABLESWITCH || node.getOpcode() == LOOKUPSWITCH;
    }

    private static Outcome<LoopInterface> refuse(BytecodeLoop loop, Kind kind, String message) {
        return new Refusal(kind, loop.line(), message).outcome();
    }
}
