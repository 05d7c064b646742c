package dev.lanewise.prelink;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Links a record's {@code equals} and {@code hashCode}. Its {@code toString} serves only bugs. */
final class RecordMethods {
    private static final Type OBJECTS = Type.getType(Objects.class);

    private final Type record;
    private final List<Handle> fields;

    private RecordMethods(InvokeDynamicInsnNode site) {
        record = (Type) site.bsmArgs[0];
        fields = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
    }

    static AbstractInsnNode link(Host host, InvokeDynamicInsnNode site) {
        RecordMethods methods = new RecordMethods(site);
        return switch (site.name) {
            case "equals" -> host.addMethod(site.name, site.desc, methods::writeEquals);
            case "hashCode" -> host.addMethod(site.name, site.desc, methods::writeHashCode);
            default -> site;
        };
    }

    private void writeEquals(Code code) {
        Label different = new Label();
        Label same = new Label();
        code.loadArgs();
        code.ifCmp(Code.OBJECT, Code.EQ, same);
        code.loadArg(1);
        code.instanceOf(record);
        code.ifZCmp(Code.EQ, different);
        for (Handle field : fields) {
            Type type = load(code, 0, field);
            load(code, 1, field);
            if (Code.isPrimitive(type)) {
                code.invokeStatic(wrapper(type), method(Type.INT_TYPE, "compare", type, type));
                code.ifZCmp(Code.NE, different);
            } else {
                code.invokeStatic(OBJECTS, method(Type.BOOLEAN_TYPE, "equals", type, type));
                code.ifZCmp(Code.EQ, different);
            }
        }
        code.land(same);
        code.push(true);
        code.returnValue();
        code.land(different);
        code.push(false);
    }

    private void writeHashCode(Code code) {
        code.push(0);
        for (Handle field : fields) {
            code.push(31);
            code.visitInsn(Opcodes.IMUL);
            Type type = load(code, 0, field);
            code.invokeStatic(wrapper(type), method(Type.INT_TYPE, "hashCode", type));
            code.visitInsn(Opcodes.IADD);
        }
    }

    /** Pushes a field of an argument, and returns the type as which it is compared and hashed. */
    private Type load(Code code, int argument, Handle field) {
        Type type = Type.getType(field.getDesc());
        code.loadArg(argument);
        code.checkCast(record);
        code.getField(record, field.getName(), type);
        return Code.isPrimitive(type) ? type : Code.OBJECT;
    }

    /** The class whose static methods compare and hash values of a type. */
    private static Type wrapper(Type type) {
        return Type.getType(
                switch (type.getSort()) {
                    case Type.BOOLEAN -> Boolean.class;
                    case Type.CHAR -> Character.class;
                    case Type.BYTE -> Byte.class;
                    case Type.SHORT -> Short.class;
                    case Type.INT -> Integer.class;
                    case Type.LONG -> Long.class;
                    case Type.FLOAT -> Float.class;
                    case Type.DOUBLE -> Double.class;
                    default -> Objects.class;
                });
    }

    private static Method method(Type result, String name, Type... parameters) {
        return new Method(name, result, parameters);
    }
}
