package dev.lanewise.codegen.legalize;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;

/**
 * A made-up target with 128-bit registers and only what {@link Legality} demands.
 *
 * @param extras whether it also has a scattering of other operations, so that expansions take their
 *     other paths
 */
record MinimalLegality(boolean extras) implements Legality {
    static final int BITS = 128;

    @Override
    public int registerBits(boolean scalable) {
        return BITS;
    }

    @Override
    public boolean extendsInPlace(CastOp op, Value narrow) {
        return extras;
    }

    @Override
    public boolean extendsLoads(Scalar from, Vector to) {
        return extras;
    }

    @Override
    public boolean isLegal(Op<Value> op) {
        Type type = op.operands().isEmpty() ? op.type() : op.operands().getLast().type();
        boolean scalar = !(type instanceof Wide);
        boolean scalable = type instanceof Wide wide && wide.lanes().scalable();
        return switch (op) {
            case Op.Unary(var kind, _) ->
                    switch (kind) {
                        case SQRT, FLOOR, CEIL, ROUNDEVEN -> true;
                        case CTLZ -> extras;
                        case BITREVERSE -> extras && type.laneBits() == Byte.SIZE;
                        default -> false;
                    };
            case Op.Binary(var kind, _, var right, _) -> isLegal(kind, right, scalar || scalable);
            case Op.Compare(var relation, _, _) ->
                    switch (relation) {
                        case EQ, SGT, SLT, FOEQ, FOGT, FOLT -> true;
                        default -> scalar && !relation.isFloat();
                    };
            case Op.Cast(var kind, _, var to) ->
                    switch (kind) {
                        case TRUNC, RESIZE_MASK ->
                                scalar || CastStep.first(kind, (Wide) type, (Wide) to) == null;
                        case ZEXT, SEXT -> scalar || extras || to.laneBits() == 2 * type.laneBits();
                        case SITOFP, FPTOSI ->
                                scalar
                                        || ((scalable || extras)
                                                && to.laneBits() == type.laneBits());
                        case FPTOSI_SAT -> extras && to.laneBits() == type.laneBits();
                        case UITOFP, FPTOUI, TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED -> false;
                        case FPEXT, FPTRUNC, BITCAST, PTRTOINT, INTTOPTR -> true;
                    };
            case Op.Select<Value> _, Op.Splat<Value> _ -> !(op.type() instanceof Mask);
            case Op.ExtractLane<Value> _ -> !(type instanceof Mask);
            case Op.Reverse<Value> _ -> scalable && !(type instanceof Mask);
            case Op.Splice<Value> _, Op.OrderedSum<Value> _ -> scalable;
            case Op.Zip<Value> _, Op.Unzip<Value> _ ->
                    scalable
                            ? op.operands().size() % 2 != 0 || op.operands().size() == 2
                            : extras && op.operands().size() == 2;
            case Op.ActiveLanes<Value> _, Op.FirstLane<Value> _ -> extras;
            case Op.Reduce<Value> _, Op.DotProduct<Value> _, Op.Scan<Value> _ -> false;
            case Op.CountLanes<Value> _ -> extras;
            case Op.CompressStore<Value> _, Op.ExpandLoad<Value> _ ->
                    !extras || ((Wide) type).lanes().minimum() <= 4;
            case Op.Gather(_, _, _, var mask) -> scalable || mask != null;
            case Op.Scatter(_, _, _, var mask) -> scalable || mask != null;
            default -> true;
        };
    }

    private boolean isLegal(BinaryOp op, Value right, boolean complete) {
        int bits = right.type().laneBits();
        return switch (op) {
            case ADD, SUB, AND, OR, XOR, FADD, FSUB, FMUL, FDIV -> true;
            case MUL -> complete || (extras && bits > Byte.SIZE);
            case SHL, LSHR, ASHR ->
                    complete
                            || (extras
                                    && bits > Byte.SIZE
                                    && op != BinaryOp.ASHR
                                    && right.isConstant());
            case SDIV, UDIV -> complete && bits >= Integer.SIZE;
            case UMIN -> extras && bits == Integer.SIZE;
            case USUB_SAT -> extras && bits < Integer.SIZE;
            default -> false;
        };
    }
}
