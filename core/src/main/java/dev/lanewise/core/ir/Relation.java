package dev.lanewise.core.ir;

import java.util.Locale;

/** A comparison, as the set of outcomes for which it holds. The names are LLVM's. */
public enum Relation {
    EQ(Domain.BITS, "="),
    NE(Domain.BITS, "<>"),
    SLT(Domain.SIGNED, "<"),
    SLE(Domain.SIGNED, "<="),
    SGT(Domain.SIGNED, ">"),
    SGE(Domain.SIGNED, ">="),
    ULT(Domain.UNSIGNED, "<"),
    ULE(Domain.UNSIGNED, "<="),
    UGT(Domain.UNSIGNED, ">"),
    UGE(Domain.UNSIGNED, ">="),
    FOEQ(Domain.FLOAT, "="),
    FONE(Domain.FLOAT, "<>"),
    FOLT(Domain.FLOAT, "<"),
    FOLE(Domain.FLOAT, "<="),
    FOGT(Domain.FLOAT, ">"),
    FOGE(Domain.FLOAT, ">="),
    FORD(Domain.FLOAT, "<=>"),
    FUEQ(Domain.FLOAT, "=?"),
    FUNE(Domain.FLOAT, "<>?"),
    FULT(Domain.FLOAT, "<?"),
    FULE(Domain.FLOAT, "<=?"),
    FUGT(Domain.FLOAT, ">?"),
    FUGE(Domain.FLOAT, ">=?"),
    FUNO(Domain.FLOAT, "?");

    /** How the operands' bits are read. */
    public enum Domain {
        BITS,
        SIGNED,
        UNSIGNED,
        FLOAT
    }

    private static final Relation[] ALL = values();

    private final Domain domain;
    private final boolean less;
    private final boolean equal;
    private final boolean greater;
    private final boolean unordered;

    Relation(Domain domain, String outcomes) {
        this.domain = domain;
        less = outcomes.contains("<");
        equal = outcomes.contains("=");
        greater = outcomes.contains(">");
        unordered = outcomes.contains("?");
    }

    /** The relation that holds for exactly these outcomes, which are neither none nor all. */
    public static Relation of(
            Domain domain, boolean less, boolean equal, boolean greater, boolean unordered) {
        Domain needed = domain != Domain.FLOAT && less == greater ? Domain.BITS : domain;
        for (Relation relation : ALL) {
            if (relation.domain == needed
                    && relation.less == less
                    && relation.equal == equal
                    && relation.greater == greater
                    && relation.unordered == unordered) {
                return relation;
            }
        }
        throw new IllegalArgumentException("a constant is not a relation");
    }

    public Domain domain() {
        return domain;
    }

    public boolean isFloat() {
        return domain == Domain.FLOAT;
    }

    public boolean holdsIfLess() {
        return less;
    }

    public boolean holdsIfEqual() {
        return equal;
    }

    public boolean holdsIfGreater() {
        return greater;
    }

    public boolean holdsIfUnordered() {
        return unordered;
    }

    /** The relation that holds exactly when this one does not. */
    public Relation negated() {
        return of(domain, !less, !equal, !greater, isFloat() && !unordered);
    }

    /** The same test with the operands exchanged. */
    public Relation swapped() {
        return of(domain, greater, equal, less, unordered);
    }

    /** The same integer ordering with the operands read as signed or as unsigned. */
    public Relation in(Domain other) {
        return of(other, less, equal, greater, false);
    }

    /** The operation that picks, of two numbers, the one that stands in this ordering. */
    public BinaryOp extremum() {
        return switch (domain) {
            case SIGNED -> less ? BinaryOp.SMIN : BinaryOp.SMAX;
            case UNSIGNED -> less ? BinaryOp.UMIN : BinaryOp.UMAX;
            case FLOAT -> less ? BinaryOp.FMINIMUM : BinaryOp.FMAXIMUM;
            case BITS -> throw new IllegalStateException(this + " is no ordering");
        };
    }

    /** The predicate of an {@code icmp} or {@code fcmp}. */
    public String spelling() {
        return name().substring(isFloat() ? 1 : 0).toLowerCase(Locale.ROOT);
    }
}
