package dev.lanewise.api.handle;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.opt.Cleanup;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.runtime.Safepoint;
import dev.lanewise.transforms.VectorizedFunction;
import dev.lanewise.transforms.Vectorizer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * A function in the form that a handle may run, and the way to call it:
 *
 * <pre>
 * long[] state = start();
 * do { result = code(arguments, lengths, state); poll(); } while (isSuspended(state));
 * </pre>
 */
public final class SafeFunction {
    private final Binding binding;
    private final VectorizedFunction vectorized;
    private int stateWords;

    private SafeFunction(
            Function source, Accesses accesses, Binding binding, Vectorizer vectorizer) {
        this.binding = binding;
        Function confined = new Confinement(source, accesses, binding).run();
        confined.promiseChecked();
        vectorized = vectorizer.function(confined, this::suspendable);
    }

    /** Throws {@link IllegalArgumentException} if the type does not fit the function. */
    public static Outcome<SafeFunction> of(
            Function source, MethodType type, Vectorizer vectorizer) {
        // The second copy leaves out the blocks that folding has cut off.
        Function clean = new Rewriter(Cleanup.run(source)).run();
        return Accesses.of(clean)
                .then(
                        accesses ->
                                Binding.of(clean, accesses, type)
                                        .map(
                                                binding ->
                                                        new SafeFunction(
                                                                clean,
                                                                accesses,
                                                                binding,
                                                                vectorizer)));
    }

    private Function suspendable(Function confined) {
        Suspension suspension = new Suspension(confined);
        stateWords = suspension.stateWords();
        return new RepeatedTests(Cleanup.run(suspension.run())).run();
    }

    /** What is to be compiled. */
    public VectorizedFunction vectorized() {
        return vectorized;
    }

    /** The handle for what {@link #vectorized} was compiled to. */
    public MethodHandle handle(NativeCode code) {
        MethodHandle step = step(code);
        Class<?> result = step.type().returnType();
        MethodHandle again =
                foldArguments(
                        find(CallState.class, "isSuspended", boolean.class, long[].class),
                        Safepoint.POLL);
        MethodHandle loop =
                result == void.class
                        ? MethodHandles.loop(new MethodHandle[] {null, step, again})
                        : MethodHandles.loop(
                                new MethodHandle[] {
                                    null,
                                    dropArguments(step, 0, result),
                                    dropArguments(again, 0, result),
                                    MethodHandles.identity(result)
                                });
        int words = stateWords;
        MethodHandle newState =
                find(CallState.class, "start", long[].class, ThreadLocal.class)
                        .bindTo(ThreadLocal.withInitial(() -> new long[words]));
        return MethodHandles.explicitCastArguments(foldArguments(loop, newState), binding.type());
    }

    /** One call of the code, which takes the state and then the handle's arguments. */
    private MethodHandle step(NativeCode code) {
        List<Binding.Slot> slots = binding.slots();
        List<Class<?>> carriers = new ArrayList<>();
        MethodHandle[] filters = new MethodHandle[slots.size()];
        int[] sources = new int[slots.size() + 1];
        for (int i = 0; i < slots.size(); i++) {
            Binding.Slot slot = slots.get(i);
            Class<?> given = binding.type().parameterType(slot.argument());
            Class<?> carrier = slot.type() == Scalar.PTR ? given : Binding.carrierOf(slot.type());
            carriers.add(carrier);
            filters[i] =
                    slot.lengthOf() instanceof Binding.Extent extent
                            ? length(given, extent, carrier)
                            : MethodHandles.explicitCastArguments(
                                    MethodHandles.identity(given), methodType(carrier, given));
            sources[i] = slot.argument() + 1;
        }
        carriers.add(long[].class);
        Class<?> result = Binding.carrierOf(vectorized.function().returnType().element());
        return MethodHandles.permuteArguments(
                filterArguments(code.function(methodType(result, carriers)), 0, filters),
                binding.type().changeReturnType(result).insertParameterTypes(0, long[].class),
                sources);
    }

    /** From an array or a segment to the number of whole units in it. */
    private static MethodHandle length(Class<?> memory, Binding.Extent extent, Class<?> carrier) {
        MethodHandle bytes =
                memory.isArray()
                        ? filterReturnValue(
                                MethodHandles.arrayLength(memory),
                                insertArguments(
                                        find(
                                                Math.class,
                                                "multiplyFull",
                                                long.class,
                                                int.class,
                                                int.class),
                                        1,
                                        Pointee.bytesOf(memory.descriptorString().charAt(1))))
                        : insertArguments(
                                find(
                                        SafeFunction.class,
                                        "usableBytes",
                                        long.class,
                                        memory,
                                        boolean.class),
                                1,
                                extent.isWritten());
        MethodHandle units =
                insertArguments(
                        find(
                                SafeFunction.class,
                                "units",
                                long.class,
                                long.class,
                                int.class,
                                long.class),
                        1,
                        Integer.numberOfTrailingZeros(extent.pointee().unitBytes()),
                        carrier == int.class ? Integer.MAX_VALUE : Long.MAX_VALUE);
        return MethodHandles.explicitCastArguments(
                filterReturnValue(bytes, units), methodType(carrier, memory));
    }

    /** The downcall itself tests that the segment is open, and keeps it so until it returns. */
    static long usableBytes(MemorySegment segment, boolean isWritten) {
        if (isWritten && segment.isReadOnly()) {
            throw new IllegalArgumentException("the function may write a read-only segment");
        } else if (segment.isMapped()) {
            throw new IllegalArgumentException(
                    "the segment is a mapped file, whose truncation would kill the JVM in native code");
        }
        return segment.byteSize();
    }

    static long units(long bytes, int shift, long most) {
        if (bytes >>> shift > most) {
            throw new IllegalArgumentException(
                    "the function takes a 32-bit length, and an argument has more elements");
        }
        return bytes >>> shift;
    }

    private static MethodHandle find(
            Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(owner, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find " + name, e);
        }
    }
}
