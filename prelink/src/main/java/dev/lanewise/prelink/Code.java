package dev.lanewise.prelink;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;

/** The code of a generated method. It has no locals but its parameters, so one frame serves. */
final class Code extends GeneratorAdapter {
    static final Type OBJECT = Type.getType(Object.class);

    /** Writes the instructions, and leaves the last result on the stack. */
    interface Body {
        void write(Code code);
    }

    private Code(MethodVisitor method, int access, String name, String descriptor) {
        super(Opcodes.ASM9, method, access, name, descriptor);
    }

    static void write(ClassNode owner, int access, String name, String descriptor, Body body) {
        MethodVisitor method = owner.visitMethod(access, name, descriptor, null, null);
        Code code = new Code(method, access, name, descriptor);
        body.write(code);
        code.returnValue();
        code.endMethod();
    }

    /** Places the target of a jump, at which the stack is empty. */
    void land(Label label) {
        mark(label);
        mv.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    }

    /** Casts, boxes, unboxes, widens or drops the value on the stack. */
    void convert(Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (to.getSort() == Type.VOID) {
            visitInsn(from.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
        } else if (isPrimitive(from) && isPrimitive(to)) {
            cast(from, to);
        } else if (isPrimitive(from)) {
            valueOf(from);
        } else if (!isPrimitive(to)) {
            checkCast(to);
        } else if (from.equals(Type.getType(Character.class))) {
            unbox(Type.CHAR_TYPE);
            cast(Type.CHAR_TYPE, to);
        } else {
            unbox(to);
        }
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }
}
