package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import java.util.BitSet;

/**
 * Guesses from an instruction alone what a call will turn out to be. As a class loads, nothing is
 * known of its callees. A wrong guess costs speed and never changes a result.
 */
final class CallShapes {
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
    static boolean isAccessor(int opcode, Member callee) {
        String descriptor = callee.descriptor();
        int close = descriptor.indexOf(')');
        if (callee.owner().startsWith("java/")
                || callee.name().equals("<init>")
                || descriptor.length() > close + 2) {
            return false;
        }
        boolean takesObject = descriptor.indexOf(';') >= 0;
        if (opcode == INVOKESTATIC) {
            boolean takesNumber = "BSCIJFD".indexOf(descriptor.charAt(close - 1)) >= 0;
            return takesNumber && (takesObject || descriptor.indexOf('[') >= 0);
        }
        return !takesObject && (close > 1 || "VZ".indexOf(descriptor.charAt(close + 1)) < 0);
    }

    /** Whether some iteration looks light, and some other or the same one calls an accessor. */
    static boolean callsAccessors(Cycle cycle) {
        MethodCode code = cycle.header.code;
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.start; position < block.end; position++) {
                int opcode = code.opcode(position);
                if (Bytecodes.isCall(opcode) && isAccessor(opcode, code.member(position))) {
                    return cycle.canAvoid(blocksFrom(Weight.HEAVY, cycle));
                }
            }
        }
        return false;
    }

    /** The ranks of the blocks of an iteration that have at least the given weight. */
    static BitSet blocksFrom(Weight least, Cycle cycle) {
        MethodCode code = cycle.header.code;
        BitSet blocks = new BitSet();
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.start; position < block.end; position++) {
                Weight weight = weigh(code, position);
                if (weight != Weight.PLAIN && weight.compareTo(least) >= 0) {
                    blocks.set(block.rank);
                }
            }
        }
        return blocks;
    }

    private static Weight weigh(MethodCode code, int position) {
        return switch (code.opcode(position)) {
            case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY, INVOKEDYNAMIC, AASTORE, MONITORENTER ->
                    Weight.HEAVY;
            case PUTFIELD, PUTSTATIC ->
                    code.member(position).descriptor().length() > 1 ? Weight.HEAVY : Weight.PLAIN;
            case INVOKESTATIC, INVOKEVIRTUAL, INVOKEINTERFACE, INVOKESPECIAL ->
                    weigh(code.opcode(position), code.member(position));
            default -> Weight.PLAIN;
        };
    }

    private static Weight weigh(int opcode, Member call) {
        boolean givesNothing = call.descriptor().endsWith(")V");
        if (isAccessor(opcode, call)) {
            return givesNothing ? Weight.COMMAND : Weight.QUERY;
        }
        boolean onlyNumbers =
                call.descriptor().indexOf(';') < 0 && call.descriptor().indexOf('[') < 0;
        if (onlyNumbers && !givesNothing) {
            boolean isArithmetic = opcode == INVOKESTATIC && call.owner().startsWith("java/lang/");
            return isArithmetic ? Weight.PLAIN : Weight.QUERY;
        }
        boolean isGetter =
                call.descriptor().startsWith("()")
                        && !givesNothing
                        && !call.owner().startsWith("java/");
        return isGetter ? Weight.QUERY : Weight.HEAVY;
    }
}
