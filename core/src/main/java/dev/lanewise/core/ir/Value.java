package dev.lanewise.core.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of one operation in a {@link Function}. Values compare by identity. */
public final class Value implements Node<Value> {
    private final int id;
    private final Op<Value> op;
    private final Type type;
    private final @Nullable Block block;
    private final int line;
    private String name = "";
    private @Nullable List<Value> operands;

    Value(int id, Op<Value> op, @Nullable Block block, int line) {
        this.id = id;
        this.op = op;
        this.type = op.type();
        this.block = block;
        this.line = line;
    }

    /** A number below {@link Function#valueCount}, for side tables. */
    public int id() {
        return id;
    }

    @Override
    public Op<Value> op() {
        return op;
    }

    @Override
    public Type type() {
        return type;
    }

    /** Those of {@link #op}, listed once. */
    public List<Value> operands() {
        List<Value> known = operands;
        if (known == null) {
            known = op.operands();
            operands = known;
        }
        return known;
    }

    /** The defining block; null for constants and parameters, which are available everywhere. */
    public @Nullable Block block() {
        return block;
    }

    /** The source line, or 0 if unknown. */
    public int line() {
        return line;
    }

    /** What the source calls this value, or the empty string. Names need not be unique. */
    public String name() {
        return name;
    }

    /** Gives the value a name, unless it has one or is a constant. */
    public Value named(String sourceName) {
        if (name.isEmpty() && !isConstant()) {
            name = sourceName;
        }
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** The id, so that hashed collections iterate alike in every run. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return isConstant() ? type + " " + constant().orElseThrow() : "%" + name + "." + id;
    }
}
