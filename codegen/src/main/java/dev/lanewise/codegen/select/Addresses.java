package dev.lanewise.codegen.select;

import dev.lanewise.codegen.target.Address;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Value;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes chains of offsets apart. */
final class Addresses {
    private static final int LONGEST_CHAIN = 6;

    private final Uses uses;
    private final LoopForest loops;

    Addresses(Uses uses, LoopForest loops) {
        this.uses = uses;
        this.loops = loops;
    }

    /** The most folded form of an address, as used in a block, that fits. */
    Address fold(Value pointer, Block block, Predicate<Address> fits) {
        Address best = new Address(pointer, null, 1, 0, 0);
        Address next = peel(best, block);
        for (int step = 0; next != null && step < LONGEST_CHAIN; step++) {
            best = fits.test(next) ? next : best;
            next = peel(next, block);
        }
        return best;
    }

    /** A value that feeds a phi is left whole, or its old value would have to outlive it. */
    private @Nullable Address peel(Address address, Block block) {
        Value base = address.base();
        Value index = address.index();
        int scale = address.scale();
        long bytes = address.displacement();
        long scalable = address.scalableDisplacement();
        if (index != null
                && index.op() instanceof Op.Binary(var op, var rest, var step, _)
                && op == BinaryOp.ADD
                && step.isConstant()
                && !uses.feedsPhi(index)) {
            return new Address(base, rest, scale, bytes + bits(step) * scale, scalable);
        }
        if (!(base.op() instanceof Op.Offset(var root, var count, int unit, _))
                || uses.feedsPhi(base)) {
            return null;
        }
        if (count.isConstant()) {
            return new Address(root, index, scale, bytes + bits(count) * unit, scalable);
        }
        long vscales = multipleOfVScale(count);
        if (vscales != 0) {
            return new Address(root, index, scale, bytes, scalable + vscales * unit);
        }
        // A sum from outside the loop takes one register, and its terms would take two.
        boolean local = Objects.equals(loops.loopOf(base.block()), loops.loopOf(block));
        return index == null && local ? new Address(root, count, unit, bytes, scalable) : null;
    }

    private static long multipleOfVScale(Value value) {
        return switch (value.op()) {
            case Op.VScale<Value> _ -> 1;
            case Op.Binary(var op, var left, var right, _)
                    when op == BinaryOp.MUL
                            && left.op() instanceof Op.VScale<Value>
                            && right.isConstant() ->
                    bits(right);
            default -> 0;
        };
    }

    private static long bits(Value constant) {
        return constant.constant().orElseThrow();
    }
}
