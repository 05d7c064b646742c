package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ALOAD;

import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.LoopInterface;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * How a call passes a loop's inputs and hands back its state, as bytecode for either side.
 *
 * <p>The result is a {@code long} if the state is packed. Otherwise it is a {@code long[]}, which
 * is null where the loop has not advanced, so that only a kernel's call allocates.
 *
 * @param locals with the slots that they have in the method whose code is being written
 */
public record Signature(LoopInterface locals) {
    static final Type STATE_BUFFER = Type.getType("[J");

    /** The same call as its callee sees it: the inputs fill the first slots. */
    public Signature inCallee() {
        List<Local> inputs = new ArrayList<>();
        List<Local> state = new ArrayList<>();
        int slot = 0;
        for (Local input : locals.inputs()) {
            Local parameter = new Local(slot, input.descriptor());
            inputs.add(parameter);
            if (indexOf(input, locals.state()) >= 0) {
                state.add(parameter);
            }
            slot += typeOf(input).getSize();
        }
        return new Signature(new LoopInterface(inputs, state));
    }

    /** Goes by slot, so it finds a local whose type is erased. */
    public static int indexOf(Local local, List<Local> among) {
        for (int i = 0; i < among.size(); i++) {
            if (among.get(i).slot() == local.slot()) {
                return i;
            }
        }
        return -1;
    }

    static Type typeOf(Local local) {
        return Type.getType(local.descriptor());
    }

    /** How far a local's load and store come after those of an {@code int}. */
    private static int opcodeOffset(Local local) {
        return local.isReference() ? ALOAD - ILOAD : "IJFD".indexOf(local.descriptor().charAt(0));
    }

    public Type result() {
        return locals.isStatePacked() ? Type.LONG_TYPE : STATE_BUFFER;
    }

    public String descriptor() {
        StringBuilder descriptor = new StringBuilder("(");
        for (Local input : locals.inputs()) {
            descriptor.append(input.descriptor());
        }
        return descriptor.append(')').append(locals.isStatePacked() ? "J" : "[J").toString();
    }

    public MethodType type() {
        return MethodType.fromMethodDescriptorString(descriptor(), null);
    }

    /** The stack that a caller needs: the inputs, or two {@code long}s and a shift count. */
    int stackSlots() {
        int inputs = 0;
        for (Local input : locals.inputs()) {
            inputs += input.isWide() ? 2 : 1;
        }
        return Math.max(inputs, locals.state().size() > 1 ? 5 : 2);
    }

    public void pushInputs(MethodVisitor code) {
        for (Local input : locals.inputs()) {
            push(code, input);
        }
    }

    /** Pushes the result that leaves the state as it is. */
    public void pushUnchanged(MethodVisitor code) {
        List<Local> state = locals.state();
        if (!locals.isStatePacked()) {
            code.visitInsn(ACONST_NULL);
        } else if (state.isEmpty()) {
            code.visitInsn(LCONST_0);
        } else {
            pushBits(code, state.getFirst());
            if (state.size() == 2) {
                code.visitLdcInsn(0xFFFF_FFFFL);
                code.visitInsn(LAND);
                pushBits(code, state.getLast());
                code.visitIntInsn(BIPUSH, Integer.SIZE);
                code.visitInsn(LSHL);
                code.visitInsn(LOR);
            }
        }
    }

    /** Pops a result, which is not null, into the state's locals. */
    void writeBack(MethodVisitor code) {
        List<Local> state = locals.state();
        if (!locals.isStatePacked()) {
            for (int i = 0; i < state.size(); i++) {
                if (i + 1 < state.size()) {
                    code.visitInsn(DUP);
                }
                code.visitIntInsn(i <= Byte.MAX_VALUE ? BIPUSH : SIPUSH, i);
                code.visitInsn(LALOAD);
                popBits(code, state.get(i));
            }
        } else if (state.isEmpty()) {
            code.visitInsn(POP2);
        } else {
            if (state.size() == 2) {
                code.visitInsn(DUP2);
                code.visitIntInsn(BIPUSH, Integer.SIZE);
                code.visitInsn(LUSHR);
                popBits(code, state.getLast());
            }
            popBits(code, state.getFirst());
        }
    }

    public static void push(MethodVisitor code, Local local) {
        code.visitVarInsn(ILOAD + opcodeOffset(local), local.slot());
    }

    /** Pushes a primitive's bits as a {@code long}. */
    static void pushBits(MethodVisitor code, Local local) {
        push(code, local);
        switch (local.descriptor()) {
            case "F" -> convert(code, "java/lang/Float", "floatToRawIntBits", "(F)I");
            case "D" -> convert(code, "java/lang/Double", "doubleToRawLongBits", "(D)J");
            default -> {}
        }
        if (!local.isWide()) {
            code.visitInsn(I2L);
        }
    }

    private static void popBits(MethodVisitor code, Local local) {
        fromBits(code, local.descriptor());
        code.visitVarInsn(ISTORE + opcodeOffset(local), local.slot());
    }

    /** Turns the {@code long} on the stack into the primitive that has its bits. */
    static void fromBits(MethodVisitor code, String descriptor) {
        if (Type.getType(descriptor).getSize() == 1) {
            code.visitInsn(L2I);
        }
        switch (descriptor) {
            case "F" -> convert(code, "java/lang/Float", "intBitsToFloat", "(I)F");
            case "D" -> convert(code, "java/lang/Double", "longBitsToDouble", "(J)D");
            default -> {}
        }
    }

    private static void convert(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
    }
}
