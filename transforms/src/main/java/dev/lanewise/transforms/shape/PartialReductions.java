package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Sums narrow terms, and products of them, without first widening every lane.
 *
 * <pre>
 * s += sext32(a) * zext32(b)   =>   s = accumulate(s, a, b), with a quarter as many lanes in s
 * </pre>
 *
 * Only the total of the lanes is ever read, so it does not matter which lane receives a product. A
 * plain term is a product with 1.
 */
public final class PartialReductions {
    /** {@code mask ? left * right : 0}. */
    private record Product(PlanValue mask, PlanValue left, PlanValue right) {}

    private static final int MOST_PRODUCTS = 8;

    private final Draft draft;
    private final LoopBits bits;
    private final PlanEditor end;

    private PartialReductions(Draft draft) {
        this.draft = draft;
        bits = new LoopBits(draft);
        end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
    }

    /** Whether the loop has an integer sum, without which the pass has nothing to look at. */
    public static boolean mayApply(Draft draft) {
        return Accumulator.of(draft.loop()).stream().anyMatch(sum -> sum.op() == ADD);
    }

    public static Optional<Refusal> run(Draft draft) {
        PartialReductions pass = new PartialReductions(draft);
        boolean changed = false;
        for (Accumulator sum : Accumulator.of(draft.loop())) {
            changed |= sum.op() == ADD && pass.rewrite(sum);
        }
        return changed
                ? Optional.empty()
                : Optional.of(new Refusal(Kind.COST, 0, "no sum has terms that are narrow enough"));
    }

    private boolean rewrite(Accumulator sum) {
        for (Scalar narrow : LoopBits.WIDTHS) {
            List<Product> products = new ArrayList<>();
            if (narrow.bits() < sum.phi().type().laneBits()
                    && split(sum.term(), end.always(), narrow, products, 0)
                    && products.stream().allMatch(it -> isSupported(sum.phi(), it, narrow))) {
                PlanValue total = sum.phi();
                for (Product product : products) {
                    total = end.add(accumulate(total, product, narrow));
                }
                PlanEditor.setNext(sum.phi(), total);
                return true;
            }
        }
        return false;
    }

    private boolean split(
            PlanValue term, PlanValue mask, Scalar narrow, List<Product> products, int depth) {
        if (bits.fits(term, narrow)) {
            return products.add(new Product(mask, term, end.constant(term.type(), 1)));
        }
        if (depth == MOST_PRODUCTS || products.size() == MOST_PRODUCTS) {
            return false;
        }
        return switch (term.op()) {
            case Binary(var op, var a, var b, _) when op == MUL ->
                    bits.fits(a, narrow)
                            && bits.fits(b, narrow)
                            && products.add(new Product(mask, a, b));
            case Binary(var op, var a, var b, _) when op == ADD && isExact(term) ->
                    split(a, mask, narrow, products, depth + 1)
                            && split(b, mask, narrow, products, depth + 1);
            case Select(var condition, var a, var b) when a.is(0) || b.is(0) -> {
                PlanValue taken = end.and(mask, b.is(0) ? condition : end.not(condition));
                yield split(b.is(0) ? a : b, taken, narrow, products, depth + 1);
            }
            case Cast(var op, var inner, _) when op == CastOp.SEXT && isExact(inner) ->
                    split(inner, mask, narrow, products, depth + 1);
            case null, default -> false;
        };
    }

    /** A range that is not the whole type shows that the arithmetic did not wrap. */
    private boolean isExact(PlanValue value) {
        return bits.rangeOf(value).signedBits() < value.type().laneBits();
    }

    private Accumulate accumulate(PlanValue sum, Product product, Scalar narrow) {
        PlanValue left = end.resize(product.left(), narrow, true);
        return new Accumulate(
                sum,
                end.select(product.mask(), left, end.constant(narrow, 0)),
                isSigned(product.left(), product, narrow),
                end.resize(product.right(), narrow, true),
                isSigned(product.right(), product, narrow));
    }

    /** A factor that fits either way follows the other; bytes prefer unsigned, as sums do. */
    private boolean isSigned(PlanValue factor, Product product, Scalar narrow) {
        if (!bits.fits(factor, narrow, true) || !bits.fits(factor, narrow, false)) {
            return bits.fits(factor, narrow, true);
        }
        PlanValue other = factor.equals(product.left()) ? product.right() : product.left();
        return narrow == Scalar.I8
                ? !bits.fits(other, narrow, false)
                : bits.fits(other, narrow, true);
    }

    private boolean isSupported(PlanValue sum, Product product, Scalar narrow) {
        Type.Vector factors = draft.register(narrow);
        return draft.target()
                .supports(
                        new DotProduct<>(
                                end.constant(draft.register(sum.type().element()), 0),
                                end.constant(factors, 2),
                                isSigned(product.left(), product, narrow),
                                end.constant(factors, product.right().is(1) ? 1 : 2),
                                isSigned(product.right(), product, narrow)));
    }
}
