package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.Numbered;
import dev.lanewise.core.analysis.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A basic block of selected instructions, in SSA form. Its id says nothing of its place in the
 * layout.
 */
public final class MachineBlock<R extends Row> extends Numbered {
    /** How a block ends. Only a jump carries values, and only a jump may lead to a join. */
    public sealed interface Exit<R extends Row> {
        /** Copies the arguments to the target's parameters, all at once. */
        record Jump<R extends Row>(MachineBlock<R> target, List<Virtual> arguments)
                implements Exit<R> {}

        /**
         * The block's last instruction is a conditional jump that lacks its label.
         *
         * @param inverse the row that jumps on the opposite condition
         */
        record Branch<R extends Row>(R inverse, MachineBlock<R> ifTrue, MachineBlock<R> ifFalse)
                implements Exit<R> {}

        record Return<R extends Row>(@Nullable Virtual result) implements Exit<R> {}

        record Trap<R extends Row>() implements Exit<R> {}
    }

    private static final int ASSUMED_TRIPS = 10;

    private final @Nullable Loop loop;
    private final double frequency;
    private final List<Virtual> parameters = new ArrayList<>();
    private final List<Instruction<R>> instructions = new ArrayList<>();
    private Exit<R> exit = new Exit.Trap<>();
    private FlatList<MachineBlock<R>> successors = FlatList.of();

    public MachineBlock(int id, @Nullable Loop loop) {

        super(id);
        this.loop = loop;
        frequency = loop == null ? 1 : Math.pow(ASSUMED_TRIPS, loop.depth());
    }

    public Label label() {
        return new Label(id());
    }

    /** The closest loop around the block. */
    public @Nullable Loop loop() {
        return loop;
    }

    /** The loop around the block, if that loop contains no other. */
    public @Nullable Loop innermostLoop() {
        return loop != null && loop.isInnermost() ? loop : null;
    }

    /** A guess at how often the block runs in one call. */
    public double frequency() {
        return frequency;
    }

    /** The list itself, for selection to fill. */
    public List<Virtual> parameters() {
        return parameters;
    }

    /** The list itself, for selection to fill. */
    public List<Instruction<R>> instructions() {
        return instructions;
    }

    public Exit<R> exit() {
        return exit;
    }

    public void endWith(Exit<R> end) {
        exit = end;
        successors =
                switch (exit) {
                    case Exit.Jump(var target, _) -> FlatList.of(target);
                    case Exit.Branch(_, var ifTrue, var ifFalse) -> FlatList.of(ifTrue, ifFalse);
                    case Exit.Return<R> _, Exit.Trap<R> _ -> FlatList.of();
                };
    }

    public FlatList<MachineBlock<R>> successors() {
        return successors;
    }

    /** The registers that the exit passes on. */
    public List<Virtual> outputs() {
        return switch (exit) {
            case Exit.Jump(_, var arguments) -> arguments;
            case Exit.Return(var result) -> result == null ? List.of() : List.of(result);
            case Exit.Branch<R> _, Exit.Trap<R> _ -> List.of();
        };
    }

    @Override
    public String toString() {
        return "block " + id();
    }
}
