package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.bytecode.Argument;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.core.ir.Function;
import dev.lanewise.runtime.Safepoint;
import dev.lanewise.transforms.Kernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Writes the code that stands between a loop and its kernel:
 *
 * <pre>{@code
 * result = unchanged;
 * try {
 *     fetch each source, or else return result;
 *     while (gate(arguments)) {
 *         result = kernel(arguments);
 *         state = result;
 *         poll();
 *         if (the kernel ran less than a chunk) break;
 *     }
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
     */
    public record Listener(@Nullable MethodHandle advanced, MethodHandle failed) {}

    private static final Type OBJECTS = Type.getType(Object[].class);

    private final SiteClass siteClass = new SiteClass();
    private final JavaLoop loop;
    private final Signature signature;
    private final Method entry;
    private final GeneratorAdapter code;
    private final Label done = new Label();
    private final int result;

    /** The local that holds each source, but for variables and constants. */
    private final Map<Source, Integer> fetched = new LinkedHashMap<>();

    private LiveSite(JavaLoop loop) {
        this.loop = loop;
        signature = new Signature(loop.locals()).inCallee();
        entry = new Method("advance", signature.descriptor());
        code = siteClass.begin(entry);
        result = code.newLocal(signature.result());
    }

    /**
     * The target for the site of a loop that has a kernel.
     *
     * @param getters for each field among the loop's {@link Sources}; none may initialize a class
     */
    public static MethodHandle define(
            JavaLoop loop,
            LinkedKernel linked,
            Map<Source, MethodHandle> getters,
            Listener listener) {
        LiveSite site = new LiveSite(loop);
        site.write(linked, getters, listener);
        return site.siteClass.define(site.entry);
    }

    private void write(LinkedKernel linked, Map<Source, MethodHandle> getters, Listener listener) {
        Label start = new Label();
        Label exhausted = new Label();
        Label failed = new Label();
        Label reported = new Label();
        code.visitTryCatchBlock(start, done, exhausted, "java/lang/VirtualMachineError");
        code.visitTryCatchBlock(start, done, failed, null);
        code.visitTryCatchBlock(failed, reported, exhausted, null);
        signature.pushUnchanged(code);
        code.storeLocal(result);
        code.mark(start);
        for (Source source : Sources.of(loop)) {
            fetch(source, getters);
        }
        callInChunks(linked, listener.advanced());
        code.mark(done);
        code.loadLocal(result);
        code.returnValue();

        code.mark(failed);
        siteClass.invoke(code, listener.failed(), code::swap);
        code.mark(reported);
        code.goTo(done);
        code.mark(exhausted);
        code.pop();
        code.goTo(done);
        code.endMethod();
    }

    private void callInChunks(LinkedKernel linked, @Nullable MethodHandle advanced) {
        Kernel kernel = linked.kernel();
        Label again = code.mark();
        runGate(kernel.gate());
        Local counter = signature.locals().state().get(kernel.progress().stateIndex());
        int before = code.newLocal(Signature.typeOf(counter));
        Signature.push(code, counter);
        code.storeLocal(before);
        call(linked.handle());
        code.loadLocal(result);
        signature.writeBack(code);
        siteClass.invoke(code, Safepoint.POLL, () -> {});
        if (advanced != null) {
            Label stood = new Label();
            Signature.push(code, counter);
            code.loadLocal(before);
            code.ifCmp(Signature.typeOf(counter), GeneratorAdapter.EQ, stood);
            siteClass.invoke(code, advanced, () -> {});
            code.mark(stood);
        }
        // The difference wraps as the counter does.
        Signature.push(code, counter);
        code.loadLocal(before);
        code.math(GeneratorAdapter.SUB, Signature.typeOf(counter));
        code.cast(Signature.typeOf(counter), Type.LONG_TYPE);
        code.invokeStatic(Type.getType(Math.class), new Method("abs", "(J)J"));
        code.push(kernel.progress().repeatFrom());
        code.ifCmp(Type.LONG_TYPE, GeneratorAdapter.GE, again);
    }

    private void runGate(Function gate) {
        GateWriter.Written written = GateWriter.write(gate, siteClass);
        written.parameters().forEach(index -> push(loop.arguments().get(index)));
        SiteClass.invoke(code, written.method());
        code.ifZCmp(GeneratorAdapter.EQ, done);
    }

    private void call(MethodHandle kernel) {
        List<Argument> arguments = loop.arguments();
        if (loop.locals().isStatePacked()) {
            siteClass.invoke(code, kernel, () -> arguments.forEach(this::push));
            code.storeLocal(result);
            return;
        }
        // The buffer becomes the result only once the kernel has filled it.
        int buffer = code.newLocal(Signature.STATE_BUFFER);
        code.push(loop.locals().state().size());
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
        code.storeLocal(result);
    }

    private void fetch(Source source, Map<Source, MethodHandle> getters) {
        Type type = Sources.typeOf(source);
        switch (source) {
            case Source.Variable _, Source.IntConstant _ -> {}
            case Source.StaticField _ -> get(source, getters, () -> {});
            case Source.InstanceField field -> get(source, getters, () -> push(field.holder()));
            case Source.Element element -> getElement(element);
        }
        if (type.getSort() >= Type.ARRAY) {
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
            case Source.StaticField _, Source.InstanceField _, Source.Element _ ->
                    code.loadLocal(Objects.requireNonNull(fetched.get(source)));
        }
    }
}
