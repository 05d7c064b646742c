package dev.lanewise.prelink;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One class that stands for many lambdas of an interface:
 *
 * <pre>{@code
 * final class Lambdas$3 implements Function {
 *     final int number;
 *     Object captured0;
 *
 *     public Object apply(Object x) {
 *         switch (number) {
 *             case 0: return Planner.call$21(x);
 *             default: return Variant.call$14(captured0, x);
 *         }
 *     }
 * }
 * }</pre>
 */
final class LambdaClass {
    private static final Method CONSTRUCTOR = Method.getMethod("void <init>(int)");

    private record Lambda(MethodInsnNode body, int captures) {}

    private final Type type;
    private final Type implemented;
    private final Method method;
    private final List<Lambda> lambdas = new ArrayList<>();

    LambdaClass(Type type, Type implemented, Method method) {
        this.type = type;
        this.implemented = implemented;
        this.method = method;
    }

    Type type() {
        return type;
    }

    /** Returns the lambda's number. Its body takes the captured values and then the arguments. */
    int add(MethodInsnNode body, int captures) {
        lambdas.add(new Lambda(body, captures));
        return lambdas.size() - 1;
    }

    /** Pushes a new lambda that captures the arguments of the method being written. */
    void instantiate(Code code, int number) {
        code.newInstance(type);
        code.dup();
        code.push(number);
        code.invokeConstructor(type, CONSTRUCTOR);
        Type[] captured = code.getArgumentTypes();
        for (int i = 0; i < captured.length; i++) {
            code.dup();
            code.loadArg(i);
            code.convert(captured[i], Code.OBJECT);
            code.putField(type, field(i), Code.OBJECT);
        }
        if (captured.length > 0) {
            // As after final fields: a thread that sees the lambda sees what it captured.
            code.invokeStatic(
                    Type.getType(VarHandle.class), Method.getMethod("void storeStoreFence()"));
        }
    }

    byte[] write() {
        ClassNode node = new ClassNode();
        node.visit(
                Opcodes.V17,
                ACC_FINAL | ACC_SYNTHETIC,
                type.getInternalName(),
                null,
                Code.OBJECT.getInternalName(),
                new String[] {implemented.getInternalName()});
        node.visitField(ACC_FINAL, "number", "I", null, null);
        int fields = lambdas.stream().mapToInt(Lambda::captures).max().orElseThrow();
        for (int i = 0; i < fields; i++) {
            node.visitField(0, field(i), Code.OBJECT.getDescriptor(), null, null);
        }
        Code.write(node, 0, "<init>", CONSTRUCTOR.getDescriptor(), this::writeConstructor);
        Code.write(node, ACC_PUBLIC, method.getName(), method.getDescriptor(), this::writeDispatch);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return writer.toByteArray();
    }

    private void writeConstructor(Code code) {
        code.loadThis();
        code.invokeConstructor(Code.OBJECT, Method.getMethod("void <init>()"));
        code.loadThis();
        code.loadArg(0);
        code.putField(type, "number", Type.INT_TYPE);
    }

    private void writeDispatch(Code code) {
        int last = lambdas.size() - 1;
        Label[] cases = Stream.generate(Label::new).limit(lambdas.size()).toArray(Label[]::new);
        code.loadThis();
        code.getField(type, "number", Type.INT_TYPE);
        code.visitTableSwitchInsn(0, last, cases[last], cases);
        for (int number = 0; number <= last; number++) {
            code.land(cases[number]);
            for (int i = 0; i < lambdas.get(number).captures; i++) {
                code.loadThis();
                code.getField(type, field(i), Code.OBJECT);
            }
            code.loadArgs();
            lambdas.get(number).body.accept(code);
            if (number < last) {
                code.returnValue();
            }
        }
    }

    private static String field(int capture) {
        return "captured" + capture;
    }
}
