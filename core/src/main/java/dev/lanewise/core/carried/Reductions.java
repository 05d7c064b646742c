package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.carried.CarriedValue.Narrow;
import dev.lanewise.core.carried.CarriedValue.Reduction;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a reduction. Each value that depends on the phi must be the accumulator again: that
 * combined with something independent by the one operation, a choice between two such values on an
 * independent condition, or such a value cut to a narrow type.
 */
final class Reductions<V extends Node<V>> {
    private final Type type;
    private final Set<V> chain;
    private @Nullable BinaryOp op;
    private boolean ordered;
    private @Nullable Narrow narrow;

    /** The links that are sure to fit the narrow type. */
    private final Set<V> cut = new HashSet<>();

    /** The links that may hold a term of this iteration. */
    private final Set<V> updated = new HashSet<>();

    private boolean updatesTwice;

    private Reductions(Type type, Set<V> chain) {
        this.type = type;
        this.chain = chain;
    }

    /** The dependents are what depends on the phi within an iteration, in order. */
    static <V extends Node<V>> @Nullable Reduction<V> match(
            LinearLoop<V> loop, V phi, V next, List<V> dependents) {
        Reductions<V> matcher = new Reductions<>(phi.type(), new HashSet<>(dependents));
        matcher.chain.add(phi);
        matcher.cut.add(phi);
        for (V link : matcher.chain) {
            if (!matcher.chain.containsAll(loop.usersOf(link))) {
                return null; // Another phi takes it.
            }
        }
        if (!dependents.stream().allMatch(matcher::accepts) || matcher.op == null) {
            return null;
        }
        if (matcher.narrow != null && !(matcher.cut.contains(next) && isModular(matcher.op))) {
            return null;
        }
        if (matcher.ordered && matcher.updatesTwice) {
            return null;
        }
        return new Reduction<>(phi, matcher.op, dependents, matcher.ordered, matcher.narrow);
    }

    /** Whether the low bits of the result depend only on the low bits of the operands. */
    private static boolean isModular(BinaryOp op) {
        return op == BinaryOp.ADD || op == BinaryOp.MUL || op.isBitwise();
    }

    private boolean accepts(V link) {
        return switch (link.op()) {
            case Select(var condition, var a, var b) -> {
                if (cut.contains(a) && cut.contains(b)) {
                    cut.add(link);
                }
                if (updated.contains(a) || updated.contains(b)) {
                    updated.add(link);
                }
                yield !chain.contains(condition) && chain.contains(a) && chain.contains(b);
            }
            case Cast(var kind, _, _) when kind == CastOp.TRUNC -> link.type() != Scalar.I1;
            case Cast(var kind, var operand, _) when kind.isExtension() ->
                    link.type().equals(type)
                            && operand.op() instanceof Cast<V>
                            && cutsTo(link, operand.type().element(), kind == CastOp.SEXT);
            case Binary(var kind, _, var mask, _)
                    when kind == BinaryOp.AND
                            && op != null
                            && op != kind
                            && (mask.is(0xFF) || mask.is(0xFFFF)) ->
                    cutsTo(link, mask.is(0xFF) ? Scalar.I8 : Scalar.I16, false);
            case Binary<V> update -> link.type().equals(type) && acceptsUpdate(link, update);
            case null, default -> false;
        };
    }

    private boolean acceptsUpdate(V link, Binary<V> update) {
        boolean onLeft = chain.contains(update.left());
        if (onLeft == chain.contains(update.right()) || !(onLeft || update.op().isCommutative())) {
            return false;
        }
        V accumulator = onLeft ? update.left() : update.right();
        BinaryOp kind =
                switch (update.op()) {
                    case SUB -> BinaryOp.ADD;
                    case FSUB -> BinaryOp.FADD;
                    default -> update.op();
                };
        boolean reorders = kind.isAssociative() || update.flags().has(Flag.REASSOC);
        boolean reduces = kind.isAssociative() || kind == BinaryOp.FADD || kind == BinaryOp.FMUL;
        if (!reduces || (op != null && op != kind) || (!reorders && kind == BinaryOp.FMUL)) {
            return false;
        }
        op = kind;
        ordered |= !reorders;
        updatesTwice |= updated.contains(accumulator);
        updated.add(link);
        return true;
    }

    private boolean cutsTo(V link, Scalar small, boolean signed) {
        Narrow found = new Narrow(small, signed);
        if (narrow != null && !narrow.equals(found)) {
            return false;
        }
        narrow = found;
        cut.add(link);
        return true;
    }
}
