package dev.lanewise.codegen.aarch64;

import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Value;
import java.util.function.Predicate;

/**
 * A comparison of vectors in the terms that NEON and SVE have: ordered, and never "less".
 *
 * @param negated whether the wanted mask is the complement of this comparison's
 */
record Comparison(Relation relation, Value left, Value right, boolean negated) {
    static Comparison of(Compare<Value> compare, Predicate<Relation> exists) {
        Relation wanted = compare.relation();
        boolean negated = !exists.test(wanted) && !exists.test(wanted.swapped());
        Relation relation = negated ? wanted.negated() : wanted;
        return exists.test(relation)
                ? new Comparison(relation, compare.left(), compare.right(), negated)
                : new Comparison(relation.swapped(), compare.right(), compare.left(), negated);
    }
}
