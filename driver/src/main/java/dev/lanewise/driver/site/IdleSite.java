package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.V11;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Makes the handle that leaves a loop's state as it is. */
public final class IdleSite {
    private static final String ENTRY = "idle";

    private IdleSite() {}

    public static MethodHandle define(Signature signature) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String name = Type.getInternalName(IdleSite.class) + "$Code";
        writer.visit(V11, ACC_FINAL, name, null, "java/lang/Object", null);
        MethodVisitor code =
                writer.visitMethod(ACC_STATIC, ENTRY, signature.descriptor(), null, null);
        signature.inCallee().pushUnchanged(code);
        code.visitInsn(signature.result().getOpcode(IRETURN));
        code.visitMaxs(0, 0);
        try {
            Lookup idle = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true);
            return idle.findStatic(idle.lookupClass(), ENTRY, signature.type());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define an idle site", e);
        }
    }
}
