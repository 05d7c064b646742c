package dev.lanewise.core.text;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;

/** Finds the operation that an intrinsic spells. It is the inverse of {@link OpPrinter}. */
final class IntrinsicReader {
    private final IntrinsicCall call;
    private final Scope out;

    IntrinsicReader(IntrinsicCall call, Scope out) {
        this.call = call;
        this.out = out;
    }

    Value read() {
        String stem = call.stem();
        for (UnaryOp op : UnaryOp.values()) {
            if (stem.equals(op.spelling())) {
                return out.unary(op, at(0));
            }
        }
        for (BinaryOp op : BinaryOp.values()) {
            if (stem.equals(op.spelling()) && op != BinaryOp.ROTL) {
                return out.emit(new Op.Binary<>(op, at(0), at(1), call.flags()));
            } else if (stem.equals(Intrinsic.reduction(op))) {
                return reduce(op);
            } else if (stem.equals(Intrinsic.SCAN.by(op))) {
                return out.emit(new Op.Scan<>(op, at(0)));
            }
        }
        for (CastOp op : CastOp.values()) {
            if (stem.equals(op.spelling())) {
                return out.emit(new Op.Cast<>(op, at(0), call.type()));
            }
        }
        String withoutCount = stem.replaceFirst("(?<=zip)[0-9]$", "");
        for (Intrinsic intrinsic : Intrinsic.values()) {
            if (withoutCount.equals(intrinsic.stem())) {
                return read(intrinsic);
            }
        }
        return new Expansions(out).expand(call);
    }

    private Value at(int index) {
        return call.argument(index);
    }

    /** An argument that, if it is a mask, has the width of the result. */
    private Value likeResult(int index) {
        return at(index).type() instanceof Mask mask && call.type() instanceof Mask result
                ? out.fit(at(index), new Mask(result.laneBits(), mask.lanes()))
                : at(index);
    }

    private Value maskAt(int index, Type data) {
        return out.fit(at(index), data.condition());
    }

    private Value reduce(BinaryOp op) {
        if (op == BinaryOp.OR && at(0).type() instanceof Mask) {
            return out.emit(new Op.AnyLane<>(at(0)));
        } else if (op != BinaryOp.FADD && op != BinaryOp.FMUL) {
            return out.emit(new Op.Reduce<>(op, at(0)));
        } else if (!call.flags().has(Flag.REASSOC)) {
            if (op == BinaryOp.FMUL) {
                throw call.name().error(call.name() + " without `reassoc` is not supported");
            }
            return out.emit(new Op.OrderedSum<>(at(0), at(1)));
        }
        Value total = out.emit(new Op.Reduce<>(op, at(1)));
        Scalar element = total.type().element();
        return at(0).is(element.wrap(op.identity(element))) ? total : out.binary(op, at(0), total);
    }

    private Value read(Intrinsic intrinsic) {
        Type type = call.type();
        int last = call.arguments().size() - 1;
        Op<Value> op =
                switch (intrinsic) {
                    case ASSUME -> new Op.Assume<>(at(0));
                    case FMA -> new Op.Fma<>(at(0), at(1), at(2));
                    case VSCALE -> new Op.VScale<>();
                    case SPLAT -> new Op.Splat<>(at(0), call.wide());
                    case STEP_VECTOR -> new Op.StepVector<>(call.typed(Vector.class));
                    case ACTIVE_LANES ->
                            new Op.ActiveLanes<>(activeCount(), call.typed(Mask.class));
                    case EXTRACT_FROM_END -> new Op.ExtractLane<>(at(0), out.immediate(at(1)));
                    case SLICE -> {
                        Lanes lanes = call.wide().lanes();
                        require(out.immediate(at(1)) % lanes.minimum() == 0);
                        int index = out.immediate(at(1)) / lanes.minimum();
                        yield new Op.Slice<>(likeResult(0), index, lanes);
                    }
                    case CONCAT -> new Op.Concat<>(likeResult(0), likeResult(1));
                    case REVERSE -> new Op.Reverse<>(likeResult(0));
                    case SPLICE -> {
                        require(at(2).is(1));
                        yield new Op.Splice<>(at(0), at(1));
                    }
                    case UNZIP, ZIP -> {
                        int index = out.immediate(at(last));
                        List<Value> group = List.copyOf(call.arguments().subList(0, last));
                        yield intrinsic == Intrinsic.ZIP
                                ? new Op.Zip<>(group, index)
                                : new Op.Unzip<>(group, index);
                    }
                    case DOT_PRODUCT ->
                            new Op.DotProduct<>(at(0), at(1), !at(3).is(0), at(2), !at(4).is(0));
                    case FIRST_LANE -> new Op.FirstLane<>(at(0));
                    case MASKED_LOAD, LOAD_IF -> new Op.Load<>(type, at(0), maskAt(1, type));
                    case MASKED_STORE, STORE_IF ->
                            new Op.Store<>(at(1), at(0), maskAt(2, at(0).type()));
                    case GATHER, MASKED_GATHER ->
                            new Op.Gather<>(
                                    call.typed(Vector.class),
                                    at(0),
                                    at(1),
                                    intrinsic == Intrinsic.GATHER ? null : maskAt(2, type));
                    case SCATTER -> new Op.Scatter<>(at(0), at(1), at(2), null);
                    case MASKED_SCATTER ->
                            new Op.Scatter<>(at(0), at(1), at(2), maskAt(3, at(2).type()));
                    case COUNT_LANES -> new Op.CountLanes<>(at(0));
                    case LOOKUP -> new Op.Lookup<>(at(0), at(1));
                    case COMPRESS_STORE ->
                            new Op.CompressStore<>(at(1), at(0), maskAt(2, at(0).type()));
                    case EXPAND_LOAD ->
                            new Op.ExpandLoad<>(call.typed(Vector.class), at(0), maskAt(1, type));
                    case REDUCE, SCAN -> throw call.name().unsupported("the intrinsic");
                };
        Value result = out.emit(op);
        if ((intrinsic == Intrinsic.MASKED_LOAD || intrinsic == Intrinsic.EXPAND_LOAD)
                && !at(2).is(0)) {
            return out.emit(new Op.Select<>(maskAt(1, type), result, at(2)));
        }
        return type == Scalar.I32 && result.type() == Scalar.I64
                ? out.resize(result, Scalar.I32, false)
                : result;
    }

    /** The printer counts from zero, to no more than the number of lanes. */
    private Value activeCount() {
        if (at(0).is(0) && at(1).type() == Scalar.I64) {
            return at(1);
        }
        Value left = out.binary(BinaryOp.USUB_SAT, at(1), at(0));
        Value lanes = out.laneCount(call.wide().lanes());
        return out.binary(BinaryOp.UMIN, out.resize(left, Scalar.I64, false), lanes);
    }

    private void require(boolean holds) {
        if (!holds) {
            throw call.name().unsupported("this index of");
        }
    }
}
