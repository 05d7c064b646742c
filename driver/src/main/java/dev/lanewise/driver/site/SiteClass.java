package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * The hidden class of one live site, as it is being written. It reaches everything outside {@code
 * java.base} through method handles in static final fields, which the JIT compiler inlines.
 */
final class SiteClass {
    private static final Type SELF =
            Type.getObjectType(Type.getInternalName(SiteClass.class) + "$Live");
    private static final Type HANDLE = Type.getType(MethodHandle.class);
    private static final Type HANDLES = Type.getType(MethodHandles.class);

    /** Each local has one type, so computing frames loads no class. */
    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);

    private final List<Object> constants = new ArrayList<>();
    private final List<Type> types = new ArrayList<>();

    SiteClass() {
        writer.visit(V11, ACC_FINAL, SELF.getInternalName(), null, "java/lang/Object", null);
    }

    GeneratorAdapter begin(Method method) {
        return new GeneratorAdapter(ACC_STATIC, method, null, null, writer);
    }

    /** Calls a method of this class. */
    static void invoke(GeneratorAdapter code, Method method) {
        code.invokeStatic(SELF, method);
    }

    /** Pushes an object whose type is in {@code java.base}. */
    <T> void push(GeneratorAdapter code, Class<? super T> type, T constant) {
        code.getStatic(SELF, fieldName(constants.size()), Type.getType(type));
        constants.add(constant);
        types.add(Type.getType(type));
    }

    /** Calls a handle on the arguments that the given code pushes. */
    void invoke(GeneratorAdapter code, MethodHandle handle, Runnable arguments) {
        push(code, MethodHandle.class, handle);
        arguments.run();
        String descriptor = handle.type().toMethodDescriptorString();
        code.invokeVirtual(HANDLE, new Method("invokeExact", descriptor));
    }

    /** Defines the class, which is unloaded once the result is unreachable. */
    MethodHandle define(Method entry) {
        GeneratorAdapter code = begin(new Method("<clinit>", "()V"));
        for (int i = 0; i < constants.size(); i++) {
            Type type = types.get(i);
            writer.visitField(
                    ACC_STATIC | ACC_FINAL, fieldName(i), type.getDescriptor(), null, null);
            code.invokeStatic(
                    HANDLES, new Method("lookup", Type.getType(Lookup.class), new Type[0]));
            code.push("_");
            code.push(type);
            code.push(i);
            code.invokeStatic(
                    HANDLES,
                    Method.getMethod(
                            "Object classDataAt(java.lang.invoke.MethodHandles$Lookup, String,"
                                    + " Class, int)"));
            code.checkCast(type);
            code.putStatic(SELF, fieldName(i), type);
        }
        code.returnValue();
        code.endMethod();
        try {
            Lookup site =
                    MethodHandles.lookup()
                            .defineHiddenClassWithClassData(writer.toByteArray(), constants, true);
            return site.findStatic(
                    site.lookupClass(),
                    entry.getName(),
                    MethodType.fromMethodDescriptorString(entry.getDescriptor(), null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define a site", e);
        }
    }

    private static String fieldName(int index) {
        return "constant" + index;
    }
}
