package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Graphs;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies a function, block by block in reverse postorder, so that definitions come before their
 * uses. A pass overrides the steps that it changes. Blocks that no copied edge reaches are dropped.
 */
public class Rewriter {
    protected final Function source;
    protected final IrBuilder out;
    private final @Nullable Value[] values;
    private final @Nullable Block[] blocks;
    private final UnaryOperator<Value> copier = this::copyOf;

    public Rewriter(Function source) {
        this(source, source.withSameParameters(source.returnType()));
    }

    /** The target is empty, and its parameters have the types of the source's. */
    protected Rewriter(Function source, Function target) {
        this.source = source;
        out = new IrBuilder(target);
        values = new Value[source.valueCount()];
        blocks = new Block[source.blocks().size()];
        blocks[0] = out.block();
    }

    public final Function run() {
        for (Block block : Graphs.reversePostorder(source)) {
            Block copy = blocks[block.id()];
            if (copy != null) {
                out.moveTo(copy);
                rewriteBlock(block);
            }
        }
        return out.function();
    }

    /** Fills the copy of a block, whose phis exist and in which {@link #out} stands. */
    protected void rewriteBlock(Block block) {
        for (Value value : block.body()) {
            out.atLine(value.line());
            Value copy = rewrite(value);
            if (copy != null) {
                define(value, copy.named(value.name()));
            }
        }
        rewriteTerminator(block);
    }

    /** Emits what replaces an operation, or returns null to drop one that nothing kept uses. */
    protected @Nullable Value rewrite(Value value) {
        return out.emit(onCopies(value));
    }

    /** A value's operation, on the copies of its operands. */
    protected final Op<Value> onCopies(Value value) {
        return value.op().map(copier);
    }

    protected void rewriteTerminator(Block block) {
        switch (block.terminator()) {
            case Terminator.Jump(var edge) -> out.terminate(new Terminator.Jump(copyOf(edge)));
            case Terminator.Branch(var condition, var ifTrue, var ifFalse) ->
                    out.branch(copyOf(condition), copyOf(ifTrue), copyOf(ifFalse));
            case Terminator.Return(var result) -> out.ret(result == null ? null : copyOf(result));
            case Terminator.Unreachable end -> out.terminate(end);
        }
    }

    /** A pass that drops a phi must {@link #define} it before any use is copied. */
    protected boolean keepsPhi(Value phi) {
        return true;
    }

    protected final void define(Value original, Value copy) {
        values[original.id()] = copy;
    }

    protected final Value copyOf(Value original) {
        Value copy = values[original.id()];
        if (copy != null) {
            return copy;
        }
        if (original.block() != null) {
            throw new IllegalStateException(original + " is used but was not copied");
        }
        if (original.op() instanceof Op.Parameter(_, int index)) {
            return out.function().parameters().get(index);
        }
        copy = out.emit(onCopies(original));
        define(original, copy);
        return copy;
    }

    protected final Edge copyOf(Edge edge) {
        FlatList<Value> phis = edge.target().phis();
        FlatList.Appender<Value> arguments = new FlatList.Appender<>(phis.size());
        for (int i = 0; i < phis.size(); i++) {
            if (keepsPhi(phis.get(i))) {
                arguments.add(copyOf(edge.arguments().get(i)));
            }
        }
        return new Edge(copyOf(edge.target()), arguments.list());
    }

    /** The copy of a block, made with its phis when first asked for. */
    protected final Block copyOf(Block original) {
        Block copy = blocks[original.id()];
        if (copy == null) {
            copy = out.function().addBlock(original.name());
            blocks[original.id()] = copy;
            for (Value phi : original.phis()) {
                if (keepsPhi(phi)) {
                    define(phi, out.atLine(phi.line()).addPhi(copy, phi.type()).named(phi.name()));
                }
            }
        }
        return copy;
    }
}
