package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles.Lookup;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A loader whose only class hands out its own lookup. */
public final class LookupLoader extends ClassLoader {
    private static final String LOOKUP = "()Ljava/lang/invoke/MethodHandles$Lookup;";

    private LookupLoader() {
        super("lanewise", null);
    }

    /** A lookup with full privileges in a new module, which holds no other code. */
    public static Lookup lookupInNewModule() throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V11, ACC_PUBLIC, "Privileged", null, "java/lang/Object", null);
        MethodVisitor code =
                writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "lookup", LOOKUP, null, null);
        code.visitMethodInsn(
                INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", LOOKUP, false);
        code.visitInsn(ARETURN);
        code.visitMaxs(1, 0);
        byte[] bytes = writer.toByteArray();
        Class<?> privileged = new LookupLoader().defineClass(null, bytes, 0, bytes.length);
        return (Lookup) privileged.getMethod("lookup").invoke(null);
    }
}
