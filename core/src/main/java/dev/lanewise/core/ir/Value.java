package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import org.jspecify.annotations.Nullable;

/** The result of one operation in a {@link Function}. Values compare by identity. */
public final class Value extends Node<Value> {

    private final Op<Value> op;
    private final @Nullable Block block;
    private final int line;
    private String name = "";
    private @Nullable FlatList<Value> operands;

    Value(int id, Op<Value> op, @Nullable Block block, int line) {

        super(id, op.type(), op);
        this.op = op;
        this.block = block;
        this.line = line;
    }

    @Override
    public Op<Value> op() {
        return op;
    }

    /** Those of {@link #op}, listed once. */
    public FlatList<Value> operands() {
        FlatList<Value> known = operands;
        if (known == null) {
            known = op().operands();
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
    public String toString() {
        return isConstant() ? type() + " " + constant().orElseThrow() : "%" + name + "." + id();
    }
}
