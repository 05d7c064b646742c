package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V11;

import dev.lanewise.core.bytecode.Source;
import dev.lanewise.runtime.site.SiteServices;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes a class that assigns one primitive field, given its holder and the value's bits.
 *
 * <p>Nothing may throw between a kernel's return and the write-back. A method handle could, since
 * it links and respecializes itself in Java code, with more stack than the kernel's call took. This
 * class needs one frame, and resolves the classes that it names when it is made.
 */
public final class FieldSetter {
    private static final String OBJECT = "java/lang/Object";

    private FieldSetter() {}

    /** The lookup has full access to the class that declares the field. */
    public static ObjLongConsumer<Object> define(Lookup declarer, Source.Field field)
            throws ReflectiveOperationException {
        return SiteServices.defineSetter(declarer, write(field));
    }

    /** The class file, for {@link SiteServices#defineSetter}. */
    public static byte[] write(Source.Field field) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String[] interfaces = {Type.getInternalName(ObjLongConsumer.class)};
        writer.visit(V11, ACC_FINAL, field.owner() + "$$Setter", null, OBJECT, interfaces);
        writeConstructor(writer, field);
        writeAccept(writer, field);
        return writer.toByteArray();
    }

    private static void writeConstructor(ClassWriter writer, Source.Field field) {
        MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        for (String named : List.of(field.owner(), "java/lang/Float", "java/lang/Double")) {
            code.visitLdcInsn(Type.getObjectType(named));
        }
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    private static void writeAccept(ClassWriter writer, Source.Field field) {
        MethodVisitor code =
                writer.visitMethod(ACC_PUBLIC, "accept", "(Ljava/lang/Object;J)V", null, null);
        boolean isStatic = field instanceof Source.StaticField;
        if (!isStatic) {
            code.visitVarInsn(ALOAD, 1);
            code.visitTypeInsn(CHECKCAST, field.owner());
        }
        code.visitVarInsn(LLOAD, 2);
        Signature.fromBits(code, field.descriptor());
        code.visitFieldInsn(
                isStatic ? PUTSTATIC : PUTFIELD, field.owner(), field.name(), field.descriptor());
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }
}
