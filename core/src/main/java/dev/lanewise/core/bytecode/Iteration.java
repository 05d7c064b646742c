package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The IR of an iteration as it grows. Terminators are added last, since an edge's arguments are
 * known only once every path to its target is.
 */
final class Iteration implements Emitter<Value> {
    /** An edge whose target and arguments are yet to be filled in. */
    static final class Link {
        final List<Value> arguments = new ArrayList<>();
        @Nullable Block target;

        private Edge edge() {
            return new Edge(Objects.requireNonNull(target), arguments);
        }
    }

    private sealed interface Ending {}

    private record Jump(Block block, Link link) implements Ending {}

    private record Branch(Block block, Value condition, Link yes, Link no) implements Ending {}

    /** The way to the block that hands the state back to Java. */
    final Link exit = new Link();

    private final IrBuilder builder;
    private final List<Ending> endings = new ArrayList<>();

    Iteration(IrBuilder builder) {
        this.builder = builder;
    }

    @Override
    public Value emit(Op<Value> op) {
        return builder.emit(op);
    }

    /** Continues in a new block, to which the links lead. */
    Block begin(String name, List<Link> links) {
        Block block = builder.function().addBlock(name);
        links.forEach(link -> link.target = block);
        builder.moveTo(block);
        return block;
    }

    void jump(Link link) {
        endings.add(new Jump(builder.block(), link));
    }

    void branch(Value condition, Link yes, Link no) {
        endings.add(new Branch(builder.block(), condition, yes, no));
    }

    /** Leaves this iteration to Java where Java would throw. */
    void exitUnless(Value condition) {
        Link passed = new Link();
        branch(condition, passed, exit);
        begin("checked", List.of(passed));
    }

    /** Adds the terminators. Every link has its target by now. */
    void finish() {
        for (Ending ending : endings) {
            switch (ending) {
                case Jump(var block, var link) ->
                        builder.moveTo(block).terminate(new Terminator.Jump(link.edge()));
                case Branch(var block, var condition, var yes, var no) ->
                        builder.moveTo(block).branch(condition, yes.edge(), no.edge());
            }
        }
    }
}
