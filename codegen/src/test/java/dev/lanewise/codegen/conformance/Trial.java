package dev.lanewise.codegen.conformance;

import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Type.Scalar;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A function with its input, and the interpreter as the judge of its output. */
public final class Trial {
    static final int ARGUMENT_BYTES = 2 * Runner.ARGUMENT_PAIRS * Long.BYTES;

    /** Computed floats at an offset in each round's memory. */
    record Reals(Scalar element, int offset, int count) {}

    private final Function function;
    private final int vscale;
    private final byte[] memory;
    private final int roundBytes;
    private final List<Reals> reals;

    Trial(Function function, int vscale, byte[] memory, int roundBytes, List<Reals> reals) {
        this.function = function;
        this.vscale = vscale;
        this.memory = memory;
        this.roundBytes = roundBytes;
        this.reals = reals;
    }

    public Function function() {
        return function;
    }

    public byte[] memory() {
        return memory.clone();
    }

    /** Interprets this trial's function, or one that is made from it. */
    public Runner.Result interpret(Function version) {
        byte[] bytes = memory();
        var space = new dev.lanewise.core.interpret.Memory();
        long[] arguments = new long[version.parameters().size()];
        arguments[0] = space.map(MemorySegment.ofArray(bytes));
        for (int i = 1; i < arguments.length; i++) {
            Scalar type = version.parameters().get(i).type().element();
            arguments[i] = type.wrap(view(bytes).getLong((i - 1) * Long.BYTES));
        }
        return new Runner.Result(
                new Interpreter(version, vscale).run(space, arguments).result(), bytes);
    }

    /** How a result differs from the interpreter's, if it does. */
    public Optional<String> judge(Runner.Result actual) {
        Runner.Result expected = interpret(function);
        if (expected.returned() != actual.returned()) {
            return Optional.of(
                    "returned %x, not %x".formatted(actual.returned(), expected.returned()));
        }
        byte[] wanted = withOneNaN(expected.memory());
        byte[] got = withOneNaN(actual.memory());
        int at = Arrays.mismatch(wanted, got);
        if (at < 0) {
            return Optional.empty();
        }
        int end = Math.min(at + Long.BYTES, wanted.length);
        return Optional.of(
                "round %d has %s at byte %d, not %s"
                        .formatted(
                                (at - ARGUMENT_BYTES) / roundBytes,
                                HexFormat.of().formatHex(got, at, end),
                                (at - ARGUMENT_BYTES) % roundBytes,
                                HexFormat.of().formatHex(wanted, at, end)));
    }

    private byte[] withOneNaN(byte[] bytes) {
        byte[] copy = bytes.clone();
        ByteBuffer buffer = view(copy);
        for (int round = ARGUMENT_BYTES; round < bytes.length; round += roundBytes) {
            for (Reals slot : reals) {
                for (int lane = 0; lane < slot.count(); lane++) {
                    int at = round + slot.offset() + lane * slot.element().bytes();
                    if (slot.element() == Scalar.F32) {
                        buffer.putInt(at, Float.floatToIntBits(buffer.getFloat(at)));
                    } else {
                        buffer.putLong(at, Double.doubleToLongBits(buffer.getDouble(at)));
                    }
                }
            }
        }
        return copy;
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
