package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.bytecode.Argument;
import dev.lanewise.core.bytecode.Fact;
import dev.lanewise.core.bytecode.Guard;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.core.ir.Function;
import dev.lanewise.runtime.site.Backoff;
import dev.lanewise.runtime.site.SiteServices;
import dev.lanewise.runtime.site.SiteServices.Service;
import dev.lanewise.transforms.Kernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Writes the code that stands between a loop and its kernel:
 *
 * <pre>{@code
 * result = unchanged;
 * try {
 *     if (!backoff.admits()) return result;
 *     fetch each source and check its guards, or else skip the loop;
 *     while (gate(arguments)) {
 *         state = kernel(arguments);
 *         result = the locals of state;
 *         write back each field of state that has changed;
 *         poll();
 *         if (the kernel ran less than a chunk) break;
 *     }
 *     backoff.record(how far the loop has come);
 * } catch (VirtualMachineError e) {
 * } catch (Throwable e) { failed(e); }
 * return result;
 * }</pre>
 *
 * The result always describes the iterations that have run, so running out of stack or memory at
 * any point just hands the rest to Java.
 */
public final class LiveSite {
    /**
     * What a site tells its owner.
     *
     * @param advanced takes nothing, and follows each call that advanced the loop; null if unwanted
     * @param failed takes a {@code Throwable} that shows a bug
     * @param backoff null if the site is to try every entry
     */
    public record Listener(
            @Nullable MethodHandle advanced, MethodHandle failed, @Nullable Backoff backoff) {}

    /**
     * The parts that a site may have.
     *
     * @param counts whether it reports each call that advanced the loop
     * @param conditions static {@code boolean} fields that must all be true, in the order in which
     *     it is safe to read them
     */
    public record Parts(
            boolean counts,
            boolean backsOff,
            boolean hasUtf16,
            List<Source.StaticField> conditions) {}

    /** A site's class, for {@link SiteServices#define}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Written(byte[] classFile, MethodType entry, List<Reference> references) {}

    private static final Type OBJECTS = Type.getType(Object[].class);

    private final SiteClass siteClass;
    private final JavaLoop loop;
    private final Signature signature;
    private final Method entry;
    private final GeneratorAdapter code;
    private final Label done = new Label();
    private final int result;
    private final Parts parts;

    /** The local that holds each source, but for variables and constants. */
    private final Map<Source, Integer> fetched = new LinkedHashMap<>();

    private LiveSite(String name, JavaLoop loop, Parts parts) {
        siteClass = new SiteClass(name);
        this.parts = parts;
        this.loop = loop;
        signature = new Signature(loop.locals()).inCallee();
        entry = new Method(SiteServices.ENTRY, signature.descriptor());
        code = siteClass.begin(entry);
        result = code.newLocal(signature.result());
    }

    /**
     * The target for the site of a loop that has a kernel.
     *
     * @param forUtf16 the target that takes over where a string is not Latin-1, if there is one
     */
    public static MethodHandle define(
            JavaLoop loop,
            LinkedKernel linked,
            Bindings bindings,
            Listener listener,
            @Nullable MethodHandle forUtf16) {
        Parts parts =
                new Parts(
                        listener.advanced() != null,
                        listener.backoff() != null,
                        forUtf16 != null,
                        List.of());
        Written site =
                write(Type.getInternalName(LiveSite.class) + "$Live", loop, linked.kernel(), parts);
        try {
            return new SiteServices(
                            linked.handle(),
                            listener.failed(),
                            listener.advanced(),
                            listener.backoff(),
                            forUtf16)
                    .define(
                            MethodHandles.lookup(),
                            site.classFile(),
                            site.entry(),
                            site.references().stream().map(bindings::resolve).toList());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define a site", e);
        }
    }

    /**
     * Writes the class of a site. Its references do not depend on the kernel.
     *
     * @param name the class's internal name
     */
    public static Written write(String name, JavaLoop loop, Kernel kernel, Parts parts) {
        LiveSite site = new LiveSite(name, loop, parts);
        site.writeEntry(kernel);
        return new Written(
                site.siteClass.finish(),
                MethodType.fromMethodDescriptorString(site.entry.getDescriptor(), null),
                site.siteClass.references());
    }

    private void writeEntry(Kernel kernel) {
        Label start = new Label();
        Label end = new Label();
        Label exhausted = new Label();
        Label failed = new Label();
        Label reported = new Label();
        code.visitTryCatchBlock(start, end, exhausted, "java/lang/VirtualMachineError");
        code.visitTryCatchBlock(start, end, failed, null);
        code.visitTryCatchBlock(failed, reported, exhausted, null);
        signature.pushUnchanged(code);
        code.storeLocal(result);
        code.mark(start);
        advanceIfAdmitted(kernel, end);
        code.mark(end);
        code.loadLocal(result);
        code.returnValue();

        code.mark(failed);
        siteClass.invoke(code, Service.FAILED, "(Ljava/lang/Throwable;)V", code::swap);
        code.mark(reported);
        code.goTo(end);
        code.mark(exhausted);
        code.pop();
        code.goTo(end);
        code.endMethod();
    }

    private void advanceIfAdmitted(Kernel kernel, Label end) {
        for (Source.StaticField condition : parts.conditions()) {
            siteClass.invoke(code, new Reference.Getter(condition), () -> {});
            code.ifZCmp(GeneratorAdapter.EQ, end);
        }
        if (parts.backsOff()) {
            siteClass.invoke(code, Service.ADMITS, "()Z", () -> {});
            code.ifZCmp(GeneratorAdapter.EQ, end);
        }
        int distance = code.newLocal(Type.LONG_TYPE);
        code.push(Backoff.DECLINED);
        code.storeLocal(distance);
        GuardWriter guards = new GuardWriter(loop.guards(), siteClass, code, this::push, done);
        for (Source source : Sources.of(loop)) {
            fetch(source);
            guards.checkAfterFetching(source);
        }
        callInChunks(kernel, distance);
        code.mark(done);
        if (parts.backsOff()) {
            siteClass.invoke(code, Service.RECORD, "(J)V", () -> code.loadLocal(distance));
        }
    }

    /** Leaves in a local how far the last call came; any earlier one ran a whole chunk. */
    private void callInChunks(Kernel kernel, int distance) {
        Label again = code.mark();
        runGate(kernel.gate());
        Source counter = loop.state().get(kernel.progress().stateIndex());
        Type type = Sources.typeOf(counter);
        int before = code.newLocal(type);
        push(counter);
        code.storeLocal(before);
        call();
        siteClass.invoke(code, Service.POLL, "()V", () -> {});
        // The difference wraps as the counter does.
        push(counter);
        code.loadLocal(before);
        code.math(GeneratorAdapter.SUB, type);
        code.cast(type, Type.LONG_TYPE);
        code.invokeStatic(Type.getType(Math.class), new Method("abs", "(J)J"));
        code.storeLocal(distance);
        if (parts.counts()) {
            code.loadLocal(distance);
            code.push(0L);
            code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.EQ, done);
            siteClass.invoke(code, Service.ADVANCED, "()V", () -> {});
        }
        code.loadLocal(distance);
        code.push(kernel.progress().repeatFrom());
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.GE, again);
    }

    private void runGate(Function gate) {
        GateWriter.Written written = GateWriter.write(gate, siteClass);
        written.parameters().forEach(index -> push(loop.arguments().get(index)));
        siteClass.invoke(code, written.method());
        code.ifZCmp(GeneratorAdapter.EQ, done);
    }

    /** Calls the kernel, and brings the state, the result and the fields up to date. */
    private void call() {
        List<Local> fields = loop.fields().stream().map(this::localOf).toList();
        // The adapter would take the slots of its own locals for ones that it has yet to assign.
        MethodVisitor raw = code.getDelegate();
        List<Integer> oldBits = new ArrayList<>();
        for (Local field : fields) {
            oldBits.add(code.newLocal(Type.LONG_TYPE));
            Signature.pushBits(raw, field);
            code.storeLocal(oldBits.getLast());
        }
        pushOutcome();
        if (!loop.locals().isStatePacked()) {
            code.dup();
            code.storeLocal(result);
        }
        List<Local> state =
                Stream.concat(signature.locals().state().stream(), fields.stream()).toList();
        new Signature(new LoopInterface(state, state)).writeBack(raw);
        if (loop.locals().isStatePacked()) {
            signature.pushUnchanged(code);
            code.storeLocal(result);
        }
        for (int i = 0; i < fields.size(); i++) {
            writeBack(loop.fields().get(i), oldBits.get(i));
        }
    }

    private void pushOutcome() {
        String descriptor = Sources.kernelType(loop).toMethodDescriptorString();
        List<Argument> arguments = loop.arguments();
        if (loop.isStatePacked()) {
            siteClass.invoke(code, Service.KERNEL, descriptor, () -> arguments.forEach(this::push));
            return;
        }
        int buffer = code.newLocal(Signature.STATE_BUFFER);
        code.push(loop.state().size());
        code.newArray(Type.LONG_TYPE);
        code.storeLocal(buffer);
        siteClass.invoke(
                code,
                Service.KERNEL,
                descriptor,
                () -> {
                    arguments.subList(0, arguments.size() - 1).forEach(this::push);
                    code.loadLocal(buffer);
                });
        code.loadLocal(buffer);
    }

    /** A field whose value has changed is one that the scalar loop would have written. */
    private void writeBack(Source field, int oldBits) {
        Label same = new Label();
        Signature.pushBits(code.getDelegate(), localOf(field));
        code.loadLocal(oldBits);
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.EQ, same);
        siteClass.push(code, new Reference.Setter((Source.Field) field));
        if (field instanceof Source.InstanceField own) {
            push(own.holder());
        } else {
            code.visitInsn(ACONST_NULL);
        }
        Signature.pushBits(code.getDelegate(), localOf(field));
        code.invokeInterface(
                Type.getType(ObjLongConsumer.class), Method.getMethod("void accept(Object, long)"));
        code.mark(same);
    }

    private Local localOf(Source field) {
        return new Local(
                Objects.requireNonNull(fetched.get(field)), Sources.typeOf(field).getDescriptor());
    }

    private void fetch(Source source) {
        Type type = Sources.typeOf(source);
        switch (source) {
            case Source.Variable _, Source.IntConstant _, Source.Computed _ -> {}
            case Source.StaticField _ -> get(source, () -> {});
            case Source.InstanceField field -> get(source, () -> push(field.holder()));
            case Source.Element element -> getElement(element);
            case Source.Cast cast -> cast(cast);
            case Source.Property property -> getProperty(property);
        }
        if (type.getSort() >= Type.ARRAY && !loop.guards().contains(new Guard.Null(source))) {
            push(source);
            code.ifNull(done);
        }
    }

    private void get(Source field, Runnable holder) {
        siteClass.invoke(code, new Reference.Getter(field), holder);
        keep(field);
    }

    private void getElement(Source.Element element) {
        pushIndex(element);
        code.ifZCmp(GeneratorAdapter.LT, done);
        pushIndex(element);
        pushArray(element.array());
        code.arrayLength();
        code.ifICmp(GeneratorAdapter.GE, done);
        pushArray(element.array());
        pushIndex(element);
        code.visitInsn(AALOAD);
        code.checkCast(Sources.typeOf(element));
        keep(element);
    }

    private void getProperty(Source.Property property) {
        get(property, () -> push(property.subject()));
        push(property);
        code.cast(Sources.typeOf(property), Type.LONG_TYPE);
        code.push(0L);
        if (!parts.hasUtf16() || property.fact() != Fact.Of.LATIN1_LENGTH) {
            code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.LT, done);
            return;
        }
        Label isLatin1 = new Label();
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.GE, isLatin1);
        siteClass.invoke(code, Service.UTF16, entry.getDescriptor(), code::loadArgs);
        code.returnValue();
        code.mark(isLatin1);
    }

    private void cast(Source.Cast cast) {
        push(cast.object());
        code.instanceOf(Sources.typeOf(cast));
        code.ifZCmp(GeneratorAdapter.EQ, done);
        push(cast.object());
        code.checkCast(Sources.typeOf(cast));
        keep(cast);
    }

    private void keep(Source source) {
        int local = code.newLocal(Sources.typeOf(source));
        code.storeLocal(local);
        fetched.put(source, local);
    }

    private void pushIndex(Source.Element element) {
        push(element.index());
        if (element.offset() != 0) {
            code.push(element.offset());
            code.visitInsn(IADD);
        }
    }

    /** An array whose type is erased holds references. */
    private void pushArray(Source array) {
        push(array);
        if (Sources.typeOf(array).getSort() == Type.OBJECT) {
            code.checkCast(OBJECTS);
        }
    }

    private void push(Argument argument) {
        switch (argument) {
            case Argument.Primitive(var source) -> push(source);
            case Argument.Elements(var array) -> push(array);
            case Argument.Length(var array) -> {
                pushArray(array);
                code.arrayLength();
            }
            case Argument.StateBuffer _ ->
                    throw new IllegalArgumentException("the state buffer must come last");
        }
    }

    private void push(Source source) {
        switch (source) {
            case Source.Variable(var local) ->
                    code.loadArg(Signature.indexOf(local, loop.locals().inputs()));
            case Source.IntConstant(int value) -> code.push(value);
            case Source.Computed(var operator, var left, var right) -> {
                push(left);
                push(right);
                code.visitInsn(operator.opcode());
            }
            case Source.StaticField _,
                    Source.InstanceField _,
                    Source.Element _,
                    Source.Cast _,
                    Source.Property _ ->
                    code.loadLocal(Objects.requireNonNull(fetched.get(source)));
        }
    }
}
