package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.CompressStore;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.ExpandLoad;
import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.InsertLane;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.OrderedSum;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Scan;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** What the selector takes. Each part of the selector answers for its own operations. */
record X86Legality(InstructionSet isa) implements Legality {
    @Override
    public int registerBits(boolean scalable) {
        return scalable ? 0 : isa.vectorBits();
    }

    @Override
    public boolean isLegal(Op<Value> op) {
        return switch (op) {
            case Unary<Value> unary -> takes(unary);
            case Binary<Value> binary -> takes(binary);
            case Compare(var relation, var left, _) ->
                    left.type() instanceof Scalar || Comparisons.takes(relation, isa);
            case Cast<Value> cast -> Casts.takes(cast, isa);
            case InsertLane(var vector, _, _) -> bitsOf(vector.type()) == XMM;
            case ActiveLanes<Value> _ -> isa.hasAvx512();
            case Unzip(var sources, _) -> shufflesAtOnce(sources.size());
            case Zip(var fields, _) -> shufflesAtOnce(fields.size());
            case Scan<Value> scan -> Scans.takes(scan, isa);
            case Lookup<Value> lookup -> TableLookups.takes(lookup, isa);
            case CompressStore(_, var data, _) -> PackedAccesses.takes(data.type(), isa);
            case ExpandLoad(var type, _, _) -> PackedAccesses.takes(type, isa);
            case DotProduct<Value> dot -> DotProducts.takes(dot);
            case Reduce<Value> _, OrderedSum<Value> _ -> false;
            default -> supports(op);
        };
    }

    @Override
    public boolean hasBitMasks() {
        return isa.hasAvx512();
    }

    @Override
    public int tableBits(int laneBits) {
        return TableLookups.tableBits(laneBits, isa);
    }

    @Override
    public @Nullable Value expand(Op<Value> op, Emitter<Value> out) {
        return switch (op) {
            case InsertLane(var vector, var scalar, int lane) -> insert(vector, scalar, lane, out);
            case Lookup<Value> lookup -> TableLookups.repeatTable(lookup, isa, out);
            default -> null;
        };
    }

    /**
     * A lane goes into its half of a wide vector, so that a run of insertions joins the halves
     * once.
     */
    private static Value insert(Value vector, Value scalar, int lane, Emitter<Value> out) {
        Lanes half = Lanes.fixed(lanesOf(vector.type()) / 2);
        Value low = out.emit(new Slice<>(vector, 0, half));
        Value high = out.emit(new Slice<>(vector, 1, half));
        boolean inLow = lane < half.minimum();
        Value changed =
                out.emit(new InsertLane<>(inLow ? low : high, scalar, lane % half.minimum()));
        return out.emit(inLow ? new Concat<>(changed, high) : new Concat<>(low, changed));
    }

    /** Whether an operation can be compiled at all, be it after expansion. */
    <V extends Node<V>> boolean supports(Op<V> op) {
        return switch (op) {
            case Lookup<V> lookup -> TableLookups.pays(lookup, isa);
            case CompressStore(_, var data, _) -> MemoryAccesses.canMask(data.type(), isa);
            case ExpandLoad(var type, _, _) -> MemoryAccesses.canMask(type, isa);
            case Fma<V> _ -> isa.has(VFMADD231PS, XMM);
            case Load(var type, _, var mask) -> mask == null || MemoryAccesses.canMask(type, isa);
            case Store(_, var data, var mask) ->
                    mask == null || MemoryAccesses.canMask(data.type(), isa);
            case Gather(var type, _, _, _) -> MemoryAccesses.canGather(type, isa);
            case Scatter(_, _, var data, _) -> MemoryAccesses.canScatter(data.type(), isa);
            default -> true;
        };
    }

    private boolean takes(Unary<Value> op) {
        if (X86Selector.isGeneral(op.type())) {
            return ScalarArithmetic.takes(op.op());
        }
        return op.op().isFloat()
                || IntegerSequences.takes(op.op())
                || SingleInstruction.match(op, isa) != null;
    }

    private boolean takes(Binary<Value> op) {
        if (X86Selector.isGeneral(op.type())) {
            return ScalarArithmetic.takes(op.op());
        }
        return op.op() == BinaryOp.FMINIMUM
                || op.op() == BinaryOp.FMAXIMUM
                || SingleInstruction.match(op, isa) != null
                || IntegerSequences.takes(op, isa);
    }

    /** Four or eight fields share most of the work if they are shuffled in stages of two. */
    private static boolean shufflesAtOnce(int fields) {
        return fields != 4 && fields != 8;
    }

    @Override
    public boolean castsInOneStep(CastOp op, Wide from, Wide to) {
        if (to.laneBits() > from.laneBits() || (op == CastOp.RESIZE_MASK && isa.hasAvx512())) {
            return true;
        }
        // Several registers are better narrowed two at a time.
        boolean saturates = op == CastOp.TRUNC_SAT_SIGNED || op == CastOp.TRUNC_SAT_UNSIGNED;
        return from.minimumBits() <= isa.vectorBits() && (!saturates || isa.hasAvx512());
    }

    @Override
    public boolean extendsInPlace(CastOp op, Value narrow) {
        return ShuffledCasts.extendsInPlace(op, narrow, isa);
    }

    @Override
    public boolean extendsLoads(Scalar from, Vector to) {
        return true;
    }
}
