package dev.lanewise.prelink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Links lambdas and method references. Loading a class for each would cost nearly as much as
 * generating it, so those of one package and one interface share a {@link LambdaClass}. The host
 * gets two methods for each: one makes the object, and the other is what the object calls, since
 * only the host may call a private body.
 */
final class Lambdas {
    private record Key(String packagePrefix, Type implemented, Method method) {}

    private final Map<Key, LambdaClass> classes = new LinkedHashMap<>();

    Collection<LambdaClass> classes() {
        return classes.values();
    }

    MethodInsnNode link(Host host, InvokeDynamicInsnNode site) {
        Type erased = (Type) site.bsmArgs[0];
        Type[] captured = Type.getArgumentTypes(site.desc);
        List<Type> parameters = new ArrayList<>(Collections.nCopies(captured.length, Code.OBJECT));
        parameters.addAll(List.of(erased.getArgumentTypes()));
        String descriptor =
                Type.getMethodDescriptor(erased.getReturnType(), parameters.toArray(Type[]::new));
        MethodInsnNode body = host.addMethod("call", descriptor, code -> writeCall(code, site));
        LambdaClass shared =
                classFor(
                        new Key(
                                host.name().substring(0, host.name().lastIndexOf('/') + 1),
                                Type.getReturnType(site.desc),
                                new Method(site.name, erased.getDescriptor())));
        int number = shared.add(body, captured.length);
        return host.addMethod("capture", site.desc, code -> shared.instantiate(code, number));
    }

    private LambdaClass classFor(Key key) {
        Type type = Type.getObjectType(key.packagePrefix + "Lambdas$" + classes.size());
        return classes.computeIfAbsent(
                key, _ -> new LambdaClass(type, key.implemented, key.method));
    }

    /** Takes the captured values and the interface's arguments to the types that the body has. */
    private static void writeCall(Code code, InvokeDynamicInsnNode site) {
        Handle body = (Handle) site.bsmArgs[1];
        List<Type> actual = new ArrayList<>(List.of(Type.getArgumentTypes(site.desc)));
        actual.addAll(List.of(((Type) site.bsmArgs[2]).getArgumentTypes()));
        List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
        Type result = Type.getReturnType(body.getDesc());
        if (body.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            result = Type.getObjectType(body.getOwner());
            code.newInstance(result);
            code.dup();
        } else if (body.getTag() != Opcodes.H_INVOKESTATIC) {
            wanted.addFirst(Type.getObjectType(body.getOwner()));
        }
        for (int i = 0; i < wanted.size(); i++) {
            code.loadArg(i);
            code.convert(code.getArgumentTypes()[i], actual.get(i));
            code.convert(actual.get(i), wanted.get(i));
        }
        code.visitMethodInsn(
                opcodeOf(body),
                body.getOwner(),
                body.getName(),
                body.getDesc(),
                body.isInterface());
        code.convert(result, code.getReturnType());
    }

    private static int opcodeOf(Handle body) {
        return switch (body.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
            case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
            default -> Opcodes.INVOKESPECIAL;
        };
    }
}
