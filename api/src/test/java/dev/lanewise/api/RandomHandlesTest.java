package dev.lanewise.api;

import static java.lang.invoke.MethodType.methodType;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.api.handle.SafeFunction;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.interpret.Execution;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.Vectorizer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Loops with indexes that bytecode cannot have: 64 bits wide, wrapping, and wild where a condition
 * keeps them from being used. The interpreter stops at any access outside the arrays.
 */
class RandomHandlesTest {
    private static final int PROGRAMS = Integer.getInteger("programs", 120);
    private static final List<Target> TARGETS =
            Stream.of("x86-64-v4", "x86-64-v3", "armv9-a").map(Target::parse).toList();
    private static final MethodType TYPE =
            methodType(int.class, int[].class, int[].class, int[].class, long.class);
    private static final List<Long> DISTANCES =
            List.of(0L, 1L, 3L, -1L, 1L << 31, 1L << 32, -1L << 32, (1L << 32) - 9, 1L << 40);

    /** It takes two arrays, of which the first has no negative element, and a plain pointer. */
    private static final class Program {
        private final Random random;
        private final FunctionBuilder f = new FunctionBuilder("f", Scalar.I32);
        private final List<FunctionBuilder.Array> arrays =
                List.of(f.array("a", Scalar.I32), f.array("b", Scalar.I32));
        private final Value plain = f.parameter("p", Scalar.PTR);
        private final Value distance = f.parameter("distance", Scalar.I64);

        Program(Random random) {
            this.random = random;
        }

        Function build() {
            Scalar type = random.nextBoolean() ? Scalar.I32 : Scalar.I64;
            Value count = f.resize(any(arrays).length(), type, true);
            return f.returning(
                    f.fold(count, f.i32(0), random.nextInt(4) == 0 ? this::row : this::iteration));
        }

        private Value row(Value i, Value sum) {
            Value taps = f.resize(f.binary(BinaryOp.AND, distance, 7), i.type().element(), true);
            Value total =
                    f.fold(
                            taps,
                            f.i32(0),
                            (j, it) -> f.add(f.mul(it, it), load(address(f.add(i, j)))));
            f.store(address(i), total);
            return sum;
        }

        private Value iteration(Value i, Value sum) {
            IrBuilder out = f.blocks();
            if (random.nextInt(4) == 0) {
                Block leave = out.function().addBlock("leave");
                Block stay = out.function().addBlock("stay");
                out.branch(rarely(i), Edge.to(leave), Edge.to(stay));
                out.moveTo(leave).ret(sum);
                out.moveTo(stay);
            }
            if (random.nextInt(3) == 0) {
                return f.add(sum, access(i));
            }
            Block then = out.function().addBlock("then");
            Block after = out.function().addBlock("after");
            Value term = out.addPhi(after, Scalar.I32);
            out.branch(rarely(i), Edge.to(then), new Edge(after, List.of(f.i32(1))));
            out.moveTo(then);
            out.jump(after, access(i));
            out.moveTo(after);
            return f.add(sum, term);
        }

        private Value rarely(Value i) {
            return f.compare(Relation.SLT, any(arrays).get(i), 0);
        }

        private Value access(Value i) {
            Value loaded = load(address(i));
            if (random.nextInt(3) == 0) {
                f.store(address(i), f.resize(f.binary(BinaryOp.ADD, loaded, 1), element(), true));
            }
            return loaded;
        }

        private Value load(Value address) {
            return f.resize(f.load(element(), address), Scalar.I32, true);
        }

        private Scalar element() {
            return random.nextBoolean()
                    ? Scalar.I32
                    : any(List.of(Scalar.I8, Scalar.I16, Scalar.I64));
        }

        private Value address(Value i) {
            List<Value> parameters = f.blocks().function().parameters();
            Value root = any(List.of(parameters.get(0), parameters.get(2), plain));
            return f.offset(
                    root, index(i), random.nextBoolean() ? 4 : any(List.of(1, 2, 6, 8, 12)));
        }

        private Value index(Value i) {
            Value index = wide(i);
            for (int steps = random.nextInt(4); steps > 0; steps--) {
                index =
                        switch (random.nextInt(9)) {
                            case 0, 1 -> f.binary(BinaryOp.ADD, index, any(DISTANCES));
                            case 2 -> f.add(index, distance);
                            case 3 -> f.add(index, f.binary(BinaryOp.SHL, distance, 32));
                            case 4 -> f.binary(BinaryOp.MUL, index, any(DISTANCES) + 1);
                            case 5 -> f.binary(BinaryOp.AND, index, any(DISTANCES) | 15);
                            case 6 -> wide(any(arrays).get(i));
                            case 7 -> f.sub(f.i64(99), index);
                            default -> wide(f.resize(index, element(), true));
                        };
            }
            return index;
        }

        private Value wide(Value value) {
            return f.resize(value, Scalar.I64, random.nextBoolean());
        }

        private <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }

    @Test
    void vectorCodeFailsWhereScalarCodeDoesAndTouchesNothingElse() {
        Options forced = Options.DEFAULT.withForce(true).withVerify(true);
        Options refused =
                forced.withPass(
                        "scalar", (_, _) -> Optional.of(new Refusal(Refusal.Kind.COST, 0, "no")));
        Random random = new Random(Integer.getInteger("seed", 1));
        int vectorized = 0;
        for (int program = 0; program < PROGRAMS; program++) {
            Function source = new Program(random).build();
            Target target = TARGETS.get(program % TARGETS.size());
            Function scalar = safe(source, target, refused);
            Function vector = safe(source, target, forced);
            boolean ran = false;
            for (long distance : DISTANCES) {
                long seed = random.nextLong();
                Supplier<String> text = () -> IrPrinter.print(source) + target + ", " + distance;
                Run ours = assertDoesNotThrow(() -> run(vector, distance, seed), text);
                assertArrayEquals(
                        run(scalar, distance, seed).effects().toArray(),
                        ours.effects().toArray(),
                        text);
                ran |= ours.ranVectors();
            }
            vectorized += ran ? 1 : 0;
        }
        assertTrue(vectorized >= PROGRAMS / 4, vectorized + " ran vector code");
    }

    private static Function safe(Function source, Target target, Options options) {
        Vectorizer vectorizer = new Vectorizer(target.backend().tti(), options, Trace.NONE);
        return SafeFunction.of(source, TYPE, vectorizer).orElseThrow().vectorized().function();
    }

    /** The effects are the result or the fault, and the arrays. */
    private record Run(List<Object> effects, boolean ranVectors) {}

    private static Run run(Function function, long distance, long seed) {
        Random random = new Random(seed);
        Memory memory = new Memory();
        List<int[]> arrays = new ArrayList<>();
        for (int k = 0; k < 3; k++) {
            int length = random.nextInt(4) == 0 ? random.nextInt(150) : 150;
            arrays.add(random.ints(length, -k, 140).toArray());
        }
        long[] state = new long[64];
        long[] starts =
                arrays.stream().mapToLong(it -> memory.map(MemorySegment.ofArray(it))).toArray();
        int pointed = random.nextInt(3);
        Pointee.Counted plain = (Pointee.Counted) function.pointee(function.parameters().get(4));
        long[] words = {
            starts[0],
            arrays.get(0).length,
            starts[1],
            arrays.get(1).length,
            starts[pointed],
            distance,
            4L * arrays.get(pointed).length / plain.unitBytes(),
            memory.map(MemorySegment.ofArray(state))
        };
        boolean ranVectors = false;
        Execution step;
        do {
            step = new Interpreter(function, 2).run(memory, words);
            ranVectors |= step.vectorOperations() > 0;
        } while (state[0] > 0);
        Object end = state[0] == 0 ? step.result() : Arrays.toString(Arrays.copyOf(state, 5));
        return new Run(List.of(end, arrays.toArray()), ranVectors);
    }
}
