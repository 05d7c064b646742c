package dev.lanewise.driver.verify;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.ir.Value;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.transforms.Kernel.Progress;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Compares one call of a kernel with its scalar loop. Each runs on its own copy of the same
 * snapshot, so no other thread can make them differ. The scalar loop is interpreted until it has
 * come as far as the kernel.
 */
public final class Comparison {
    private final JavaLoop loop;
    private final ScalarLoop scalar;
    private final Progress progress;
    private final Originals originals;

    /** From an array of the arguments, with addresses for pointers, to the packed state or 0. */
    private final MethodHandle kernel;

    private final AtomicInteger samples = new AtomicInteger();

    /**
     * Prepares to check a loop's installed code.
     *
     * @param reassociates whether an option lets the kernel reorder sums and products
     */
    public Comparison(
            CompiledLoop compiled, NativeCode code, boolean reassociates, Originals originals) {
        this.originals = originals;
        loop = compiled.loop();
        scalar = ScalarLoop.of(loop.function(), reassociates);
        progress = compiled.kernel().progress();
        MethodType type = Sources.kernelType(loop);
        for (int i = 0; i < type.parameterCount(); i++) {
            if (!type.parameterType(i).isPrimitive()) {
                type = type.changeParameterType(i, long.class);
            }
        }
        kernel =
                code.function(type)
                        .asSpreader(Object[].class, type.parameterCount())
                        .asType(methodType(long.class, Object[].class));
    }

    /** What the kernel does wrong with these arguments, in words that follow "the kernel". */
    Optional<String> differenceOn(Object[] arguments) throws Undecidable {
        try (Arena arena = Arena.ofConfined()) {
            Snapshot snapshot =
                    new Snapshot(
                            loop.function(),
                            arguments,
                            originals,
                            samples.getAndIncrement(),
                            arena);
            if (!snapshot.isWhole()) {
                scout(snapshot);
            }
            snapshot.freeze();
            return catchUp(new Replay(scalar, snapshot), runKernel(snapshot, arena), snapshot);
        }
    }

    /** Runs the scalar loop through one chunk, so that the snapshot gets the pages that matter. */
    private void scout(Snapshot snapshot) throws Undecidable {
        Replay replay = new Replay(scalar, snapshot);
        long iterations = 0;
        while (replay.advance()
                && !replay.isHalfSpent()
                && iterations / 2 <= progress.repeatFrom()) {
            iterations++;
        }
    }

    /** The state that the kernel hands back, one word for each of the header's phis. */
    private long[] runKernel(Snapshot snapshot, Arena arena) {
        Object[] arguments = snapshot.kernelArguments();
        MemorySegment buffer = arena.allocate(JAVA_LONG, loop.state().size());
        if (!loop.isStatePacked()) {
            arguments[arguments.length - 1] = buffer.address();
        }
        long packed;
        try {
            packed = (long) kernel.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("machine code cannot throw", e);
        }
        return loop.isStatePacked()
                ? new long[] {packed, packed >>> Integer.SIZE}
                : buffer.toArray(JAVA_LONG);
    }

    /** Without a counter, the kernel is right if it matches the loop after any iteration. */
    private Optional<String> catchUp(Replay replay, long[] state, Snapshot snapshot)
            throws Undecidable {
        boolean isCounted = !progress.equals(Progress.NEVER_AGAIN);
        int counter = progress.stateIndex();
        while (replay.advance()) {
            if (isCounted && !replay.admits(scalar.state().get(counter), state[counter])) {
                continue;
            }
            Optional<String> difference = inState(replay, state);
            if (difference.isEmpty()) {
                replay.spend(snapshot.pageCount());
                difference = snapshot.difference(replay::leewayAt);
            }
            if (isCounted || difference.isEmpty()) {
                return difference;
            }
        }
        return Optional.of("stops in a state that the loop never reaches");
    }

    private Optional<String> inState(Replay replay, long[] state) {
        List<Value> phis = scalar.state();
        for (int i = 0; i < phis.size(); i++) {
            if (!replay.admits(phis.get(i), state[i])) {
                String name = phis.get(i).name();
                return Optional.of(
                        "gives a wrong value to "
                                + (name.isEmpty() ? "a variable" : "`" + name + "`"));
            }
        }
        return Optional.empty();
    }
}
