package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one running function, and what each operation does to them. */
final class Frame {
    private final Memory memory;
    private final int vscale;
    private final Surroundings surroundings;
    private final @Nullable Register[] registers;

    /** Where a phi's next value waits while the other arguments of an edge are read. */
    private final @Nullable Register[] incoming;

    Frame(Function function, Memory memory, Surroundings surroundings, int vscale) {
        this.surroundings = surroundings;
        this.memory = memory;
        this.vscale = vscale;
        registers = new Register[function.valueCount()];
        incoming = new Register[function.valueCount()];
        for (Value address : function.addresses()) {
            long start =
                    switch (((Op.AddressOf<Value>) address.op()).place()) {
                        case Symbol symbol -> surroundings.addressOf(symbol);
                        case Place local ->
                                memory.map(
                                        MemorySegment.ofArray(
                                                new byte[Math.toIntExact(local.bytes())]));
                    };
            of(address).fill(start, false);
        }
    }

    Register of(Value value) {
        return registerIn(registers, value);
    }

    private Register registerIn(@Nullable Register[] table, Value value) {
        Register register = table[value.id()];
        if (register == null) {
            register = new Register(value.type(), vscale);
            register.fill(value.constant().orElse(0), !value.isConstant());
            table[value.id()] = register;
        }
        return register;
    }

    /** Takes a block's way out, which is no return. */
    Edge leave(Block block) {
        Edge edge =
                switch (block.terminator()) {
                    case Terminator.Jump(var only) -> only;
                    case Terminator.Branch(var condition, var yes, var no) ->
                            of(condition).defined(0, "a branch") != 0 ? yes : no;
                    case Terminator.Unreachable() ->
                            throw new UndefinedBehaviour("control reaches `unreachable`");
                    case Terminator.Return _ ->
                            throw new IllegalArgumentException(block + " returns");
                };
        follow(edge);
        return edge;
    }

    private void follow(Edge edge) {
        List<Value> phis = edge.target().phis();
        for (int i = 0; i < phis.size(); i++) {
            registerIn(incoming, phis.get(i)).copyFrom(0, of(edge.arguments().get(i)), 0);
        }
        for (Value phi : phis) {
            of(phi).copyFrom(0, registerIn(incoming, phi), 0);
        }
    }

    void execute(Value value) {
        Register out = of(value);
        switch (value.op()) {
            case ElementWise<Value> op -> elementWise(op, out);
            case Effect<Value> op -> effect(op, out);
            case CrossLane<Value> op -> crossLane(op, out);
            case Leaf<Value> _ -> throw new IllegalArgumentException(value + " is not executable");
        }
    }

    private void elementWise(ElementWise<Value> op, Register out) {
        switch (op) {
            case Binary(var kind, var left, var right, var flags) ->
                    binary(kind, flags, of(left), of(right), out);
            case Cast(var kind, var operand, _) -> {
                Register a = of(operand);
                for (int i = 0; i < out.size(); i++) {
                    boolean lost = Poison.isOutOfRange(kind, a.element, out.element, a.bits[i]);
                    long result = Arithmetic.cast(kind, a.element, out.element, a.bits[i]);
                    out.set(i, result, a.poison[i] || lost);
                }
            }
            case Compare(var relation, var left, var right) -> {
                Register a = of(left);
                Register b = of(right);
                for (int i = 0; i < out.size(); i++) {
                    boolean holds = Arithmetic.compare(relation, a.element, a.bits[i], b.bits[i]);
                    out.set(i, holds ? -1 : 0, a.poison[i] || b.poison[i]);
                }
            }
            case Offset(var base, var index, int scale, var flags) ->
                    offset(of(base), of(index), scale, flags, out);
            case Select(var condition, var ifTrue, var ifFalse) -> {
                Register test = of(condition);
                for (int i = 0; i < out.size(); i++) {
                    out.copy(i, of(test.bits[i] != 0 ? ifTrue : ifFalse), i);
                    out.poison[i] |= test.poison[i];
                }
            }
            case Unary(var kind, var operand) -> {
                Register a = of(operand);
                for (int i = 0; i < out.size(); i++) {
                    out.set(i, Arithmetic.unary(kind, a.element, a.bits[i]), a.poison[i]);
                }
            }
            case Fma(var left, var right, var addend, _) -> {
                Register a = of(left);
                Register b = of(right);
                Register c = of(addend);
                for (int i = 0; i < out.size(); i++) {
                    long result = Arithmetic.fma(a.element, a.bits[i], b.bits[i], c.bits[i]);
                    out.set(i, result, a.poison[i] || b.poison[i] || c.poison[i]);
                }
            }
        }
    }

    private static void binary(BinaryOp op, Flags flags, Register a, Register b, Register out) {
        Scalar type = out.element;
        for (int i = 0; i < out.size(); i++) {
            long y = op.isDivision() ? b.defined(i, "a divisor") : b.bits[i];
            // Poison may be any value, so also the one that makes a division overflow.
            long x = a.poison[i] ? type.signedMin() : a.bits[i];
            if (Arithmetic.isDefined(op, type, x, y)) {
                long result = Arithmetic.binary(op, type, x, y);
                boolean broken = Poison.breaksPromise(op, flags, type, x, y, result);
                out.set(i, result, a.poison[i] || b.poison[i] || broken);
            } else if (op.isDivision()) {
                throw new UndefinedBehaviour(
                        y == 0 ? "a division by zero" : "a division overflows");
            } else {
                out.set(i, 0, true);
            }
        }
    }

    private void offset(Register base, Register index, int scale, Flags flags, Register out) {
        long distance = index.bits[0] * scale;
        long address = base.bits[0] + distance;
        boolean escapes =
                flags.has(Flags.Flag.INBOUNDS)
                        && index.bits[0] != 0
                        && (distance / scale != index.bits[0]
                                || !memory.inOneSegment(base.bits[0], address));
        out.set(0, address, base.poison[0] || index.poison[0] || escapes);
    }

    private void crossLane(CrossLane<Value> op, Register out) {
        int count = out.size();
        switch (op) {
            case VScale() -> out.set(0, vscale, false);
            case Splat(var scalar, _) -> out.fill(of(scalar).bits[0], of(scalar).poison[0]);
            case StepVector<Value> _ -> {
                for (int i = 0; i < count; i++) {
                    out.set(i, i, false);
                }
            }
            case ActiveLanes(var limit, _) -> {
                long active = of(limit).bits[0];
                boolean poison = of(limit).poison[0] || active < 0 || active > count;
                for (int i = 0; i < count; i++) {
                    out.set(i, i < active ? -1 : 0, poison);
                }
            }
            case ExtractLane(var vector, int lane) ->
                    out.copy(0, of(vector), lane < 0 ? of(vector).size() + lane : lane);
            case InsertLane(var vector, var scalar, int lane) -> {
                out.copyFrom(0, of(vector), 0);
                out.copy(lane, of(scalar), 0);
            }
            case Slice(var vector, int index, _) -> out.copyFrom(0, of(vector), index * count);
            case Concat(var low, var high) -> {
                out.copyFrom(0, of(low), 0);
                out.copyFrom(count / 2, of(high), 0);
            }
            case Reverse(var vector) -> {
                for (int i = 0; i < count; i++) {
                    out.copy(i, of(vector), count - 1 - i);
                }
            }
            case Splice(var previous, var next) -> {
                out.copy(0, of(previous), count - 1);
                out.copyFrom(1, of(next), 0);
            }
            case Unzip(var sources, int field) -> {
                for (int i = 0; i < count; i++) {
                    int element = i * sources.size() + field;
                    out.copy(i, of(sources.get(element / count)), element % count);
                }
            }
            case Zip(var fields, int part) -> {
                for (int i = 0; i < count; i++) {
                    int element = part * count + i;
                    out.copy(i, of(fields.get(element % fields.size())), element / fields.size());
                }
            }
            case Reduce(var kind, var vector) -> {
                out.set(0, kind.identity(out.element), false);
                accumulate(kind, of(vector), out);
            }
            case OrderedSum(var start, var vector) -> {
                out.copy(0, of(start), 0);
                accumulate(BinaryOp.FADD, of(vector), out);
            }
            case DotProduct<Value> dot -> dotProduct(dot, out);
            case Scan(var kind, var vector) -> scan(kind, of(vector), out);
            case Lookup(var table, var indexes) -> lookup(of(table), of(indexes), out);
            case CountLanes(var mask) ->
                    out.set(0, -Arrays.stream(of(mask).bits).sum(), of(mask).hasPoison());
            case AnyLane(var mask) ->
                    out.set(0, firstSet(of(mask)) < of(mask).size() ? -1 : 0, of(mask).hasPoison());
            case FirstLane(var mask) -> out.set(0, firstSet(of(mask)), of(mask).hasPoison());
        }
    }

    private static void accumulate(BinaryOp op, Register vector, Register out) {
        long total = out.bits[0];
        for (long lane : vector.bits) {
            total = Arithmetic.binary(op, out.element, total, lane);
        }
        out.set(0, total, out.poison[0] || vector.hasPoison());
    }

    private static void scan(BinaryOp op, Register vector, Register out) {
        out.copy(0, vector, 0);
        for (int i = 1; i < out.size(); i++) {
            long total = Arithmetic.binary(op, out.element, out.bits[i - 1], vector.bits[i]);
            out.set(i, total, out.poison[i - 1] || vector.poison[i]);
        }
    }

    /** An index out of range gives what no real target does, to expose code that relies on it. */
    private static void lookup(Register table, Register indexes, Register out) {
        for (int i = 0; i < out.size(); i++) {
            long index = indexes.element.unsigned(indexes.bits[i]);
            if (index >= 0 && index < table.size()) {
                out.copy(i, table, (int) index);
            } else {
                out.set(i, ~index, false);
            }
            out.poison[i] |= indexes.poison[i];
        }
    }

    /** Deals the products round, as no real target does, to expose code that relies on a layout. */
    private void dotProduct(DotProduct<Value> dot, Register out) {
        Register a = of(dot.left());
        Register b = of(dot.right());
        out.copyFrom(0, of(dot.accumulator()), 0);
        for (int i = 0; i < a.size(); i++) {
            long x = dot.leftSigned() ? a.bits[i] : a.element.unsigned(a.bits[i]);
            long y = dot.rightSigned() ? b.bits[i] : b.element.unsigned(b.bits[i]);
            int lane = i % out.size();
            out.set(lane, out.bits[lane] + x * y, out.poison[lane] || a.poison[i] || b.poison[i]);
        }
    }

    private static int firstSet(Register mask) {
        int lane = 0;
        while (lane < mask.size() && mask.bits[lane] == 0) {
            lane++;
        }
        return lane;
    }

    private void effect(Op.Effect<Value> op, Register out) {
        switch (op) {
            case Call<Value> call -> call(call, out);
            case Assume(var condition) -> {
                if (of(condition).defined(0, "an assumption") == 0) {
                    throw new UndefinedBehaviour("an assumption is false");
                }
            }
            case Load(_, var address, var mask) -> load(address, null, mask, out);
            case Gather(_, var base, var indexes, var mask) -> load(base, indexes, mask, out);
            case Store(var address, var data, var mask) -> store(address, null, mask, of(data));
            case Scatter(var base, var indexes, var data, var mask) ->
                    store(base, indexes, mask, of(data));
            case ExpandLoad(_, var address, var mask) -> expandLoad(address, mask, out);
            case CompressStore(var address, var data, var mask) ->
                    compressStore(address, mask, of(data));
        }
    }

    private void expandLoad(Value base, Value mask, Register out) {
        Scalar type = out.element;
        int next = 0;
        for (int i = 0; i < out.size(); i++) {
            long bits =
                    isActive(mask, i) ? memory.load(type, address(base, null, type, next++)) : 0;
            out.set(i, bits, false);
        }
    }

    private void compressStore(Value base, Value mask, Register data) {
        int next = 0;
        for (int i = 0; i < data.size(); i++) {
            if (isActive(mask, i)) {
                long address = address(base, null, data.element, next++);
                memory.store(data.element, address, data.defined(i, "a store"));
            }
        }
    }

    private void call(Call<Value> call, Register out) {
        Symbol symbol = call.callee().symbol();
        long address =
                symbol != null
                        ? surroundings.addressOf(symbol)
                        : of(call.inputs().getFirst()).defined(0, "a call");
        long[] result =
                surroundings.call(
                        address, call.arguments().stream().map(it -> of(it).bits.clone()).toList());
        for (int i = 0; i < result.length; i++) {
            int lane = i;
            out.set(
                    i,
                    result[i],
                    call.arguments().stream()
                            .map(this::of)
                            .anyMatch(it -> it.poison[Math.min(lane, it.size() - 1)]));
        }
    }

    private void load(Value base, @Nullable Value indexes, @Nullable Value mask, Register out) {
        for (int i = 0; i < out.size(); i++) {
            Scalar type = out.element;
            long bits = isActive(mask, i) ? memory.load(type, address(base, indexes, type, i)) : 0;
            out.set(i, bits, false);
        }
    }

    private void store(Value base, @Nullable Value indexes, @Nullable Value mask, Register data) {
        for (int i = 0; i < data.size(); i++) {
            if (isActive(mask, i)) {
                long address = address(base, indexes, data.element, i);
                memory.store(data.element, address, data.defined(i, "a store"));
            }
        }
    }

    private boolean isActive(@Nullable Value mask, int lane) {
        return mask == null || of(mask).defined(lane, "the mask of a memory operation") != 0;
    }

    private long address(Value base, @Nullable Value indexes, Scalar element, int lane) {
        long index = indexes == null ? lane : of(indexes).defined(lane, "an address");
        return of(base).defined(0, "an address") + index * element.bytes();
    }
}
