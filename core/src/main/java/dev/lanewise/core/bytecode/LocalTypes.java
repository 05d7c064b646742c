package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;

/**
 * The types of a method's locals, as the verifier sees them when a call passes them. A frame has
 * the last word, since it may declare {@code Object} where every path brings an {@code int[]}.
 */
final class LocalTypes {
    static final String OBJECT = "Ljava/lang/Object;";

    private final MethodCode code;
    private @Nullable TypeInference inference;
    private @Nullable Boolean mayHoldUnconstructed;

    LocalTypes(MethodCode code) {
        this.code = code;
    }

    /** A type as a {@link Local} states it. */
    static String erase(String descriptor) {
        return switch (descriptor) {
            case "Z", "B", "C", "S" -> "I";
            default -> descriptor.endsWith(";") ? OBJECT : descriptor;
        };
    }

    /** Gives a loop's inputs the types of arrays, unless one cannot be passed. */
    synchronized Outcome<LoopInterface> refine(LoopInterface erased, Cycle cycle) {
        CodeBlock header = cycle.header;
        FrameNode frame = frameOf(header);
        long slots = (long) code.raw.maxLocals() + code.raw.maxStack();
        if (frame == null && slots * code.count() > TypeInference.MAX_SLOTS) {
            return cycle.refuse(
                    Kind.LIMIT,
                    "the method is too large to analyze without stack map frames;"
                            + " compile it for Java 7 or later");
        }
        List<Optional<String>> descriptors = frame == null ? inferredAt(header) : declaredBy(frame);
        List<Local> inputs = new ArrayList<>();
        for (Local input : erased.inputs()) {
            int slot = input.slot();
            if (slot >= descriptors.size() || descriptors.get(slot).isEmpty()) {
                String object = code.describe(slot, header.start);
                return cycle.refuse(
                        Kind.SHAPE, "the loop uses " + object + " before it is constructed");
            }
            inputs.add(new Local(slot, descriptors.get(slot).orElseThrow()));
        }
        return Outcome.of(new LoopInterface(List.copyOf(inputs), erased.state()));
    }

    /**
     * Whether a block may start with an object in a local whose constructor has not run. It cannot
     * if each block constructs what it allocates before it stores a reference or ends.
     */
    boolean mayHoldUnconstructed() {
        if (mayHoldUnconstructed == null) {
            boolean may = false;
            for (CodeBlock block : code.blocks()) {
                may = may || leavesUnconstructed(block);
            }
            mayHoldUnconstructed = may;
        }
        return mayHoldUnconstructed;
    }

    private boolean leavesUnconstructed(CodeBlock block) {
        int pending = block.start == 0 && code.raw.isConstructor() ? 1 : 0;
        if (pending > 0 && block.handlers.length > 0) {
            return true;
        }
        for (int position = block.start; position < block.end; position++) {
            int opcode = code.opcode(position);
            if (opcode == Opcodes.NEW) {
                pending++;
            } else if (pending > 0 && opcode == Opcodes.ASTORE) {
                return true;
            } else if (opcode == Opcodes.INVOKESPECIAL
                    && code.member(position).name().equals("<init>")) {
                pending--;
            }
        }
        return pending > 0;
    }

    /** By slot, a {@link Local#descriptor}; empty if the slot holds nothing that can be passed. */
    private List<Optional<String>> inferredAt(CodeBlock block) {
        if (inference == null) {
            inference = new TypeInference(code.owner(), code.raw.tree().method());
        }
        return inference.localsBefore(block.first().node());
    }

    private @Nullable FrameNode frameOf(CodeBlock block) {
        // Before version 51 the JVM tolerates wrong frames.
        if (code.raw.file().majorVersion() < Opcodes.V1_7) {
            return null;
        }
        AbstractInsnNode node = block.first().node().getPrevious();
        for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
            if (node instanceof FrameNode frame && frame.type == Opcodes.F_NEW) {
                return frame;
            }
        }
        return null;
    }

    private static List<Optional<String>> declaredBy(FrameNode frame) {
        List<Optional<String>> slots = new ArrayList<>();
        for (Object type : frame.local) {
            slots.add(descriptorOf(type));
            if (type.equals(Opcodes.LONG) || type.equals(Opcodes.DOUBLE)) {
                slots.add(Optional.empty());
            }
        }
        return slots;
    }

    /**
     * ASM gives a class as its name, an object under construction as a label, the rest as codes.
     */
    private static Optional<String> descriptorOf(Object type) {
        return switch (type) {
            case String name -> Optional.of(name.startsWith("[") ? erase(name) : OBJECT);
            case Integer tag when tag.equals(Opcodes.INTEGER) -> Optional.of("I");
            case Integer tag when tag.equals(Opcodes.LONG) -> Optional.of("J");
            case Integer tag when tag.equals(Opcodes.FLOAT) -> Optional.of("F");
            case Integer tag when tag.equals(Opcodes.DOUBLE) -> Optional.of("D");
            case Integer tag when tag.equals(Opcodes.NULL) -> Optional.of(OBJECT);
            default -> Optional.empty();
        };
    }
}
