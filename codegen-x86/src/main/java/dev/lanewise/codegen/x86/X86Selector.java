package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.AnyLane;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.CompressStore;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.CountLanes;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.ExpandLoad;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Op.FirstLane;
import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.InsertLane;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.Offset;
import dev.lanewise.core.ir.Op.OrderedSum;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Reverse;
import dev.lanewise.core.ir.Op.Scan;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Op.Splice;
import dev.lanewise.core.ir.Op.StepVector;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.VScale;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands each legal operation to the part of the selector that knows its kind. */
final class X86Selector implements Selector<Variant> {
    private final Builder out;
    private final Comparisons comparisons;
    private final Masks masks;
    private final FlagTests flags;
    private final ScalarArithmetic scalars;
    private final IntegerSequences integers;
    private final FloatSequences floats;
    private final Selects selects;
    private final Casts casts;
    private final MemoryAccesses memory;
    private final LaneMoves moves;

    X86Selector(Selection<Variant> selection, InstructionSet isa) {
        out = new Builder(selection, isa);
        comparisons = new Comparisons(out);
        masks = new Masks(out, comparisons);
        flags = new FlagTests(out, masks);
        scalars = new ScalarArithmetic(out, flags);
        integers = new IntegerSequences(out);
        floats = new FloatSequences(out, comparisons);
        selects = new Selects(out, comparisons, masks);
        casts = new Casts(out, scalars, floats);
        memory = new MemoryAccesses(out, masks, casts);
        moves = new LaneMoves(out);
    }

    static boolean isGeneral(Type type) {
        return type instanceof Scalar scalar && !scalar.isFloat();
    }

    private boolean isPredicate(Type type) {
        return type instanceof Mask && out.isa.hasAvx512();
    }

    @Override
    public ConditionalJump<Variant> branch(Value condition) {
        Condition holds = flags.test(condition);
        return new ConditionalJump<>(
                new Variant(holds.jump), new Variant(holds.negated().jump), List.of());
    }

    @Override
    public @Nullable Register select(Value value) {
        Type type = value.type();
        return switch (value.op()) {
            case Constant(_, long bits) -> constant(type, bits);
            case Unary<Value> op -> unary(op);
            case Binary<Value> op -> binary(value, op);
            case Fma(var left, var right, var addend, _) -> floats.fma(left, right, addend);
            case Compare(var relation, var left, var right) ->
                    type instanceof Mask
                            ? comparisons.compare(relation, left, right, null)
                            : flags.materialize(value);
            case Select<Value> op ->
                    isGeneral(type)
                            ? scalars.select(op.condition(), op.ifTrue(), op.ifFalse())
                            : selects.select(op);
            case Cast(var op, var operand, _) -> casts.cast(op, operand, type);
            case Offset(var base, var index, int scale, _) -> scalars.offset(base, index, scale);
            case Op.CrossLane<Value> op -> crossLane(value, op);
            case Load(_, var address, var mask) -> memory.load(type, address, mask);
            case Gather(var vector, var base, var indexes, var mask) ->
                    memory.gather(vector, base, indexes, mask);
            case Store(var address, var data, var mask) -> {
                memory.store(address, data, mask);
                yield null;
            }
            case Scatter(var base, var indexes, var data, var mask) -> {
                memory.scatter(base, indexes, data, mask);
                yield null;
            }
            case ExpandLoad(_, var address, var mask) ->
                    new PackedAccesses(out, masks).expandLoad(type, address, mask);
            case CompressStore(var address, var data, var mask) -> {
                new PackedAccesses(out, masks).compressStore(address, data, mask);
                yield null;
            }
            case Op.Leaf<Value> _, Op.Call<Value> _, Op.Assume<Value> _ -> throw illegal(value);
        };
    }

    @Override
    public void improve(List<MachineBlock<Variant>> blocks) {
        if (out.isa.vectorBits() == InstructionSet.YMM && !out.isa.hasAvx512()) {
            QuadwordOrder.run(blocks, out);
        }
    }

    private Register constant(Type type, long bits) {
        if (isPredicate(type)) {
            return out.predicate(new Variant(bits == 0 ? KXORQ : KXNORQ).repeating());
        }
        return isGeneral(type) ? scalars.constant(type, bits) : moves.constant(type, bits);
    }

    private Register unary(Unary<Value> op) {
        if (isGeneral(op.type())) {
            return scalars.unary(op.op(), op.operand());
        }
        SingleInstruction single = SingleInstruction.match(op, out.isa);
        if (single != null) {
            return single.emit(out, op.type(), null);
        }
        return op.op().isFloat()
                ? floats.changeSign(op.op(), op.operand())
                : integers.unary(op.op(), op.operand());
    }

    private Register binary(Value value, Binary<Value> op) {
        Type type = op.type();
        if (isGeneral(type)) {
            return scalars.binary(op.op(), op.left(), op.right());
        } else if (isPredicate(type)) {
            return masks.logic(op.op(), op.left(), op.right());
        }
        Register combined = selects.asUpdate(op);
        if (combined == null && op.op().isBitwise()) {
            combined = new BitwiseLogic(out).combine(value, op);
        }
        if (combined != null) {
            return combined;
        }
        SingleInstruction single = SingleInstruction.match(op, out.isa);
        if (single != null) {
            return single.emit(out, type, null);
        }
        return op.op().isFloat()
                ? floats.extreme(op.op() == BinaryOp.FMAXIMUM, op.left(), op.right())
                : integers.binary(op.op(), op.left(), op.right());
    }

    private Register crossLane(Value value, Op.CrossLane<Value> op) {
        Type type = value.type();
        return switch (op) {
            case Splat(var scalar, _) ->
                    type instanceof Mask
                            ? masks.splat(scalar, bitsOf(type))
                            : moves.splat(scalar, type);
            case StepVector<Value> _ -> out.table(type.laneBits(), bitsOf(type), lane -> lane);
            case ActiveLanes(var count, _) -> masks.activeLanes(count);
            case ExtractLane(var vector, int lane) -> {
                int index = Math.floorMod(lane, lanesOf(vector.type()));
                yield type == Scalar.I1
                        ? masks.extract(vector, index)
                        : moves.extract(vector, index);
            }
            case InsertLane(var vector, var scalar, int lane) -> moves.insert(vector, scalar, lane);
            case Slice(var vector, int index, var lanes) -> {
                int size = ((Wide) type).minimumBits();
                yield isPredicate(type)
                        ? masks.slice(vector, index * lanes.minimum())
                        : moves.bytesFrom(vector, index * size / Byte.SIZE, size);
            }
            case Concat(var low, var high) ->
                    isPredicate(type) ? masks.concat(low, high) : concat(low, high);
            case Reverse(var vector) ->
                    isPredicate(type)
                            ? masks.reverse(vector)
                            : moves.reverse(type, out.register(vector));
            case Splice(var previous, var next) -> moves.splice(previous, next);
            case Unzip(var sources, int field) -> moves.unzip(sources, field);
            case Zip(var fields, int part) -> moves.zip(fields, part);
            case DotProduct<Value> dot -> new DotProducts(out, integers).select(dot);
            case AnyLane<Value> _ -> flags.materialize(value);
            case FirstLane(var mask) -> masks.firstLane(mask);
            case CountLanes(var mask) -> masks.count(mask);
            case Scan<Value> scan -> new Scans(out).select(scan);
            case Lookup<Value> lookup -> new TableLookups(out).select(lookup);
            case VScale<Value> _ -> out.integer(1);
            case Reduce<Value> _, OrderedSum<Value> _ -> throw illegal(value);
        };
    }

    private Register concat(Value low, Value high) {
        Register packed = new ShuffledCasts(out).join(low, high);
        packed = packed != null ? packed : casts.narrowPair(low, high);
        return packed != null ? packed : moves.concat(low, high);
    }

    private static IllegalStateException illegal(Value value) {
        return new IllegalStateException("x86 does not select " + value.op());
    }
}
