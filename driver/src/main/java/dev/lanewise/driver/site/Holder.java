package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes the class that a rewritten class calls. For loop number 0 it has:
 *
 * <pre>{@code
 * static long site0(int[] a, int i) {
 *     if (heat0 < HOT) { heat0 += ENTRY + length(a); return idle0(a, i); }
 *     try { return invokedynamic(a, i); } catch (Throwable e) { return idle0(a, i); }
 * }
 * static long idle0(int[] a, int i) { return i; }
 * }</pre>
 *
 * A cold loop thus costs a counter, and only a hot one is linked. The handler is for a link that
 * runs out of stack or memory; what is linked never throws.
 *
 * <p>The holder names only classes of {@code java.base}, so it works in every loader and module.
 * Its class data must be a {@code BiFunction<Lookup, Integer, CallSite>} that links a site, given
 * the holder's lookup and the site's number. For the number's complement, it links the question
 * whether that site is live.
 */
public final class Holder {
    /** A loop is hot once it has run about this many iterations. */
    private static final long HOT = 1 << 20;

    /** What an entry adds to the lengths of its arrays: a short loop is hot before C2 sees it. */
    private static final long ENTRY = HOT / 4096;

    /** An entry whose arrays lie behind fields or in rows may be long for all that is known. */
    private static final long BLIND_ENTRY = HOT / 8;

    private static final String LINKER = "java/util/function/BiFunction";
    private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";
    private static final String BOOTSTRAP =
            "("
                    + LOOKUP
                    + "Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/Integer;)"
                    + "Ljava/lang/Object;";
    private static final String LENGTH = "(Ljava/lang/Object;)I";

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    private final Set<String> counters = new HashSet<>();
    private final String name;

    private Holder(String name) {
        this.name = name;
    }

    /**
     * The class file, with a site for each loop that has a call.
     *
     * @param name the holder's internal name
     * @param eager whether a site is linked at its first call
     */
    public static byte[] write(String name, List<FoundLoop> loops, boolean eager) {
        Holder holder = new Holder(name);
        holder.writer.visit(V11, ACC_FINAL | ACC_SYNTHETIC, name, null, "java/lang/Object", null);
        holder.writeBootstrap();
        holder.writeLength();
        for (int site = 0; site < loops.size(); site++) {
            if (loops.get(site).call() instanceof Outcome.Done<LoopInterface>(var locals)) {
                Signature signature = new Signature(locals).inCallee();
                holder.writeSite(site, loops.get(site).nest(), signature, eager);
                holder.writeIdle(site, signature);
                if (loops.get(site).isReentered()) {
                    holder.writeIsLive(site);
                }
            }
        }
        return holder.writer.toByteArray();
    }

    /** The target for a site that leaves its loop alone. The JIT compiler reduces it to nothing. */
    public static MethodHandle idle(Lookup holder, int site, LoopInterface locals) {
        String descriptor = new Signature(locals).descriptor();
        try {
            return holder.findStatic(
                    holder.lookupClass(),
                    idleName(site),
                    MethodType.fromMethodDescriptorString(descriptor, null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(holder + " has no site " + site, e);
        }
    }

    /** Makes a reentered loop start to ask whether its site is live. */
    public static void wake(Lookup holder, int site) {
        try {
            holder.findStaticVarHandle(holder.lookupClass(), liveName(site), boolean.class)
                    .set(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(holder + " has no site " + site, e);
        }
    }

    public static String liveName(int site) {
        return "live".concat(Integer.toString(site));
    }

    public static String siteName(int site) {
        return "site".concat(Integer.toString(site));
    }

    private static String idleName(int site) {
        return "idle".concat(Integer.toString(site));
    }

    private void writeSite(int site, int nest, Signature signature, boolean eager) {
        MethodVisitor code = begin(siteName(site), signature.descriptor());
        Label link = new Label();
        Label linked = new Label();
        Label failed = new Label();
        Label idle = new Label();
        code.visitTryCatchBlock(link, linked, failed, null);
        if (!eager) {
            warmUp(code, nest, signature, link);
            code.visitJumpInsn(GOTO, idle);
            code.visitFrame(F_SAME, 0, null, 0, null);
        }
        code.visitLabel(link);
        signature.pushInputs(code);

        code.visitInvokeDynamicInsn("advance", signature.descriptor(), bootstrap(), site);
        code.visitLabel(linked);
        code.visitInsn(signature.result().getOpcode(IRETURN));

        code.visitLabel(failed);
        code.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        code.visitInsn(POP);
        code.visitLabel(idle);
        code.visitFrame(F_SAME, 0, null, 0, null);
        signature.pushInputs(code);
        code.visitMethodInsn(INVOKESTATIC, name, idleName(site), signature.descriptor(), false);
        end(code, signature.result().getOpcode(IRETURN));
    }

    /**
     * The loops of a nest share a counter, so the outer one gets hot though it is rarely entered.
     * Threads race for the counter, which can only delay the link.
     */
    private void warmUp(MethodVisitor code, int nest, Signature signature, Label hot) {
        String heat = "heat".concat(Integer.toString(nest));
        if (counters.add(heat)) {
            writer.visitField(ACC_STATIC | ACC_PRIVATE, heat, "J", null, null);
        }
        code.visitFieldInsn(GETSTATIC, name, heat, "J");
        code.visitLdcInsn(HOT);
        code.visitInsn(LCMP);
        code.visitJumpInsn(IFGE, hot);
        code.visitFieldInsn(GETSTATIC, name, heat, "J");
        long entry = BLIND_ENTRY;
        for (Local input : signature.locals().inputs()) {
            boolean isPrimitiveArray = input.descriptor().length() == 2;
            if (isPrimitiveArray) {
                Signature.push(code, input);
                code.visitMethodInsn(INVOKESTATIC, name, "length", LENGTH, false);
                code.visitInsn(I2L);
                code.visitInsn(LADD);
                entry = ENTRY;
            }
        }
        code.visitLdcInsn(entry);
        code.visitInsn(LADD);
        code.visitFieldInsn(PUTSTATIC, name, heat, "J");
    }

    /** {@code hasBeenLive && invokedynamic()}, which folds to false once the site is turned off. */
    private void writeIsLive(int site) {
        writer.visitField(ACC_STATIC, liveName(site), "Z", null, null);
        MethodVisitor code = begin(liveName(site), "()Z");
        Label link = new Label();
        Label failed = new Label();
        Label no = new Label();
        code.visitTryCatchBlock(link, failed, failed, null);
        code.visitFieldInsn(GETSTATIC, name, liveName(site), "Z");
        code.visitJumpInsn(IFEQ, no);
        code.visitLabel(link);
        code.visitInvokeDynamicInsn("isLive", "()Z", bootstrap(), ~site);
        code.visitInsn(IRETURN);
        code.visitLabel(failed);
        code.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        code.visitInsn(POP);
        code.visitLabel(no);
        code.visitFrame(F_SAME, 0, null, 0, null);
        code.visitInsn(ICONST_0);
        end(code, IRETURN);
    }

    private Handle bootstrap() {
        return new Handle(H_INVOKESTATIC, name, "link", BOOTSTRAP, false);
    }

    private void writeIdle(int site, Signature signature) {
        MethodVisitor code = begin(idleName(site), signature.descriptor());
        signature.pushUnchanged(code);
        end(code, signature.result().getOpcode(IRETURN));
    }

    /** {@code array == null ? 0 : Array.getLength(array)} */
    private void writeLength() {
        MethodVisitor code = begin("length", LENGTH);
        Label absent = new Label();
        code.visitVarInsn(ALOAD, 0);
        code.visitJumpInsn(IFNULL, absent);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/reflect/Array", "getLength", LENGTH, false);
        code.visitInsn(IRETURN);
        code.visitLabel(absent);
        code.visitFrame(F_SAME, 0, null, 0, null);
        code.visitInsn(ICONST_0);
        end(code, IRETURN);
    }

    /** {@code MethodHandles.classData(lookup, "_", BiFunction.class).apply(lookup, site)} */
    private void writeBootstrap() {
        MethodVisitor code = begin("link", BOOTSTRAP);
        // A write-back may not throw, so the loader must already know the classes that it calls.
        for (Class<?> needed : List.of(Float.class, Double.class, ObjLongConsumer.class)) {
            code.visitLdcInsn(Type.getType(needed));
            code.visitInsn(POP);
        }
        code.visitVarInsn(ALOAD, 0);
        code.visitLdcInsn("_");
        code.visitLdcInsn(Type.getObjectType(LINKER));
        code.visitMethodInsn(
                INVOKESTATIC,
                "java/lang/invoke/MethodHandles",
                "classData",
                "(" + LOOKUP + "Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;",
                false);
        code.visitVarInsn(ALOAD, 0);
        code.visitVarInsn(ALOAD, 3);
        code.visitMethodInsn(
                INVOKEINTERFACE,
                LINKER,
                "apply",
                "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                true);
        end(code, ARETURN);
    }

    private MethodVisitor begin(String method, String descriptor) {
        return writer.visitMethod(ACC_STATIC | ACC_SYNTHETIC, method, descriptor, null, null);
    }

    private static void end(MethodVisitor code, int returnOpcode) {
        code.visitInsn(returnOpcode);
        code.visitMaxs(0, 0);
    }
}
