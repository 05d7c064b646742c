package dev.lanewise.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import dev.lanewise.runtime.NativeCode;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A straight-line function {@code (ptr in, ptr out, i64 n)}, with vectors as wide as a target's.
 */
final class Sample implements Emitter<Value> {
    private static final int INPUT_BYTES = 256;
    private static final int MOST_INPUTS = 8;
    private static final int TRIALS = 21;
    private static final double[] FLOATS = {
        0.0, -0.0, Double.NaN, 1, -1, 0.5, 0x1p31, -0x1p31, 0x1p63, 3e9, Double.NEGATIVE_INFINITY
    };

    private final Function function = new Function("sample", Scalar.VOID);
    private final Value in = function.addParameter(Scalar.PTR);
    private final Value out = function.addParameter(Scalar.PTR);
    private final Value n = function.addParameter(Scalar.I64);
    private final IrBuilder builder = new IrBuilder(function);
    private final List<Scalar> inputs = new ArrayList<>();
    private final int registerBits;
    private Scalar output = Scalar.I8;

    /**
     * Builds the function that stores what {@code body} computes, unless that is a store itself.
     */
    Sample(int registerBits, java.util.function.Function<Sample, Value> body) {
        this.registerBits = registerBits;
        Value result = body.apply(this);
        if (result.type() != Scalar.VOID) {
            output = result.type().element();
            store(out, result);
        }
        builder.ret(null);
    }

    @Override
    public Value emit(Op<Value> op) {
        return builder.emit(op);
    }

    Function function() {
        return function;
    }

    /** A number from 0 to 2, which is a valid count for any mask. */
    Value n() {
        return n;
    }

    Value out() {
        return out;
    }

    /** The type that fills a register. */
    Vector vectorOf(Scalar element) {
        return new Vector(element, Lanes.fixed(registerBits / element.bits()));
    }

    /** The address of fresh random elements. */
    Value array(Scalar element) {
        inputs.add(element);
        return offset(in, i64(inputs.size() - 1), INPUT_BYTES);
    }

    Value input(Type type) {
        return load(type, array(type.element()));
    }

    Value vector(Scalar element) {
        return input(vectorOf(element));
    }

    /** A mask for full vectors of an element. */
    Value mask(Scalar element) {
        return maskFor(
                vectorOf(element),
                compare(Relation.SGT, vector(Scalar.integer(element.bits())), 0));
    }

    /** Runs the code and the interpreter on the same unaligned inputs, and compares the outputs. */
    void assertRunsAsInterpreted(MachineCode code) throws Throwable {
        MethodType type =
                MethodType.methodType(
                        void.class, MemorySegment.class, MemorySegment.class, long.class);
        MethodHandle compiled = NativeCode.install(code.bytes()).function(type);
        Interpreter interpreter = new Interpreter(function, 1);
        Random random = new Random(1);
        for (int trial = 0; trial < TRIALS; trial++) {
            MemorySegment data = MemorySegment.ofArray(randomInputs(random)).asSlice(1);
            byte[] expected = new byte[INPUT_BYTES];
            random.nextBytes(expected);
            byte[] actual = expected.clone();
            long count = trial % 3;
            var memory = new dev.lanewise.core.interpret.Memory();
            interpreter.run(
                    memory, memory.map(data), memory.map(MemorySegment.ofArray(expected)), count);
            compiled.invokeExact(data, MemorySegment.ofArray(actual), count);
            assertEquals(elementsOf(expected), elementsOf(actual), code::assembly);
        }
    }

    private byte[] randomInputs(Random random) {
        ByteBuffer buffer = ByteBuffer.allocate(1 + MOST_INPUTS * INPUT_BYTES).position(1);
        for (Scalar element : inputs) {
            for (int i = 0; i < INPUT_BYTES / element.bytes(); i++) {
                long bits = randomElement(element, random);
                for (int shift = 0; shift < element.bits(); shift += Byte.SIZE) {
                    buffer.put((byte) (bits >>> shift));
                }
            }
        }
        return buffer.array();
    }

    private static long randomElement(Scalar element, Random random) {
        boolean special = random.nextBoolean();
        if (element.isFloat()) {
            return element.encode(
                    special ? FLOATS[random.nextInt(FLOATS.length)] : 100 * random.nextGaussian());
        }
        long[] edges = {0, 1, -1, element.signedMin(), element.signedMax()};
        return special
                ? edges[random.nextInt(edges.length)]
                : random.nextLong() >> random.nextInt(Long.SIZE);
    }

    /** Boxed numbers are equal when their bits are, except that all NaNs are one. */
    private List<Number> elementsOf(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        List<Number> elements = new ArrayList<>();
        while (buffer.hasRemaining()) {
            switch (output) {
                case F32 -> elements.add(buffer.getFloat());
                case F64 -> elements.add(buffer.getDouble());
                default -> elements.add(buffer.get());
            }
        }
        return elements;
    }
}
