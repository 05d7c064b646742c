package dev.lanewise.codegen.aarch64;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.Phi;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Value;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects comparisons of fixed vectors, and choices between them. */
final class NeonMasks {
    private final Code code;

    NeonMasks(Code code) {
        this.code = code;
    }

    static boolean selects(Relation relation) {
        return Stream.of(relation, relation.negated())
                .anyMatch(each -> rowFor(each) != null || rowFor(each.swapped()) != null);
    }

    Use compare(Compare<Value> compare) {
        Comparison comparison = comparisonFor(compare);
        Use mask = emit(comparison);
        return comparison.negated() ? code.make(Neon.MVN, Shape.B16, mask) : mask;
    }

    /** The complement of a value, if that is cheaper to have than the value. */
    @Nullable Use complementOf(Value value) {
        Value complemented = Code.complemented(value);
        if (complemented != null) {
            return code.in(complemented);
        }
        if (value.op() instanceof Compare<Value> compare && code.selection.isFoldable(value)) {
            Comparison comparison = comparisonFor(compare);
            return comparison.negated() ? emit(comparison) : null;
        }
        return null;
    }

    Use choose(Select<Value> select) {
        Value condition = select.condition();
        Use complement = complementOf(condition);
        return complement != null
                ? choose(complement, condition, select.ifFalse(), select.ifTrue())
                : choose(code.in(condition), condition, select.ifTrue(), select.ifFalse());
    }

    private Use choose(Use mask, Value condition, Value ifSet, Value ifClear) {
        Shape shape = Layout.arrangement(ifSet.type());
        if (ifClear.is(0)) {
            return ifSet.is(-1) ? mask : code.make(Neon.AND, shape, code.in(ifSet), mask);
        }
        if (ifSet.is(0)) {
            return code.make(Neon.BIC, shape, code.in(ifClear), mask);
        }
        if (ifSet.is(-1)) {
            return code.make(Neon.ORR, shape, code.in(ifClear), mask);
        }
        // Masking the term, rather than choosing between sums, shortens a loop's carried chain.
        Binary<Value> sum = code.foldable(ifSet, BinaryOp.ADD);
        if (sum != null && sum.operands().contains(ifClear)) {
            Value term = sum.left().equals(ifClear) ? sum.right() : sum.left();
            return term.is(1)
                    ? code.make(Neon.SUB, shape, code.in(ifClear), mask)
                    : code.make(
                            Neon.ADD,
                            shape,
                            code.in(ifClear),
                            code.make(Neon.AND, shape, code.in(term), mask));
        }
        // The three forms differ in which input they overwrite.
        if (ifClear.op() instanceof Phi<Value> || code.isExpendable(ifClear)) {
            return code.make(Neon.BIT, shape, code.in(ifClear), code.in(ifSet), mask);
        }
        if (ifSet.op() instanceof Phi<Value> || !code.isExpendable(condition)) {
            return code.make(Neon.BIF, shape, code.in(ifSet), code.in(ifClear), mask);
        }
        return code.make(Neon.BSL, shape, mask, code.in(ifSet), code.in(ifClear));
    }

    private Use emit(Comparison comparison) {
        return code.make(
                requireNonNull(rowFor(comparison.relation())),
                Layout.arrangement(comparison.left().type()),
                code.in(comparison.left()),
                code.in(comparison.right()));
    }

    private static Comparison comparisonFor(Compare<Value> compare) {
        return Comparison.of(compare, relation -> rowFor(relation) != null);
    }

    private static @Nullable Neon rowFor(Relation relation) {
        return switch (relation) {
            case EQ -> Neon.CMEQ;
            case SGT -> Neon.CMGT;
            case SGE -> Neon.CMGE;
            case UGT -> Neon.CMHI;
            case UGE -> Neon.CMHS;
            case FOEQ -> Neon.FCMEQ;
            case FOGT -> Neon.FCMGT;
            case FOGE -> Neon.FCMGE;
            default -> null;
        };
    }
}
