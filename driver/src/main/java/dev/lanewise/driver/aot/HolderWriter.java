package dev.lanewise.driver.aot;

import static dev.lanewise.runtime.aot.Protocol.COLD;
import static dev.lanewise.runtime.aot.Protocol.LIVE;
import static dev.lanewise.runtime.aot.Protocol.OFF;
import static dev.lanewise.runtime.aot.Protocol.WAITING;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.BOOLEAN_TYPE;
import static org.objectweb.asm.Type.INT_TYPE;
import static org.objectweb.asm.Type.LONG_TYPE;
import static org.objectweb.asm.commons.GeneratorAdapter.EQ;
import static org.objectweb.asm.commons.GeneratorAdapter.GE;
import static org.objectweb.asm.commons.GeneratorAdapter.LE;
import static org.objectweb.asm.commons.GeneratorAdapter.NE;

import dev.lanewise.driver.site.Heat;
import dev.lanewise.driver.site.HolderCalls;
import dev.lanewise.driver.site.Signature;
import dev.lanewise.runtime.aot.Protocol;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Writes the classes that a rewritten class calls. For loop number 0 its <em>holder</em> has:
 *
 * <pre>{@code
 * static long site0(int[] a, int i) {
 *     try {
 *         if (state0 == OFF || state0 == WAITING) return i;
 *         if ((state0 == LIVE || warm0(a)) && Stub0.SWITCH.getTarget() == Stub0.TARGET) {
 *             return (long) Stub0.TARGET.invokeExact(a, i);
 *         }
 *     } catch (Throwable e) {}
 *     return i;
 * }
 * static boolean warm0(int[] a) {
 *     if (!isHot(heat0 += ENTRY + length(a))) return false;
 *     state0 = WAITING;
 *     if (!Entry.request(Holder.class, 0)) state0 = OFF;
 *     return state0 == LIVE;
 * }
 * }</pre>
 *
 * The holder has no initializer that could overflow a stack. It runs on any JDK that its class
 * does, since nothing resolves the handle before the site is live. The <em>stub</em> only keeps
 * that handle as a constant, with a switch that C2 folds. C2 inlines no ordinary call that its
 * profile shows to be rare, and one call left in an outer loop can cost a fifth of its speed; so
 * only a cold site makes one.
 */
final class HolderWriter {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type HANDLE = Type.getType(MethodHandle.class);
    private static final Type CALL_SITE = Type.getType(MutableCallSite.class);
    private static final String TARGET = "TARGET";
    private static final Method GET_TARGET = new Method("getTarget", HANDLE, new Type[0]);
    private static final Method IS_HOT = Method.getMethod("boolean isHot(long)");
    private static final Method LENGTH = Method.getMethod("int length(Object)");
    private static final Method EQUALS = Method.getMethod("boolean equals(Object)");
    private static final String THRESHOLD = "threshold";

    private final Type holder;
    private final Type entry;
    private final int version;
    private final ClassWriter writer;
    private final Set<String> counters = new HashSet<>();

    private HolderWriter(JarClass owner, Names names) {
        holder = Type.getObjectType(names.holderOf(owner.name()));
        entry = Type.getObjectType(RuntimeClasses.entryName(names));
        version = versionFor(owner.majorVersion());
        writer = beginClass(holder);
    }

    /** The version of the classes that are added for one of the given major version. */
    static int versionFor(int major) {
        return major < V1_2 ? V1_1 : Math.min(major, V1_8);
    }

    static boolean hasFrames(int version) {
        return (char) version >= V1_6;
    }

    /** The holder and its stubs, by their internal names. */
    static Map<String, byte[]> write(RewrittenClass type, boolean hasFlag, Names names) {
        return new HolderWriter(type.original(), names).write(type.sites(), hasFlag);
    }

    private Map<String, byte[]> write(List<RewrittenClass.Site> sites, boolean hasFlag) {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        if (hasFlag) {
            addField(0, Initializers.FLAG, BOOLEAN_TYPE);
        }
        if (!sites.isEmpty()) {
            addField(ACC_VOLATILE, Protocol.HAND_OVER, OBJECT);
            writeIsHot();
            writeLength();
        }
        for (RewrittenClass.Site site : sites) {
            Signature signature = new Signature(site.call().call().orElseThrow()).inCallee();
            Type stub =
                    Type.getObjectType(Protocol.stubOf(holder.getInternalName(), site.number()));
            addField(ACC_PRIVATE, Protocol.stateOf(site.number()), INT_TYPE);
            writeSite(site, signature, stub);
            if (site.call().isReentered()) {
                GeneratorAdapter code =
                        begin(writer, new Method(HolderCalls.liveName(site.number()), "()Z"));
                returnIsLive(code, site.number());
                code.endMethod();
            }
            classes.put(stub.getInternalName(), writeStub(stub));
        }
        classes.put(holder.getInternalName(), writer.toByteArray());
        return classes;
    }

    private void writeSite(RewrittenClass.Site site, Signature signature, Type stub) {
        Method method = new Method(HolderCalls.siteName(site.number()), signature.descriptor());
        Type[] inputs = method.getArgumentTypes();
        Method warm =
                new Method(
                        "warm" + site.number(),
                        BOOLEAN_TYPE,
                        Stream.of(inputs).filter(HolderWriter::isCounted).toArray(Type[]::new));
        GeneratorAdapter code = begin(writer, method);
        Label call = new Label();
        Label idle = new Label();
        Label start = code.mark();
        jumpIfState(code, site.number(), OFF, idle);
        jumpIfState(code, site.number(), LIVE, call);
        Label cold = new Label();
        jumpIfState(code, site.number(), COLD, cold);
        // A volatile read, so that a loop around the call sees the state change.
        code.getStatic(holder, Protocol.HAND_OVER, OBJECT);
        code.pop();
        code.goTo(idle);
        code.mark(cold);
        for (int i = 0; i < inputs.length; i++) {
            if (isCounted(inputs[i])) {
                code.loadArg(i);
            }
        }
        code.invokeStatic(holder, warm);
        code.ifZCmp(EQ, idle);
        code.mark(call);
        code.getStatic(stub, Protocol.SWITCH, CALL_SITE);
        code.invokeVirtual(CALL_SITE, GET_TARGET);
        code.getStatic(stub, TARGET, HANDLE);
        code.ifCmp(HANDLE, NE, idle);
        code.getStatic(stub, TARGET, HANDLE);
        code.loadArgs();
        code.invokeVirtual(HANDLE, new Method("invokeExact", signature.descriptor()));
        code.returnValue();
        code.catchException(start, code.mark(), null);
        code.pop();
        code.mark(idle);
        signature.pushUnchanged(code);
        code.returnValue();
        code.endMethod();
        writeWarm(warm, site.number(), "heat" + site.call().nest());
    }

    private static boolean isCounted(Type input) {
        return input.getSort() == Type.ARRAY && input.getDescriptor().length() == 2;
    }

    /** The loops of a nest share a counter. Threads race for it, which can only delay the link. */
    private void writeWarm(Method warm, int site, String heat) {
        if (counters.add(heat)) {
            addField(ACC_PRIVATE, heat, LONG_TYPE);
        }
        GeneratorAdapter code = begin(writer, warm);
        Label asked = new Label();
        Label hot = new Label();
        code.getStatic(holder, heat, LONG_TYPE);
        int arrays = warm.getArgumentTypes().length;
        code.push(arrays == 0 ? Heat.BLIND_ENTRY : Heat.ENTRY);
        code.visitInsn(LADD);
        for (int i = 0; i < arrays; i++) {
            code.loadArg(i);
            code.invokeStatic(holder, LENGTH);
            code.visitInsn(I2L);
            code.visitInsn(LADD);
        }
        code.dup2();
        code.putStatic(holder, heat, LONG_TYPE);
        code.invokeStatic(holder, IS_HOT);
        code.ifZCmp(NE, hot);
        code.push(false);
        code.returnValue();
        code.mark(hot);
        request(code, site, asked);
        code.mark(asked);
        returnIsLive(code, site);
        code.endMethod();
    }

    /** A request that runs out of stack or memory is made again, and any other failure is final. */
    private void request(GeneratorAdapter code, int site, Label asked) {
        Label refused = new Label();
        setState(code, site, WAITING);
        Label start = code.mark();
        // Old class files have no class literals.
        code.push(holder.getClassName());
        code.invokeStatic(Type.getType(Class.class), Method.getMethod("Class forName(String)"));
        code.push(site);
        code.invokeStatic(entry, Method.getMethod("boolean request(Class, int)"));
        Label end = code.mark();
        code.ifZCmp(EQ, refused);
        code.goTo(asked);
        code.catchException(start, end, Type.getType(VirtualMachineError.class));
        code.pop();
        setState(code, site, COLD);
        code.goTo(asked);
        code.catchException(start, end, null);
        code.pop();
        code.mark(refused);
        setState(code, site, OFF);
    }

    /**
     * The first entry of any loop sets the threshold. Where the answer is sure to be no, loops ask
     * at once too: the JIT compiler then never sees them count, and keeps only the test of the
     * state.
     */
    private void writeIsHot() {
        addField(ACC_PRIVATE, THRESHOLD, INT_TYPE);
        GeneratorAdapter code = begin(writer, IS_HOT);
        Label known = new Label();
        code.getStatic(holder, THRESHOLD, INT_TYPE);
        code.ifZCmp(NE, known);
        set(code, THRESHOLD, (int) Heat.HOT);
        Label atOnce = new Label();
        for (String mode : List.of(Protocol.EAGER, Protocol.NEVER)) {
            compareWithProperty(code, mode, Protocol.LINK, EQUALS);
            code.ifZCmp(NE, atOnce);
        }
        compareWithProperty(code, Protocol.SYSTEM, "os.name", EQUALS);
        code.ifZCmp(EQ, atOnce);
        compareWithProperty(
                code,
                Integer.toString(Protocol.CLASS_VERSION),
                "java.class.version",
                Method.getMethod("int compareTo(String)"));
        code.ifZCmp(LE, known);
        code.mark(atOnce);
        set(code, THRESHOLD, 1);
        code.mark(known);
        code.loadArg(0);
        code.getStatic(holder, THRESHOLD, INT_TYPE);
        code.visitInsn(I2L);
        returnWhether(code, LONG_TYPE, GE);
        code.endMethod();
    }

    private static void compareWithProperty(
            GeneratorAdapter code, String text, String property, Method comparison) {
        code.push(text);
        code.push(property);
        code.invokeStatic(
                Type.getType(System.class), Method.getMethod("String getProperty(String)"));
        code.invokeVirtual(Type.getType(String.class), comparison);
    }

    private void writeLength() {
        GeneratorAdapter code = begin(writer, LENGTH);
        Label present = new Label();
        code.loadArg(0);
        code.ifNonNull(present);
        code.push(0);
        code.returnValue();
        code.mark(present);
        code.loadArg(0);
        code.invokeStatic(Type.getType(Array.class), Method.getMethod("int getLength(Object)"));
        code.returnValue();
        code.endMethod();
    }

    private byte[] writeStub(Type stub) {
        ClassWriter file = beginClass(stub);
        int access = ACC_STATIC | ACC_FINAL;
        file.visitField(access, Protocol.SWITCH, CALL_SITE.getDescriptor(), null, null);
        file.visitField(access, TARGET, HANDLE.getDescriptor(), null, null);
        GeneratorAdapter code = begin(file, new Method(JarClass.INITIALIZER, "()V"));
        code.getStatic(holder, Protocol.HAND_OVER, OBJECT);
        code.checkCast(CALL_SITE);
        code.dup();
        code.putStatic(stub, Protocol.SWITCH, CALL_SITE);
        // A tool that initializes every class finds no switch.
        Label unlinked = new Label();
        code.ifNull(unlinked);
        code.getStatic(stub, Protocol.SWITCH, CALL_SITE);
        code.invokeVirtual(CALL_SITE, GET_TARGET);
        code.putStatic(stub, TARGET, HANDLE);
        code.mark(unlinked);
        code.returnValue();
        code.endMethod();
        return file.toByteArray();
    }

    private void returnIsLive(GeneratorAdapter code, int site) {
        code.getStatic(holder, Protocol.stateOf(site), INT_TYPE);
        code.push(LIVE);
        returnWhether(code, INT_TYPE, EQ);
    }

    private static void returnWhether(GeneratorAdapter code, Type operands, int relation) {
        Label holds = new Label();
        code.ifCmp(operands, relation, holds);
        code.push(false);
        code.returnValue();
        code.mark(holds);
        code.push(true);
        code.returnValue();
    }

    private void jumpIfState(GeneratorAdapter code, int site, int state, Label to) {
        code.getStatic(holder, Protocol.stateOf(site), INT_TYPE);
        code.push(state);
        code.ifICmp(EQ, to);
    }

    private void setState(GeneratorAdapter code, int site, int state) {
        set(code, Protocol.stateOf(site), state);
    }

    private void set(GeneratorAdapter code, String field, int value) {
        code.push(value);
        code.putStatic(holder, field, INT_TYPE);
    }

    private void addField(int access, String name, Type type) {
        writer.visitField(access | ACC_STATIC, name, type.getDescriptor(), null, null);
    }

    /** No two paths meet with different references, so computing frames loads no class. */
    private ClassWriter beginClass(Type type) {
        ClassWriter file =
                new ClassWriter(
                        hasFrames(version) ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
        int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
        file.visit(version, access, type.getInternalName(), null, OBJECT.getInternalName(), null);
        return file;
    }

    private static GeneratorAdapter begin(ClassWriter file, Method method) {
        return new GeneratorAdapter(ACC_STATIC, method, null, null, file);
    }
}
