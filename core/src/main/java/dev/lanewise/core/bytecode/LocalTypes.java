package dev.lanewise.core.bytecode;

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

    /** By slot, a {@link Local#descriptor}; empty if the slot holds nothing that can be passed. */
    List<Optional<String>> at(CodeBlock block) {
        FrameNode frame = frameOf(block);
        if (frame != null) {
            return declaredBy(frame);
        }
        if (inference == null) {
            inference = new TypeInference(code.owner.name, code.method);
        }
        return inference.localsBefore(block.first().node());
    }

    /** Whether {@link #at} would need more memory than a class load should take. */
    boolean isTooCostlyAt(CodeBlock block) {
        long slots = (long) code.method.maxLocals + code.method.maxStack;
        return frameOf(block) == null
                && slots * code.method.instructions.size() > TypeInference.MAX_SLOTS;
    }

    private @Nullable FrameNode frameOf(CodeBlock block) {
        // Before version 51 the JVM tolerates wrong frames.
        if ((code.owner.version & 0xFFFF) < Opcodes.V1_7) {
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
