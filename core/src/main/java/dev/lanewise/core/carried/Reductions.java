package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.carried.CarriedValue.Narrow;
import dev.lanewise.core.carried.CarriedValue.Reduction;
import dev.lanewise.core.carried.CarriedValue.Scan;
import dev.lanewise.core.carried.CarriedValue.Updates;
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
 * Recognizes a reduction or a scan. Each value on the phi's cycle must be the accumulator again:
 * that combined with something independent by the one operation, a choice between two such values
 * on an independent condition, or such a value in another width.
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

    /** Whether the phi is extended, to be updated in a wider type. */
    private boolean widens;

    private Reductions(Type type, Set<V> chain) {
        this.type = type;
        this.chain = chain;
    }

    /** The cycle is what lies between the phi and its next value, in order. */
    static <V extends Node<V>> @Nullable CarriedValue<V> match(
            LinearLoop<V> loop, V phi, V next, List<V> cycle) {
        Reductions<V> matcher = new Reductions<>(phi.type(), new HashSet<>(cycle));
        matcher.chain.add(phi);
        matcher.cut.add(phi);
        if (!cycle.stream().allMatch(matcher::accepts) || matcher.op == null) {
            return null;
        }
        Updates<V> updates = new Updates<>(matcher.op, cycle, matcher.ordered, matcher.narrow);
        boolean changesWidth = matcher.narrow != null || matcher.widens;
        if ((changesWidth && !isModular(matcher.op))
                || (matcher.narrow != null && (matcher.widens || !matcher.cut.contains(next)))
                || (matcher.ordered && (matcher.updatesTwice || updates.isFused()))) {
            return null;
        }
        if (matcher.chain.stream()
                .allMatch(link -> matcher.chain.containsAll(loop.usersOf(link)))) {
            return new Reduction<>(phi, updates);
        }
        return matcher.ordered || updates.isFused() ? null : new Scan<>(phi, updates);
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
            case Cast(var kind, var operand, _)
                    when kind.isExtension() && operand.type().equals(type) -> {
                widens = true;
                yield type != Scalar.I1;
            }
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
            case Binary<V> update ->
                    link.type().laneBits() >= type.laneBits() && acceptsUpdate(link, update);
            case Fma(var a, var b, _, var flags) -> {
                boolean adds = op == null || op == BinaryOp.FADD;
                op = BinaryOp.FADD;
                yield adds && flags.has(Flag.REASSOC) && !chain.contains(a) && !chain.contains(b);
            }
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
