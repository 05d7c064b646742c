package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import org.jspecify.annotations.Nullable;

/**
 * Saves compares and blends, once the widths of the lanes are settled.
 *
 * <pre>
 * x >= low & x <= high   =>   x + (MIN - low) <= MIN + (high - low)
 * s + (c ? x : 0)        =>   c ? s + x : s, where an operation can take a predicate
 * </pre>
 *
 * The first rotates the range to the bottom of the type, so that everything outside lies above it.
 */
public final class CheaperMasks {
    /** The values from {@code low} to {@code high} in the order of a domain. */
    private record Range(PlanValue tested, Domain domain, long low, long high) {}

    private CheaperMasks() {}

    public static void run(Draft draft) {
        for (PlanValue value : draft.loop().values()) {
            if (value.op() instanceof Binary(var op, var a, var b, _)
                    && op == AND
                    && value.type() == Scalar.I1) {
                mergeRange(PlanEditor.before(draft.plan(), value), value, rangeOf(a), rangeOf(b));
            }
        }
        Type mask = draft.register(Scalar.I32).condition();
        if (draft.target().registerClassOf(mask) == RegisterClass.PREDICATE) {
            Accumulator.of(draft.loop()).forEach(accumulator -> predicate(draft, accumulator));
        }
    }

    /** Unsigned bounds are shifted by the least value, so that all compare as signed. */
    private static @Nullable Range rangeOf(PlanValue test) {
        if (!(test.op() instanceof Compare(var relation, var x, var limit))
                || !limit.isConstant()
                || test.users().size() > 1
                || (relation.domain() != Domain.SIGNED && relation.domain() != Domain.UNSIGNED)) {
            return null;
        }
        Scalar type = x.type().element();
        long bound = type.wrap(limit.constant().orElseThrow() + bias(type, relation.domain()));
        if (bound == type.signedMin() || bound == type.signedMax()) {
            return null;
        }
        long excluded = relation.holdsIfEqual() ? 0 : 1;
        return relation.holdsIfLess()
                ? new Range(x, relation.domain(), type.signedMin(), bound - excluded)
                : new Range(x, relation.domain(), bound + excluded, type.signedMax());
    }

    private static long bias(Scalar type, Domain domain) {
        return domain == Domain.UNSIGNED ? type.signedMin() : 0;
    }

    private static void mergeRange(
            PlanEditor out, PlanValue both, @Nullable Range a, @Nullable Range b) {
        if (a == null || b == null || !a.tested().equals(b.tested()) || a.domain() != b.domain()) {
            return;
        }
        Scalar type = a.tested().type().element();
        long low = Math.max(a.low(), b.low());
        long high = Math.min(a.high(), b.high());
        if (low <= high && low != type.signedMin() && high != type.signedMax()) {
            PlanValue rotated =
                    out.binary(ADD, a.tested(), bias(type, a.domain()) + type.signedMin() - low);
            both.replaceWith(
                    out.compare(Relation.SLT, rotated, type.signedMin() + (high - low) + 1));
        }
    }

    private static void predicate(Draft draft, Accumulator accumulator) {
        Scalar type = accumulator.phi().type().element();
        long identity = type.wrap(accumulator.op().identity(type));
        if (accumulator.term().op() instanceof Select(var condition, var a, var b)
                && a.is(identity) != b.is(identity)) {
            PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
            PlanValue updated =
                    end.binary(accumulator.op(), accumulator.phi(), b.is(identity) ? a : b);
            PlanValue happens = b.is(identity) ? condition : end.not(condition);
            PlanEditor.setNext(accumulator.phi(), end.select(happens, updated, accumulator.phi()));
        }
    }
}
