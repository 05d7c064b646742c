package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.interpret.Execution;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.testing.Segments;
import dev.lanewise.transforms.Kernel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Runs a kernel's vector IR, which also finds what results cannot show: undefined behaviour, and a
 * store of an element's old value that would race with another thread.
 */
final class InterpretedKernel implements ToLongFunction<Object[]> {
    /** The scalar loop is slow to interpret, so stores are audited in one call out of this many. */
    private static final int AUDIT_INTERVAL = 5;

    /** A finished call, with the segment that stood for each array. */
    private record Run(
            Execution execution, Memory memory, IdentityHashMap<Object, MemorySegment> segments) {
        BitSet written(Object array) {
            return memory.written(segments.get(array));
        }
    }

    private final Interpreter scalar;
    private final Interpreter vector;
    private int calls;

    InterpretedKernel(JavaLoop loop, Kernel kernel, int vscale) {
        scalar = new Interpreter(loop.function(), vscale);
        vector = new Interpreter(kernel.function(), vscale);
    }

    @Override
    public long applyAsLong(Object[] arguments) {
        Run reference =
                calls++ % AUDIT_INTERVAL == 0
                        ? run(scalar, arguments, InterpretedKernel::copy)
                        : null;
        Run run = run(vector, arguments, UnaryOperator.identity());
        if (reference != null) {
            for (Object array : run.segments.keySet()) {
                BitSet stray = run.written(array);
                stray.andNot(reference.written(array));
                assertTrue(stray.isEmpty(), () -> "the scalar loop does not write bytes " + stray);
            }
        }
        return run.execution.lanes().isEmpty() ? 0 : run.execution.result();
    }

    private static MemorySegment copy(MemorySegment segment) {
        return MemorySegment.ofArray(segment.toArray(ValueLayout.JAVA_BYTE));
    }

    private static Run run(
            Interpreter interpreter, Object[] arguments, UnaryOperator<MemorySegment> standIn) {
        Memory memory = new Memory();
        IdentityHashMap<Object, MemorySegment> segments = new IdentityHashMap<>();
        long[] words = new long[arguments.length];
        for (int i = 0; i < words.length; i++) {
            if (arguments[i] instanceof Number number) {
                words[i] = KernelArguments.bitsOf(number);
            } else {
                Pointer pointer = (Pointer) arguments[i];
                MemorySegment segment =
                        segments.computeIfAbsent(
                                pointer.array(), array -> standIn.apply(Segments.of(array)));
                words[i] =
                        memory.map(segment, KernelArguments.misalignmentOf(segment))
                                + pointer.offset();
            }
        }
        return new Run(interpreter.run(memory, words), memory, segments);
    }
}
