package dev.lanewise.core.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A basic block: phis, operations in order, and a terminator. {@link IrBuilder} fills it. */
public final class Block {
    private final int id;
    private final String name;
    final List<Value> phis = new ArrayList<>();
    final List<Value> body = new ArrayList<>();
    private final List<Block> predecessors = new ArrayList<>();
    private @Nullable Terminator terminator;

    Block(int id, String name) {
        this.id = id;
        this.name = name;
    }

    /** The block's position in {@link Function#blocks}. */
    public int id() {
        return id;
    }

    /** A label for readers. Names need not be unique. */
    public String name() {
        return name;
    }

    public List<Value> phis() {
        return Collections.unmodifiableList(phis);
    }

    /** The operations between the phis and the terminator. */
    public List<Value> body() {
        return Collections.unmodifiableList(body);
    }

    /** Whether a phi or an operation of the block gives or takes a vector or a mask. */
    public boolean hasVectors() {
        return Stream.concat(phis.stream(), body.stream())
                .anyMatch(
                        value ->
                                value.type() instanceof Type.Wide
                                        || value.operands().stream()
                                                .anyMatch(it -> it.type() instanceof Type.Wide));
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

    public List<Block> predecessors() {
        return Collections.unmodifiableList(predecessors);
    }

    public List<Block> successors() {
        return switch (terminator()) {
            case Terminator.Jump(var edge) -> List.of(edge.target());
            case Terminator.Branch(_, var yes, var no) -> List.of(yes.target(), no.target());
            case Terminator.Return _, Terminator.Unreachable _ -> List.of();
        };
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
        end.edges().forEach(edge -> edge.target().predecessors.add(this));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return name + "." + id;
    }
}
