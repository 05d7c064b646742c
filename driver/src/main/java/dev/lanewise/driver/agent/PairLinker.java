package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.NativeCode;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links a kernel.
 *
 * <p>Below every critical downcall lies a stub that takes each pointer as a pair, an object and an
 * offset, and adds them once the collector can no longer move the object. This calls that stub
 * without the layer above it, which takes segments. That layer allocates until C2 has compiled it,
 * leaves calls behind even then, and has no segment for a {@code boolean[]}.
 *
 * @param memory null if every pointer is an array
 */
record PairLinker(JvmInternals jvm, @Nullable ViewMemory memory) {
    private static final String ABI = "jdk.internal.foreign.abi.";

    /** Like {@link NativeCode#function}, but a pointer may be any array or any safe view. */
    MethodHandle link(NativeCode code, MethodType type) throws ReflectiveOperationException {
        MethodHandle call = MethodHandles.insertArguments(stub(type), 0, code.address());
        for (int i = 0; i < type.parameterCount(); i++) {
            if (!type.parameterType(i).isPrimitive()) {
                call = takingWhole(call, i, type.parameterType(i));
            }
        }
        return keepingReachable(call, code);
    }

    /** Has one parameter stand for the pair that starts there. */
    private MethodHandle takingWhole(MethodHandle call, int position, Class<?> pointer)
            throws ReflectiveOperationException {
        if (pointer.isArray()) {
            MethodHandle whole =
                    MethodHandles.insertArguments(call, position + 1, jvm.arrayBaseOffset(pointer));
            return whole.asType(whole.type().changeParameterType(position, pointer));
        }
        ViewMemory views = Objects.requireNonNull(memory);
        MethodHandle twice =
                MethodHandles.filterArguments(
                        call,
                        position,
                        views.bind("base", Object.class),
                        views.bind("offset", long.class));
        int[] sources = new int[twice.type().parameterCount()];
        Arrays.setAll(sources, i -> i <= position ? i : i - 1);
        return MethodHandles.permuteArguments(
                twice, twice.type().dropParameterTypes(position, position + 1), sources);
    }

    /** The code, and memory outside the heap, are freed once their owners are unreachable. */
    private static MethodHandle keepingReachable(MethodHandle call, NativeCode code)
            throws ReflectiveOperationException {
        MethodHandle fence =
                MethodHandles.publicLookup()
                        .findStatic(
                                Reference.class,
                                "reachabilityFence",
                                methodType(void.class, Object.class));
        Class<?> result = call.type().returnType();
        MethodHandle giveBack =
                result == void.class
                        ? MethodHandles.empty(methodType(void.class))
                        : MethodHandles.identity(result);
        int first = giveBack.type().parameterCount();
        MethodHandle after =
                MethodHandles.dropArguments(giveBack, first, call.type().parameterList());
        for (int i = first; i < after.type().parameterCount(); i++) {
            if (after.type().parameterType(i) == Object.class) {
                after = MethodHandles.foldArguments(after, i, fence);
            }
        }
        return MethodHandles.foldArguments(
                MethodHandles.foldArguments(after, fence.bindTo(code)), call);
    }

    /** Takes the function's address and then its arguments. These are the JDK's own steps. */
    private MethodHandle stub(MethodType type) throws ReflectiveOperationException {
        FunctionDescriptor function = NativeCode.descriptorOf(type);
        Linker.Option[] critical = {Linker.Option.critical(true)};
        Object options = invoke(ABI + "LinkerOptions", "forDowncall", function, critical);
        Object[] request = {function.toMethodType(), function, false, options};
        Object abi;
        Object bindings;
        if (Cpu.host().architecture() == Architecture.X86_64) {
            abi = constant(ABI + "x64.sysv.CallArranger", "CSysV");
            bindings = invoke(ABI + "x64.sysv.CallArranger", "getBindings", request);
        } else {
            Object linux = constant(ABI + "aarch64.CallArranger", "LINUX");
            abi = ask(ABI + "aarch64.CallArranger", linux, "abiDescriptor");
            bindings = ask(ABI + "aarch64.CallArranger", linux, "getBindings", request);
        }
        Object sequence = ask(bindings, "callingSequence");
        Object entryPoint =
                invoke(
                        ABI + "NativeEntryPoint",
                        "make",
                        abi,
                        places(((Stream<?>) ask(sequence, "argumentBindings")).toList()),
                        places((List<?>) ask(sequence, "returnBindings")),
                        ask(sequence, "calleeMethodType"),
                        ask(sequence, "needsReturnBuffer"),
                        ask(sequence, "capturedStateMask"),
                        ask(sequence, "needsTransition"),
                        ask(sequence, "usingAddressPairs"));
        return (MethodHandle) invoke("java.lang.invoke.NativeMethodHandle", "make", entryPoint);
    }

    /** An array of the registers and stack slots that the bindings name; null for an offset. */
    private Object places(List<?> bindings) throws ReflectiveOperationException {
        Class<?> move = Class.forName(ABI + "Binding$Move");
        List<?> moves = bindings.stream().filter(move::isInstance).toList();
        Object places = Array.newInstance(Class.forName(ABI + "VMStorage"), moves.size());
        for (int i = 0; i < moves.size(); i++) {
            Array.set(places, i, call(move, moves.get(i), "storage"));
        }
        return places;
    }

    private Object constant(String owner, String name) throws ReflectiveOperationException {
        return Objects.requireNonNull(run(jvm.getter(Class.forName(owner), name)));
    }

    private Object invoke(String owner, String name, Object... arguments)
            throws ReflectiveOperationException {
        return Objects.requireNonNull(call(Class.forName(owner), null, name, arguments));
    }

    private Object ask(Object receiver, String name) throws ReflectiveOperationException {
        return ask(receiver.getClass().getName(), receiver, name);
    }

    private Object ask(String owner, Object receiver, String name, Object... arguments)
            throws ReflectiveOperationException {
        return Objects.requireNonNull(call(Class.forName(owner), receiver, name, arguments));
    }

    /**
     * Calls the method that has the name and as many parameters; with no receiver, a static one.
     */
    private @Nullable Object call(
            Class<?> owner, @Nullable Object receiver, String name, Object... arguments)
            throws ReflectiveOperationException {
        MethodHandle method = jvm.method(owner, name, arguments.length);
        return run(receiver == null ? method : method.bindTo(receiver), arguments);
    }

    private static @Nullable Object run(MethodHandle handle, Object... arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }
}
