package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reasons about a few truth values by their truth tables. A table is a {@code long}, so it covers
 * six independent tests; past that, every question gets the cautious answer.
 */
public final class Conditions<V extends Node<V>> {
    private static final long[] COLUMNS = {
        0xAAAAAAAAAAAAAAAAL, 0xCCCCCCCCCCCCCCCCL, 0xF0F0F0F0F0F0F0F0L,
        0xFF00FF00FF00FF00L, 0xFFFF0000FFFF0000L, 0xFFFFFFFF00000000L
    };
    private static final int DEPTH_LIMIT = 12;

    private final List<V> tests = new ArrayList<>();
    private final Map<V, Long> tables = new LinkedHashMap<>();
    private boolean overflowed;

    /** Starts with no test known. */
    public Conditions() {}

    /** Whether {@code conclusion} holds whenever {@code premise} does. Null means always. */
    public static <V extends Node<V>> boolean implies(@Nullable V premise, @Nullable V conclusion) {
        if (conclusion == null || conclusion.equals(premise)) {
            return true;
        }
        Conditions<V> logic = new Conditions<>();
        return (logic.table(premise) & ~logic.table(conclusion)) == 0 && logic.isExact();
    }

    /** The rows in which a condition holds. Null means always. */
    public long table(@Nullable V condition) {
        return condition == null ? -1 : table(condition, 0);
    }

    /** Whether the tables made so far can be trusted. */
    public boolean isExact() {
        return !overflowed;
    }

    /** The simplest condition seen so far that agrees with {@code table} on the given rows. */
    public @Nullable V simplest(long table, long rows) {
        for (Map.Entry<V, Long> seen : tables.entrySet()) {
            if (isExact() && ((seen.getValue() ^ table) & rows) == 0) {
                return seen.getKey();
            }
        }
        return null;
    }

    private long table(V value, int depth) {
        Long seen = tables.get(value);
        if (seen != null) {
            return seen;
        }
        long table;
        if (value.isConstant()) {
            table = value.is(0) ? 0 : -1;
        } else if (depth < DEPTH_LIMIT
                && value.op() instanceof Op.Binary(var op, var a, var b, _)) {
            long left = table(a, depth + 1);
            long right = table(b, depth + 1);
            table =
                    switch (op) {
                        case AND -> left & right;
                        case OR -> left | right;
                        default -> left ^ right;
                    };
        } else {
            table = column(value);
        }
        tables.put(value, table);
        return table;
    }

    private long column(V test) {
        for (int i = 0; i < tests.size(); i++) {
            if (test.op() instanceof Op.Compare<V> compare && compare.equals(tests.get(i).op())) {
                return COLUMNS[i];
            }
            if (areOpposite(tests.get(i), test)) {
                return ~COLUMNS[i];
            }
        }
        if (tests.size() == COLUMNS.length) {
            overflowed = true;
            return 0;
        }
        tests.add(test);
        return COLUMNS[tests.size() - 1];
    }

    /** Whether two compares of the same operands always differ. */
    public static <V extends Node<V>> boolean areOpposite(V first, V second) {
        return first.op() instanceof Op.Compare(Relation relation, V a, V b)
                && new Op.Compare<>(relation.negated(), a, b).equals(second.op());
    }
}
