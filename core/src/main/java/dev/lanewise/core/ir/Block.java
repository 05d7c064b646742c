package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.Numbered;
import org.jspecify.annotations.Nullable;

/**
 * A basic block: phis, operations in order, and a terminator. {@link IrBuilder} fills it. Its id is
 * its position in {@link Function#blocks}.
 */
public final class Block extends Numbered {

    private final String name;
    final FlatList.Appender<Value> phis = new FlatList.Appender<>();
    final FlatList.Appender<Value> body = new FlatList.Appender<>();
    private final FlatList.Appender<Block> predecessors = new FlatList.Appender<>();
    private @Nullable Terminator terminator;
    private FlatList<Block> successors = FlatList.of();

    Block(int id, String name) {

        super(id);
        this.name = name;
    }

    /** A label for readers. Names need not be unique. */
    public String name() {
        return name;
    }

    public FlatList<Value> phis() {
        return phis.list();
    }

    /** The operations between the phis and the terminator. */
    public FlatList<Value> body() {
        return body.list();
    }

    /** Whether a phi or an operation of the block gives or takes a vector or a mask. */
    public boolean hasVectors() {
        return hasVectors(phis()) || hasVectors(body());
    }

    private static boolean hasVectors(FlatList<Value> values) {
        for (Value value : values) {
            if (value.type() instanceof Type.Wide) {
                return true;
            }
            for (Value operand : value.operands()) {
                if (operand.type() instanceof Type.Wide) {
                    return true;
                }
            }
        }
        return false;
    }

    public boolean isTerminated() {
        return terminator != null;
    }

    public Terminator terminator() {
        if (terminator == null) {
            throw new IllegalStateException(this + " has no terminator");
        }
        return terminator;
    }

    public FlatList<Block> predecessors() {
        return predecessors.list();
    }

    public FlatList<Block> successors() {
        return successors;
    }

    /** The value that this block passes to a phi of one of its successors. */
    public Value argumentFor(Value phi) {
        for (Edge edge : terminator().edges()) {
            if (edge.target().equals(phi.block()) && phi.op() instanceof Op.Phi(_, int index)) {
                return edge.arguments().get(index);
            }
        }
        throw new IllegalArgumentException(phi + " is no phi of a successor of " + this);
    }

    void terminate(Terminator end) {
        if (terminator != null) {
            throw new IllegalStateException(this + " already has a terminator");
        }
        terminator = end;
        successors = end.edges().map(Edge::target);
        for (Block successor : successors) {
            successor.predecessors.add(this);
        }
    }

    @Override
    public String toString() {
        return name + "." + id();
    }
}
