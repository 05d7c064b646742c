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
import dev.lanewise.runtime.Safepoint;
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

    private static final Type OBJECTS = Type.getType(Object[].class);

    private final SiteClass siteClass = new SiteClass();
    private final JavaLoop loop;
    private final Signature signature;
    private final Method entry;
    private final GeneratorAdapter code;
    private final Label done = new Label();
    private final int result;
    private final Bindings bindings;
    private final @Nullable MethodHandle forUtf16;

    /** The local that holds each source, but for variables and constants. */
    private final Map<Source, Integer> fetched = new LinkedHashMap<>();

    private LiveSite(JavaLoop loop, Bindings bindings, @Nullable MethodHandle forUtf16) {
        this.forUtf16 = forUtf16;
        this.bindings = bindings;
        this.loop = loop;
        signature = new Signature(loop.locals()).inCallee();
        entry = new Method("advance", signature.descriptor());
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
        LiveSite site = new LiveSite(loop, bindings, forUtf16);
        site.write(linked, listener);
        return site.siteClass.define(site.entry);
    }

    private void write(LinkedKernel linked, Listener listener) {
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
        advanceIfAdmitted(linked, listener, end);
        code.mark(end);
        code.loadLocal(result);
        code.returnValue();

        code.mark(failed);
        siteClass.invoke(code, listener.failed(), code::swap);
        code.mark(reported);
        code.goTo(end);
        code.mark(exhausted);
        code.pop();
        code.goTo(end);
        code.endMethod();
    }

    private void advanceIfAdmitted(LinkedKernel linked, Listener listener, Label end) {
        Backoff backoff = listener.backoff();
        if (backoff != null) {
            siteClass.invoke(
                    code, backoff.handle("admits", MethodType.methodType(boolean.class)), () -> {});
            code.ifZCmp(GeneratorAdapter.EQ, end);
        }
        int distance = code.newLocal(Type.LONG_TYPE);
        code.push(Backoff.DECLINED);
        code.storeLocal(distance);
        GuardWriter guards =
                new GuardWriter(loop.guards(), siteClass, code, bindings, this::push, done);
        for (Source source : Sources.of(loop)) {
            fetch(source, bindings.getters());
            guards.checkAfterFetching(source);
        }
        callInChunks(linked, listener.advanced(), distance);
        code.mark(done);
        if (backoff != null) {
            MethodHandle record =
                    backoff.handle("record", MethodType.methodType(void.class, long.class));
            siteClass.invoke(code, record, () -> code.loadLocal(distance));
        }
    }

    /** Leaves in a local how far the last call came; any earlier one ran a whole chunk. */
    private void callInChunks(LinkedKernel linked, @Nullable MethodHandle advanced, int distance) {
        Kernel kernel = linked.kernel();
        Label again = code.mark();
        runGate(kernel.gate());
        Source counter = loop.state().get(kernel.progress().stateIndex());
        Type type = Sources.typeOf(counter);
        int before = code.newLocal(type);
        push(counter);
        code.storeLocal(before);
        call(linked.handle());
        siteClass.invoke(code, Safepoint.POLL, () -> {});
        // The difference wraps as the counter does.
        push(counter);
        code.loadLocal(before);
        code.math(GeneratorAdapter.SUB, type);
        code.cast(type, Type.LONG_TYPE);
        code.invokeStatic(Type.getType(Math.class), new Method("abs", "(J)J"));
        code.storeLocal(distance);
        if (advanced != null) {
            code.loadLocal(distance);
            code.push(0L);
            code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.EQ, done);
            siteClass.invoke(code, advanced, () -> {});
        }
        code.loadLocal(distance);
        code.push(kernel.progress().repeatFrom());
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.GE, again);
    }

    private void runGate(Function gate) {
        GateWriter.Written written = GateWriter.write(gate, siteClass);
        written.parameters().forEach(index -> push(loop.arguments().get(index)));
        SiteClass.invoke(code, written.method());
        code.ifZCmp(GeneratorAdapter.EQ, done);
    }

    /** Calls the kernel, and brings the state, the result and the fields up to date. */
    private void call(MethodHandle kernel) {
        List<Local> fields = loop.fields().stream().map(this::localOf).toList();
        // The adapter would take the slots of its own locals for ones that it has yet to assign.
        MethodVisitor raw = code.getDelegate();
        List<Integer> oldBits = new ArrayList<>();
        for (Local field : fields) {
            oldBits.add(code.newLocal(Type.LONG_TYPE));
            Signature.pushBits(raw, field);
            code.storeLocal(oldBits.getLast());
        }
        pushOutcome(kernel);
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

    private void pushOutcome(MethodHandle kernel) {
        List<Argument> arguments = loop.arguments();
        if (loop.isStatePacked()) {
            siteClass.invoke(code, kernel, () -> arguments.forEach(this::push));
            return;
        }
        int buffer = code.newLocal(Signature.STATE_BUFFER);
        code.push(loop.state().size());
        code.newArray(Type.LONG_TYPE);
        code.storeLocal(buffer);
        siteClass.invoke(
                code,
                kernel,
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
        siteClass.push(
                code, ObjLongConsumer.class, Objects.requireNonNull(bindings.setters().get(field)));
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

    private void fetch(Source source, Map<Source, MethodHandle> getters) {
        Type type = Sources.typeOf(source);
        switch (source) {
            case Source.Variable _, Source.IntConstant _, Source.Computed _ -> {}
            case Source.StaticField _ -> get(source, getters, () -> {});
            case Source.InstanceField field -> get(source, getters, () -> push(field.holder()));
            case Source.Element element -> getElement(element);
            case Source.Cast cast -> cast(cast);
            case Source.Property property -> getProperty(property, getters);
        }
        if (type.getSort() >= Type.ARRAY && !loop.guards().contains(new Guard.Null(source))) {
            push(source);
            code.ifNull(done);
        }
    }

    private void get(Source field, Map<Source, MethodHandle> getters, Runnable holder) {
        MethodHandle getter = Objects.requireNonNull(getters.get(field));
        MethodType erased =
                MethodType.fromMethodDescriptorString("()" + Sources.typeOf(field), null)
                        .appendParameterTypes(getter.type().erase().parameterList());
        siteClass.invoke(code, MethodHandles.explicitCastArguments(getter, erased), holder);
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

    private void getProperty(Source.Property property, Map<Source, MethodHandle> getters) {
        get(property, getters, () -> push(property.subject()));
        push(property);
        code.cast(Sources.typeOf(property), Type.LONG_TYPE);
        code.push(0L);
        if (forUtf16 == null || property.fact() != Fact.Of.LATIN1_LENGTH) {
            code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.LT, done);
            return;
        }
        Label isLatin1 = new Label();
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.GE, isLatin1);
        siteClass.invoke(code, forUtf16, code::loadArgs);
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
