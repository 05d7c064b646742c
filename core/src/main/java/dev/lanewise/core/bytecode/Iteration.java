package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

    /** The way on from a failed check. A loop has one, which hands the state back to Java. */
    Link exit = new Link();

    /** False in a whole method, where the exit is a fault and so only for what Java throws on. */
    boolean handsBack = true;

    private final IrBuilder builder;
    private final boolean reassociates;
    private final Emitter<Value> folder;

    /** The phis that are known to be 0 or 1. */
    private final Set<Value> flags = new HashSet<>();

    private final List<Ending> endings = new ArrayList<>();

    Iteration(IrBuilder builder, boolean reassociates) {
        this.builder = builder;
        folder = new Folder<>(builder);
        this.reassociates = reassociates;
    }

    @Override
    public Value emit(Op<Value> op) {
        return folder.emit(reassociates ? Flags.allowingReordering(op) : op);
    }

    /** The value that the links bring to the current block: a phi, unless they all agree. */
    Value merge(List<Link> links, List<Value> values) {
        Value first = values.getFirst();
        if (values.stream().allMatch(first::equals)) {
            return first;
        }
        for (int index = 0; index < links.size(); index++) {
            links.get(index).arguments.add(values.get(index));
        }
        Value phi = builder.addPhi(builder.block(), first.type());
        if (values.stream().allMatch(this::isFlag)) {
            flags.add(phi);
        }
        return phi;
    }

    private boolean isFlag(Value value) {
        return value.is(0) || value.is(1) || flags.contains(value);
    }

    /** What the JVM keeps of a value that it returns as, or stores in a field of, a given type. */
    Value narrow(Value value, String descriptor) {
        return switch (descriptor) {
            case "Z" -> isFlag(value) ? value : binary(BinaryOp.AND, value, 1);
            case "B" -> resize(resize(value, Scalar.I8, true), Scalar.I32, true);
            case "S" -> resize(resize(value, Scalar.I16, true), Scalar.I32, true);
            case "C" -> resize(resize(value, Scalar.I16, false), Scalar.I32, false);
            default -> value;
        };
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
        if (condition.is(-1)) {
            return;
        }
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
