package dev.lanewise.driver.loops;

import static dev.lanewise.driver.loops.NarrowOperation.javaType;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.codegen.Backend;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.driver.loops.NarrowOperation.Domain;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.testing.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Compares each element-wise operation on a register of bytes or shorts with scalar Java. A row is
 * 65,536 pairs of operands: one holds all pairs of bytes, and 65,536 hold all pairs of shorts.
 */
class ExhaustiveTest {
    private static final int ROW = 1 << 16;
    private static final int ROWS = Integer.getInteger("lanewise.rows", 1);
    private static final int CONSTANTS = Integer.getInteger("lanewise.constants", 0);

    /** Every short, in an order in which neighbouring lanes have nothing in common. */
    private static final List<Integer> SHUFFLED = shuffled();

    /** Every short, with those around each power of two and its negation first. */
    private static final int[] EDGES_FIRST =
            IntStream.concat(
                            IntStream.range(0, Short.SIZE)
                                    .flatMap(
                                            shift ->
                                                    IntStream.of(-1, 0, 1)
                                                            .map(d -> (1 << shift) + d))
                                    .flatMap(edge -> IntStream.of(edge, -edge & 0xFFFF)),
                            SHUFFLED.stream().mapToInt(Integer::intValue))
                    .distinct()
                    .toArray();

    /** Where the right operand comes from. Back ends treat each in its own way. */
    private enum Form {
        VECTOR,
        SPLAT,
        CONSTANT
    }

    /** Machine code that takes the operands and the array for the results. */
    private interface Kernel {
        void run(Object left, Object right, Object results) throws Throwable;
    }

    @TestFactory
    Stream<DynamicTest> everyOperationAgreesWithJava() {
        List<NarrowOperation> all =
                NarrowOperation.all().stream()
                        .filter(it -> Selection.METHODS.includes(it.title()))
                        .toList();
        String source =
                all.stream()
                        .map(NarrowOperation::oracle)
                        .collect(joining("", "class Oracles {", "}"));
        Class<?> oracles = JavaSource.load(JavaSource.compile(source), "Oracles");
        List<Engine> engines = Engine.selectedMachines().filter(Engine::isAvailable).toList();
        return all.stream()
                .map(it -> dynamicTest(it.title(), () -> new Sweep(it, oracles, engines).run()));
    }

    private static List<Integer> shuffled() {
        List<Integer> values =
                IntStream.range(0, ROW).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(values, new Random(1));
        return values;
    }

    /** One operation's rows. The oracle runs once for all engines. */
    private static final class Sweep {
        private final NarrowOperation operation;
        private final List<Engine> engines;
        private final Method oracle;
        private final boolean isBytes;

        /** The left operands, twice over. */
        private final Object values;

        private final Object left;
        private final Object right;
        private final Object expected;
        private final Object actual;

        Sweep(NarrowOperation operation, Class<?> oracles, List<Engine> engines)
                throws NoSuchMethodException {
            this.operation = operation;
            this.engines = engines;
            isBytes = operation.operand() == Scalar.I8;
            Class<?> operand = javaType(operation.operand());
            values = Array.newInstance(operand, 2 * ROW);
            left = Array.newInstance(operand, ROW);
            right = Array.newInstance(operand, ROW);
            expected = Array.newInstance(javaType(operation.result()), ROW);
            actual = Array.newInstance(javaType(operation.result()), ROW);
            oracle =
                    oracles.getMethod(
                            operation.title(),
                            left.getClass(),
                            right.getClass(),
                            expected.getClass());
            oracle.setAccessible(true);
            for (int i = 0; i < 2 * ROW; i++) {
                set(values, i, SHUFFLED.get(i % ROW));
            }
        }

        void run() throws Throwable {
            assumeFalse(engines.isEmpty(), "needs an engine that runs machine code");
            Domain domain = operation.domain();
            sweep(Form.VECTOR, isBytes || domain == Domain.UNARY ? 1 : ROWS);
            if (domain != Domain.UNARY && domain != Domain.ANY) {
                sweep(Form.SPLAT, isBytes ? 1 : domain == Domain.SHIFT ? Short.SIZE : ROWS);
            }
            if (domain != Domain.UNARY) {
                int distinct =
                        domain == Domain.SHIFT
                                ? operation.operand().bits()
                                : 1 << operation.operand().bits();
                sweep(Form.CONSTANT, Math.min(CONSTANTS, distinct));
            }
        }

        private void sweep(Form form, int rows) throws Throwable {
            List<Kernel> kernels = List.of();
            for (int row = 0; row < rows; row++) {
                fillOperands(form, row);
                oracle.invoke(null, left, right, expected);
                if (row == 0 || form == Form.CONSTANT) {
                    kernels = engines.stream().map(engine -> compile(form, engine)).toList();
                }
                for (int i = 0; i < kernels.size(); i++) {
                    // Results must not be left over from the last engine.
                    Segments.of(actual).fill((byte) 0x5A);
                    kernels.get(i).run(left, right, actual);
                    compare(form, engines.get(i));
                }
            }
        }

        private void fillOperands(Form form, int row) {
            System.arraycopy(values, 0, left, 0, ROW);
            if (form == Form.CONSTANT || (form == Form.SPLAT && !isBytes)) {
                set(
                        right,
                        0,
                        isBytes || operation.domain() == Domain.SHIFT ? row : EDGES_FIRST[row]);
                for (int filled = 1; filled < ROW; filled *= 2) {
                    System.arraycopy(right, 0, right, filled, filled);
                }
            } else if (!isBytes) {
                System.arraycopy(values, SHUFFLED.get(row), right, 0, ROW);
            } else {
                for (int i = 0; i < ROW; i++) {
                    int pair = form == Form.SPLAT ? i : SHUFFLED.get(i);
                    set(left, i, pair);
                    set(right, i, pair >> Byte.SIZE);
                }
            }
        }

        private void set(Object array, int index, int value) {
            if (isBytes) {
                ((byte[]) array)[index] = (byte) value;
            } else {
                ((short[]) array)[index] = (short) value;
            }
        }

        private void compare(Form form, Engine engine) {
            long offset = Segments.of(expected).mismatch(Segments.of(actual));
            if (offset >= 0) {
                int at = (int) offset / operation.result().bytes();
                fail(
                        "%s of %s and the %s %s is %s, but %s on %s"
                                .formatted(
                                        operation.title(),
                                        Array.get(left, at),
                                        form,
                                        Array.get(right, at),
                                        Array.get(expected, at),
                                        Array.get(actual, at),
                                        engine.name()));
            }
        }

        private Kernel compile(Form form, Engine engine) {
            Backend backend = engine.target().backend();
            int count = backend.tti().vectorBits(engine.isScalable()) / operation.operand().bits();
            Function loop =
                    loop(
                            form,
                            new Vector(operation.operand(), new Lanes(count, engine.isScalable())));
            byte[] code = backend.compile(loop, true).orElseThrow().bytes();
            if (engine.emulator().isPresent()) {
                ToLongFunction<Object[]> executor = engine.emulator().get().executor(code);
                return (x, y, out) -> {
                    long _ =
                            executor.applyAsLong(
                                    Stream.of(x, y, out)
                                            .map(array -> new Pointer(array, 0))
                                            .toArray());
                };
            }
            Class<?> pointer = MemorySegment.class;
            MethodHandle handle =
                    NativeCode.install(code)
                            .function(MethodType.methodType(void.class, pointer, pointer, pointer));
            return (x, y, out) -> {
                handle.invokeExact(Segments.of(x), Segments.of(y), Segments.of(out));
            };
        }

        private Function loop(Form form, Vector type) {
            IrBuilder out = new IrBuilder(new Function(operation.title(), Scalar.VOID));
            List<Value> arrays =
                    Stream.generate(() -> out.function().addParameter(Scalar.PTR))
                            .limit(3)
                            .toList();
            Block body = out.function().addBlock("body");
            Block exit = out.function().addBlock("exit");
            Value i = out.addPhi(body, Scalar.I64);
            out.jump(body, out.i64(0));
            out.moveTo(body);
            int size = type.element().bytes();
            Value a = out.load(type, out.offset(arrays.get(0), i, size));
            Value b =
                    switch (form) {
                        case VECTOR -> out.load(type, out.offset(arrays.get(1), i, size));
                        case SPLAT ->
                                out.splat(
                                        out.load(
                                                type.element(), out.offset(arrays.get(1), i, size)),
                                        type.lanes());
                        case CONSTANT -> out.constant(type, Array.getLong(right, 0));
                    };
            out.store(
                    out.offset(arrays.get(2), i, operation.result().bytes()),
                    operation.ir().emit(out, a, b));
            Value next = out.add(i, out.laneCount(type.lanes()));
            out.branch(out.compare(Relation.NE, next, ROW), Edge.to(body, next), Edge.to(exit));
            out.moveTo(exit).ret(null);
            return out.function();
        }
    }
}
