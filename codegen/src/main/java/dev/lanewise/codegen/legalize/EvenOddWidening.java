package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Widens the even lanes of a register into one register and the odd lanes into another, rather than
 * the low half and the high half. Those lanes are already where they belong, so a mask or a shift
 * replaces a shuffle across the register.
 *
 * <p>A <i>web</i> is a connected set of element-wise operations on lanes of one width. If values
 * enter it only by doubling their width and leave it only by halving it, nothing sees the order of
 * its lanes: the entries all permute them alike, and the exits undo that.
 */
final class EvenOddWidening extends Rewriter {
    private final Shapes shapes;

    /** A forest over the values' numbers, with a tree for each web. */
    private final int[] parents;

    /** The values whose order of lanes matters. */
    private final BitSet ordered = new BitSet();

    /** The roots of the webs that are permuted. */
    private final BitSet entered = new BitSet();

    private EvenOddWidening(Function function, Shapes shapes) {
        super(function);
        this.shapes = shapes;
        parents = new int[function.valueCount()];
        Arrays.setAll(parents, id -> id);
    }

    static Function run(Function function, Shapes shapes) {
        List<Value> entries = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Value value : block.body()) {
                if (isEntry(value, shapes)) {
                    entries.add(value);
                }
            }
        }
        if (entries.isEmpty()) {
            return function;
        }
        EvenOddWidening pass = new EvenOddWidening(function, shapes);
        pass.findWebs(entries);
        return pass.entered.isEmpty() ? function : pass.run();
    }

    private static boolean isEntry(Value value, Shapes shapes) {
        return value.op() instanceof Op.Cast(var op, var narrow, Vector wide)
                && op.isExtension()
                && wide.laneBits() == 2 * narrow.type().laneBits()
                && !shapes.fits(wide)
                && shapes.legality().extendsInPlace(op, narrow);
    }

    private static boolean isExit(Op<Value> op) {
        return op instanceof Op.Cast(var kind, var wide, Vector narrow)
                && kind == CastOp.TRUNC
                && wide.type().laneBits() == 2 * narrow.laneBits();
    }

    private void findWebs(List<Value> entries) {
        for (Block block : source.blocks()) {
            block.phis().forEach(this::keepOrder);
            block.body().forEach(this::connect);
            block.terminator().operands().forEach(this::keepOrder);
        }
        entries.forEach(entry -> entered.set(root(entry.id())));
        ordered.stream().forEach(id -> entered.clear(root(id)));
    }

    private void connect(Value value) {
        Op<Value> op = value.op();
        boolean isInner =
                op instanceof Op.ElementWise<Value>
                        && op.operands().allMatch(it -> sameWidth(it.type(), value.type()));
        if (!isInner && !isEntry(value, shapes)) {
            keepOrder(value);
        }
        for (Value operand : op.operands()) {
            if (isInner && !isUniform(operand)) {
                parents[root(operand.id())] = root(value.id());
            } else if (!isInner && !isExit(op)) {
                keepOrder(operand);
            }
        }
    }

    private static boolean sameWidth(Type a, Type b) {
        return a instanceof Wide && a.laneBits() == b.laneBits();
    }

    private static boolean isUniform(Value value) {
        return value.isConstant() || value.op() instanceof Op.Splat<Value>;
    }

    private void keepOrder(Value value) {
        ordered.set(value.id());
    }

    private int root(int id) {
        int at = id;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    @Override
    protected Value rewrite(Value value) {
        Op<Value> op = value.op();
        if (op instanceof Op.Cast(var kind, var operand, Vector type)) {
            if (isEntry(value, shapes) && entered.get(root(value.id()))) {
                Lanes lanes = shapes.partOf((Wide) operand.type()).lanes();
                return eachRegister(copyOf(operand), lanes, part -> enter(kind, part, type));
            }
            if (isExit(op) && entered.get(root(operand.id()))) {
                Lanes lanes = shapes.partOf(type).lanes();
                return eachRegister(copyOf(operand), lanes, pair -> leave(pair, type));
            }
        }
        return out.emit(onCopies(value));
    }

    private Value enter(CastOp op, Value register, Vector wide) {
        List<Value> halves = halves(register).values();
        return join(
                Parts.of(
                        2, i -> out.cast(op, out.emit(new Op.Unzip<>(halves, i)), wide.element())));
    }

    private Value leave(Value evenAndOdd, Vector narrow) {
        Parts wide = halves(evenAndOdd);
        Parts fields = Parts.of(2, i -> out.cast(CastOp.TRUNC, wide.get(i), narrow.element()));
        return join(Parts.of(2, i -> out.emit(new Op.Zip<>(fields.values(), i))));
    }

    private Value eachRegister(Value vector, Lanes lanes, UnaryOperator<Value> convert) {
        Parts whole = new Parts(List.of(vector));
        int count = whole.partLanes().minimum() / lanes.minimum();
        return join(Parts.of(count, i -> convert.apply(whole.piece(i, lanes, out))));
    }

    private Parts halves(Value vector) {
        Lanes half = LaneExpansions.lanes(vector).dividedBy(2);
        return Parts.of(2, i -> out.emit(new Op.Slice<>(vector, i, half)));
    }

    private Value join(Parts parts) {
        return parts.joinedTo(1, (low, high) -> out.emit(new Op.Concat<>(low, high))).get(0);
    }
}
