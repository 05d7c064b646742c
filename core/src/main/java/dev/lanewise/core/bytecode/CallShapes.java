package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Guesses from an instruction alone what a call will turn out to be. As a class loads, nothing is
 * known of its callees. A wrong guess costs speed and never changes a result.
 */
public final class CallShapes {
    /** How likely a block is to need Java, from least to most. */
    enum Weight {
        PLAIN,
        /** It calls something that gives a number or, with no argument, an object. */
        QUERY,
        /** It calls something with numbers and arrays, for its effect. */
        COMMAND,
        /** It allocates, stores a reference, or calls something else. */
        HEAVY
    }

    private CallShapes() {}

    /** Whether a method looks like one that reads or writes an element of an array. */
    public static boolean isAccessor(
            boolean isStatic, String owner, String name, String descriptor) {
        int close = descriptor.indexOf(')');
        if (owner.startsWith("java/") || name.equals("<init>") || descriptor.length() > close + 2) {
            return false;
        }
        boolean takesObject = descriptor.indexOf(';') >= 0;
        if (isStatic) {
            boolean takesNumber = "BSCIJFD".indexOf(descriptor.charAt(close - 1)) >= 0;
            return takesNumber && (takesObject || descriptor.indexOf('[') >= 0);
        }
        return !takesObject && (close > 1 || "VZ".indexOf(descriptor.charAt(close + 1)) < 0);
    }

    /** Whether some iteration looks light, and some other or the same one calls an accessor. */
    static boolean callsAccessors(Cycle cycle) {
        for (Instruction instruction : cycle.instructions()) {
            if (instruction.node() instanceof MethodInsnNode call && isAccessor(call)) {
                return cycle.canAvoid(blocksFrom(Weight.HEAVY, cycle));
            }
        }
        return false;
    }

    private static boolean isAccessor(MethodInsnNode call) {
        return isAccessor(call.getOpcode() == INVOKESTATIC, call.owner, call.name, call.desc);
    }

    /** The blocks of an iteration that have at least the given weight. */
    static Set<CodeBlock> blocksFrom(Weight least, Cycle cycle) {
        Set<CodeBlock> blocks = new HashSet<>();
        for (CodeBlock block : cycle.iteration()) {
            for (Instruction instruction : block.instructions) {
                if (weigh(instruction.node()).compareTo(least) >= 0) {
                    blocks.add(block);
                }
            }
        }
        return blocks;
    }

    private static Weight weigh(AbstractInsnNode node) {
        return switch (node.getOpcode()) {
            case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY, INVOKEDYNAMIC, AASTORE, MONITORENTER ->
                    Weight.HEAVY;
            case PUTFIELD, PUTSTATIC ->
                    ((FieldInsnNode) node).desc.length() > 1 ? Weight.HEAVY : Weight.PLAIN;
            case INVOKESTATIC, INVOKEVIRTUAL, INVOKEINTERFACE, INVOKESPECIAL ->
                    weigh((MethodInsnNode) node);
            default -> Weight.PLAIN;
        };
    }

    private static Weight weigh(MethodInsnNode call) {
        boolean givesNothing = call.desc.endsWith(")V");
        if (isAccessor(call)) {
            return givesNothing ? Weight.COMMAND : Weight.QUERY;
        }
        boolean onlyNumbers = call.desc.indexOf(';') < 0 && call.desc.indexOf('[') < 0;
        if (onlyNumbers && !givesNothing) {
            boolean isArithmetic =
                    call.getOpcode() == INVOKESTATIC && call.owner.startsWith("java/lang/");
            return isArithmetic ? Weight.PLAIN : Weight.QUERY;
        }
        boolean isGetter =
                call.desc.startsWith("()") && !givesNothing && !call.owner.startsWith("java/");
        return isGetter ? Weight.QUERY : Weight.HEAVY;
    }
}
