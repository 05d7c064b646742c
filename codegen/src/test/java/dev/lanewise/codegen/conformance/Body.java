package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * Builds a case's function: a loop, each round of which has its own slot of every input and output.
 * Slots lie apart and unaligned, so that a store that is too wide shows.
 */
public final class Body implements Emitter<Value> {
    private static final int ROUNDS = 12;
    private static final int SCALAR_ROUNDS = 96;
    private static final int GAP = 3;

    /** One slot of each round, and what fills it. */
    private record Region(Scalar element, int count, LongSupplier source) {}

    final IrBuilder ir;
    final SplittableRandom random;
    private final int vscale;
    private final Block loop;
    private final Value round;
    private final List<Region> regions = new ArrayList<>();
    private final List<Trial.Reals> reals = new ArrayList<>();
    private int roundBytes;
    private boolean wide;
    private Value result;

    Body(String name, int vscale) {
        this.vscale = vscale;
        random = new SplittableRandom(name.hashCode());
        ir = new IrBuilder(new Function(name, Scalar.I64));
        ir.function().addParameter(Scalar.PTR);
        loop = ir.function().addBlock("round");
        round = ir.addPhi(loop, Scalar.PTR);
        ir.jump(loop, offset(memory(), i64(Trial.ARGUMENT_BYTES), 1));
        ir.moveTo(loop);
        result = i64(0);
    }

    @Override
    public Value emit(Op<Value> op) {
        wide |= op.type() instanceof Wide;
        return ir.emit(op);
    }

    int laneCount(Type type) {
        return type instanceof Wide vector ? vector.lanes().count(vscale) : 1;
    }

    /** The address of this round's slot of {@code count} elements. */
    Value slot(Scalar element, int count, LongSupplier source) {
        regions.add(new Region(element, count, source));
        Value address = offset(round, i64(roundBytes), 1);
        roundBytes += count * element.bytes() + GAP;
        return address;
    }

    Value slot(Type type) {
        return slot(type.element(), laneCount(type), edges(type));
    }

    LongSupplier edges(Type type) {
        return () -> EdgeValues.next(type.element(), random);
    }

    Value input(Type type) {
        return load(type, slot(type));
    }

    Value input(Type type, LongSupplier source) {
        return load(type, slot(type.element(), laneCount(type), source));
    }

    /** An input of those edge values that pass a test. */
    Value inputWhere(Type type, LongPredicate accepted) {
        return input(
                type,
                () -> LongStream.generate(edges(type)).filter(accepted).findFirst().orElseThrow());
    }

    /** A condition on {@code data}, of which about one lane in {@code odds} is set. */
    Value condition(Type data, int odds) {
        Type numbers = data.withElement(Scalar.integer(data.laneBits()));
        return compare(Relation.EQ, input(numbers, () -> random.nextInt(odds)), 0);
    }

    /** Stores a value whose bits must be right; a condition is stored as numbers. */
    void output(Value value) {
        if (value.type() instanceof Mask(int bits, var lanes)) {
            Vector numbers = new Vector(Scalar.integer(bits), lanes);
            output(select(value, constant(numbers, 5), constant(numbers, -2)));
        } else if (value.type() == Scalar.I1) {
            output(cast(CastOp.ZEXT, value, Scalar.I32));
        } else {
            store(slot(value.type()), value);
        }
    }

    /** Stores the result of arithmetic, in which any NaN is as good as another. */
    void computed(Value value) {
        if (value.type().element().isFloat()) {
            reals.add(new Trial.Reals(value.type().element(), roundBytes, laneCount(value.type())));
        }
        output(value);
    }

    /** Sets the {@code i64} that the last round returns. */
    void returns(Value value) {
        result = value;
    }

    Trial finish() {
        int rounds = wide ? ROUNDS : SCALAR_ROUNDS;
        int size = Trial.ARGUMENT_BYTES + rounds * roundBytes;
        Block exit = ir.function().addBlock("exit");
        Value next = offset(round, i64(roundBytes), 1);
        Value more = compare(Relation.NE, next, offset(memory(), i64(size), 1));
        ir.branch(more, Edge.to(loop, next), Edge.to(exit));
        ir.moveTo(exit).ret(result);

        ByteBuffer memory = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        for (int pair = 0; pair < Runner.ARGUMENT_PAIRS; pair++) {
            memory.putLong(random.nextLong()).putDouble(random.nextDouble());
        }
        for (int i = 0; i < rounds; i++) {
            regions.forEach(region -> fill(region, memory));
        }
        return new Trial(ir.function(), vscale, memory.array(), roundBytes, reals);
    }

    private void fill(Region region, ByteBuffer memory) {
        for (int lane = 0; lane < region.count(); lane++) {
            long bits = region.source().getAsLong();
            for (int i = 0; i < region.element().bytes(); i++) {
                memory.put((byte) (bits >>> (Byte.SIZE * i)));
            }
        }
        for (int i = 0; i < GAP; i++) {
            memory.put((byte) random.nextInt());
        }
    }

    private Value memory() {
        return ir.function().parameters().getFirst();
    }
}
