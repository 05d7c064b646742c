package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.CompressStore;
import dev.lanewise.core.ir.Op.CountLanes;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.Effect;
import dev.lanewise.core.ir.Op.ExpandLoad;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.OrderedSum;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Scan;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** Which operations the selectors take: fixed vectors on NEON, and scalable ones on SVE. */
record AArch64Legality(AArch64Target target) implements Legality {
    /** Whether an operation compiles at all, by expansion if need be. */
    <V extends Node<V>> boolean supports(Op<V> op) {
        if (op instanceof Op.Call<V> || op instanceof Op.Assume<V>) {
            return true;
        }
        Type type = op.hasSideEffect() ? dataOf(op).type() : op.type();
        boolean scalable = Layout.isScalable(type);
        if ((scalable && !target.has(Feature.SVE))
                || lacksContainer(type)
                || op.operands().stream().anyMatch(operand -> lacksContainer(operand.type()))) {
            return false;
        }
        return switch (op) {
            case Load(_, _, var mask) -> mask == null || scalable;
            case Store(_, _, var mask) -> mask == null || scalable;
            // With more registers of table than a register has lanes, loading each lane is quicker.
            case Lookup(var table, _) ->
                    Layout.bits(table.type()) / Registers.VECTOR_BITS
                            <= Registers.VECTOR_BITS / type.laneBits();
            case CompressStore<V> _ -> scalable;
            case ExpandLoad<V> _ -> scalable && target.has(Feature.SVE2);
            case Scan<V> _ -> !scalable;
            case Gather<V> _, Scatter<V> _ -> scalable;
            case Zip<V> _, Unzip<V> _ ->
                    !scalable || (op.operands().size() != 5 && op.operands().size() != 7);
            default -> true;
        };
    }

    @Override
    public int registerBits(boolean scalable) {
        return scalable && !target.has(Feature.SVE) ? 0 : Registers.VECTOR_BITS;
    }

    @Override
    public boolean isLegal(Op<Value> op) {
        Type type = Layout.subject(op);
        return switch (op) {
            case CompressStore<Value> _, ExpandLoad<Value> _ ->
                    Sve.COMPACT.takes(Layout.container(type));
            case Effect<Value> _, Zip<Value> _, Unzip<Value> _ -> supports(op);
            case Scan<Value> scan -> !Layout.isScalable(type) && NeonLanes.selects(scan);
            case CountLanes<Value> _ -> Layout.isScalable(type);
            case DotProduct<Value> dot -> DotProducts.selects(dot, target);
            case Compare(var relation, _, _)
                    when relation == Relation.FONE || relation == Relation.FUEQ ->
                    false;
            default -> {
                if (type instanceof Scalar) {
                    yield isScalarLegal(op);
                }
                yield Layout.isScalable(type) ? isSveLegal(op) : isNeonLegal(op);
            }
        };
    }

    @Override
    public @Nullable Value expand(Op<Value> op, Emitter<Value> out) {
        return switch (op) {
            case DotProduct<Value> dot -> DotProducts.expand(dot, out);
            // The conversion saturates at 64 bits, and the narrowing again at 32.
            case Cast(var kind, var doubles, Vector(var element, _))
                    when kind == CastOp.FPTOSI_SAT && element == Scalar.I32 ->
                    out.cast(CastOp.TRUNC_SAT_SIGNED, out.cast(kind, doubles, Scalar.I64), element);
            default -> null;
        };
    }

    @Override
    public boolean castsInOneStep(CastOp op, Wide from, Wide to) {
        return Layout.isScalable(from)
                && Math.max(from.minimumBits(), to.minimumBits()) <= Registers.VECTOR_BITS;
    }

    @Override
    public boolean extendsLoads(Scalar from, Vector to) {
        return Layout.isScalable(to);
    }

    private static boolean isScalarLegal(Op<Value> op) {
        return switch (op) {
            case Binary<Value> binary -> Scalars.selects(binary);
            case Cast(var kind, _, _) -> !saturates(kind);
            default -> true;
        };
    }

    private boolean isNeonLegal(Op<Value> op) {
        return switch (op) {
            case Unary(var kind, var operand) ->
                    (kind != UnaryOp.CTLZ && kind != UnaryOp.CTTZ)
                            || Neon.CLZ.takes(Layout.arrangement(operand.type()));
            case Binary<Value> binary -> NeonArithmetic.selects(binary) || isSveLegal(binary);
            // As a complement of EQ, an inequality can share its negation with others.
            case Compare(var relation, _, var right) ->
                    NeonMasks.selects(relation) && (relation != Relation.NE || right.is(0));
            case Cast<Value> cast -> NeonWidths.selects(cast);
            case Reduce<Value> reduce -> NeonLanes.selects(reduce);
            case ActiveLanes<Value> _, OrderedSum<Value> _ -> false;
            default -> true;
        };
    }

    private boolean isSveLegal(Op<Value> op) {
        Shape shape = Layout.element(Layout.subject(op));
        return switch (op) {
            case Binary(var kind, _, _, _) ->
                    exists(Rows.unpredicated(kind), shape) || exists(Rows.merging(kind), shape);
            case Cast(var kind, var operand, var type) when saturates(kind) ->
                    operand.type().laneBits() == 2 * type.laneBits()
                            && exists(Sve.SQXTNB, shape.wider());
            case Reduce(var kind, _) -> exists(Rows.sveReduction(kind), shape);
            default -> true;
        };
    }

    private boolean exists(@Nullable Opcode opcode, Shape shape) {
        return opcode != null && target.has(opcode, shape);
    }

    /** With one lane for each 128 bits, a container would be wider than any element. */
    private static boolean lacksContainer(Type type) {
        return Layout.isScalable(type) && Layout.lanes(type) == 1;
    }

    private static boolean saturates(CastOp op) {
        return op == CastOp.TRUNC_SAT_SIGNED || op == CastOp.TRUNC_SAT_UNSIGNED;
    }

    private static <V extends Node<V>> V dataOf(Op<V> store) {
        return store.operands().get(store instanceof Scatter<V> ? 2 : 1);
    }
}
