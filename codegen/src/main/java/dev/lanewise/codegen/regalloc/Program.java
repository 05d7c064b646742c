package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import java.util.ArrayList;
import java.util.List;

/** A function out of SSA form, which the stages of the allocator edit in place. */
final class Program<R extends Row> {
    final MachineFunction<R> function;
    final List<Variable> variables = new ArrayList<>();
    private final List<MachineBlock<R>> hottestFirst;
    private final List<List<Step<R>>> steps = new ArrayList<>();

    Program(MachineFunction<R> function) {
        this.function = function;
        function.blocks().forEach(_ -> steps.add(new ArrayList<>()));
        hottestFirst = new ArrayList<>(blocks());
        hottestFirst.sort((a, b) -> Double.compare(b.frequency(), a.frequency()));
    }

    List<MachineBlock<R>> blocks() {
        return function.blocks();
    }

    List<Step<R>> stepsOf(MachineBlock<R> block) {
        return steps.get(block.id());
    }

    Variable newVariable(Storage storage, long allowed, Variable.State state) {
        variables.add(new Variable(variables.size(), storage, allowed, state));
        return variables.getLast();
    }

    /** All copies, those that run most often first. */
    List<Step.Copy<R>> copies() {

        List<Step.Copy<R>> copies = new ArrayList<>();
        for (MachineBlock<R> block : hottestFirst) {
            for (Step<R> step : stepsOf(block)) {
                if (step instanceof Step.Copy<R> copy) {
                    copies.add(copy);
                }
            }
        }
        return copies;
    }
}
