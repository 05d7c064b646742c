package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.runtime.site.SiteServices.Service;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * The hidden class of one live site, as it is being written. It reaches everything outside {@code
 * java.base} through static final fields, which it fills from its class data and which the JIT
 * compiler folds.
 */
final class SiteClass {
    private static final Type HANDLE = Type.getType(MethodHandle.class);
    private static final Type HANDLES = Type.getType(MethodHandles.class);

    /** Each local has one type, so computing frames loads no class. */
    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);

    private final Type self;
    private final List<Reference> references = new ArrayList<>();

    /** The types of the constants in use, by their place in the class data. */
    private final SortedMap<Integer, Type> constants = new TreeMap<>();

    /** The name has slashes. */
    SiteClass(String name) {
        self = Type.getObjectType(name);
        writer.visit(V11, ACC_FINAL, name, null, "java/lang/Object", null);
    }

    GeneratorAdapter begin(Method method) {
        return new GeneratorAdapter(ACC_STATIC, method, null, null, writer);
    }

    /** Calls a method of this class. */
    void invoke(GeneratorAdapter code, Method method) {
        code.invokeStatic(self, method);
    }

    /** Calls a service on the arguments that the given code pushes. */
    void invoke(GeneratorAdapter code, Service service, String descriptor, Runnable arguments) {
        pushConstant(code, service.place(), HANDLE);
        invokeExact(code, descriptor, arguments);
    }

    void invoke(GeneratorAdapter code, Reference.Getter getter, Runnable holder) {
        push(code, getter);
        invokeExact(code, getter.type().toMethodDescriptorString(), holder);
    }

    private static void invokeExact(GeneratorAdapter code, String descriptor, Runnable arguments) {
        arguments.run();
        code.invokeVirtual(HANDLE, new Method("invokeExact", descriptor));
    }

    void push(GeneratorAdapter code, Reference reference) {
        Type type =
                switch (reference) {
                    case Reference.Getter _ -> HANDLE;
                    case Reference.Setter _ -> Type.getType(ObjLongConsumer.class);
                    case Reference.Named _ -> Type.getType(Class.class);
                };
        pushConstant(code, Service.values().length + references.size(), type);
        references.add(reference);
    }

    private void pushConstant(GeneratorAdapter code, int index, Type type) {
        constants.put(index, type);
        code.getStatic(self, fieldName(index), type);
    }

    /** What follows the services in the class data. */
    List<Reference> references() {
        return List.copyOf(references);
    }

    /** Adds the initializer, and returns the class file. */
    byte[] finish() {
        GeneratorAdapter code = begin(new Method("<clinit>", "()V"));
        constants.forEach((index, type) -> initialize(code, index, type));
        code.returnValue();
        code.endMethod();
        return writer.toByteArray();
    }

    private void initialize(GeneratorAdapter code, int index, Type type) {
        writer.visitField(
                ACC_STATIC | ACC_FINAL, fieldName(index), type.getDescriptor(), null, null);
        code.invokeStatic(HANDLES, new Method("lookup", Type.getType(Lookup.class), new Type[0]));
        code.push("_");
        code.push(type);
        code.push(index);
        code.invokeStatic(
                HANDLES,
                Method.getMethod(
                        "Object classDataAt(java.lang.invoke.MethodHandles$Lookup, String,"
                                + " Class, int)"));
        code.checkCast(type);
        code.putStatic(self, fieldName(index), type);
    }

    private static String fieldName(int index) {
        return "constant" + index;
    }
}
