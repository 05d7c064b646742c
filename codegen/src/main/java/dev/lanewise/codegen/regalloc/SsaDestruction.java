package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.TiedOperands;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.FlatList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns every constraint but "these registers will do" into copies: block parameters, tied
 * operands, fixed operands and the calling convention. Coalescing then takes most of them back.
 */
final class SsaDestruction<R extends Row> {
    private final Program<R> program;
    private final RegisterFile registers;
    private final @Nullable Variable[] variables;
    private final int[] reads;
    private final TiedOperands<R> tiedOperands;
    private List<Step<R>> steps = new ArrayList<>();

    private SsaDestruction(MachineFunction<R> function, RegisterFile registers) {
        this.registers = registers;
        program = new Program<>(function);
        variables = new Variable[function.registerCount()];
        reads = function.countReads();
        tiedOperands = new TiedOperands<>(reads.clone());
    }

    static <R extends Row> Program<R> run(MachineFunction<R> function, RegisterFile registers) {
        SsaDestruction<R> destruction = new SsaDestruction<>(function, registers);
        destruction.receiveParameters();
        function.blocks().forEach(destruction::translate);
        destruction.unifyStorage();
        return destruction.program;
    }

    private void receiveParameters() {
        List<Virtual> parameters = program.function.parameters();
        List<Location> locations = registers.locate(parameters);
        FlatList.Appender<Step.Access> received = new FlatList.Appender<>();
        steps = program.stepsOf(program.blocks().getFirst());
        for (int i = 0; i < parameters.size(); i++) {
            if (reads[parameters.get(i).id()] == 0) {
                continue;
            }
            Variable parameter = variableOf(parameters.get(i));
            if (locations.get(i) instanceof Physical register) {
                Variable incoming = momentary(parameter, register.bit());
                received.add(new Step.Access(Step.Role.WRITE, incoming));
                steps.add(new Step.Copy<>(parameter, incoming));
            } else {
                parameter.location = locations.get(i);
            }
        }
        steps.addFirst(new Step.Boundary<>(received.list()));
    }

    private void translate(MachineBlock<R> block) {
        steps = program.stepsOf(block);
        tiedOperands.enter(block);
        block.instructions().forEach(this::translate);
        if (block.exit() instanceof MachineBlock.Exit.Jump(var target, var arguments)) {
            copyAtOnce(target.parameters(), arguments);
        } else if (block.exit() instanceof MachineBlock.Exit.Return(var result) && result != null) {
            Variable outgoing =
                    momentary(variableOf(result), registers.result(result.registerClass()).bit());
            steps.add(new Step.Copy<>(outgoing, variableOf(result)));
            steps.add(new Step.Boundary<>(FlatList.of(new Step.Access(Step.Role.READ, outgoing))));
        }
    }

    private void translate(Instruction<R> instruction) {
        FlatList<InRegister> operands = tiedOperands.pass(instruction);
        FlatList.Appender<Step.Access> accesses = new FlatList.Appender<>(operands.size());
        List<Step<R>> after = new ArrayList<>(0);
        for (InRegister operand : operands) {
            if (!(operand.register() instanceof Virtual register)) {
                continue;
            }
            Variable variable = variableOf(register);
            Variable used = restrict(variable, operand.allowed());
            if (operand.input() instanceof Virtual input && !variableOf(input).equals(used)) {
                steps.add(new Step.Copy<>(used, variableOf(input)));
            }
            if (!(operand instanceof Use) && !used.equals(variable) && reads[register.id()] > 0) {
                after.add(new Step.Copy<>(variable, used));
            }
            accesses.add(new Step.Access(roleOf(operand), used));
        }
        shareTiedSources(operands, accesses.list());
        steps.add(new Step.Execute<>(instruction, accesses.list()));
        for (Step<R> copy : after) {
            steps.add(copy);
        }
    }

    /** In {@code x * x}, both inputs read the copy, so that the original can end there. */
    private void shareTiedSources(FlatList<InRegister> operands, FlatList<Step.Access> accesses) {
        for (InRegister operand : operands) {
            if (operand instanceof Tied(Virtual result, Virtual source, long allowed, var kind)
                    && kind != Tied.Kind.DISTINCT
                    && allowed == Operand.ANY
                    && variableOf(source).allowed == Operand.ANY) {
                for (Step.Access access : accesses) {
                    if (access.variable.equals(variableOf(source))) {
                        access.variable = variableOf(result);
                    }
                }
            }
        }
    }

    private static Step.Role roleOf(InRegister operand) {
        return switch (operand) {
            case Use _ -> Step.Role.READ;
            case Def def -> def.early() ? Step.Role.EARLY_WRITE : Step.Role.WRITE;
            case Tied _ -> Step.Role.UPDATE;
        };
    }

    /**
     * Narrows a variable's choice of registers, or gives a stand-in if too little would be left.
     */
    private Variable restrict(Variable variable, long allowed) {
        if (Long.bitCount(variable.allowed & allowed) < 2) {
            return momentary(variable, allowed);
        }
        variable.allowed &= allowed;
        return variable;
    }

    /** A parameter that another one still needs is saved before any is overwritten. */
    private void copyAtOnce(List<Virtual> parameters, List<Virtual> arguments) {
        if (parameters.isEmpty()) {
            return;
        }
        Map<Variable, Variable> sources = new LinkedHashMap<>();
        Map<Variable, Integer> readers = new HashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            if (!parameters.get(i).equals(arguments.get(i))) {
                sources.put(variableOf(parameters.get(i)), variableOf(arguments.get(i)));
                readers.merge(variableOf(arguments.get(i)), 1, Integer::sum);
            }
        }
        List<Variable> targets = List.copyOf(sources.keySet());
        for (Variable target : targets) {
            Variable to = target;
            while (readers.getOrDefault(to, 0) == 0 && sources.containsKey(to)) {
                Variable from = requireNonNull(sources.remove(to));
                steps.add(new Step.Copy<>(to, from));
                readers.merge(from, -1, Integer::sum);
                to = from;
            }
        }
        for (Variable target : targets) {
            if (sources.containsKey(target)) {
                rotate(target, sources);
            }
        }
    }

    /** Copies around one cycle of parameters. */
    private void rotate(Variable first, Map<Variable, Variable> sources) {
        Variable saved = program.newVariable(first.storage, Operand.ANY, Variable.State.WHOLE);
        steps.add(new Step.Copy<>(saved, first));
        for (Variable to = first; sources.containsKey(to); ) {
            Variable from = requireNonNull(sources.remove(to));
            steps.add(new Step.Copy<>(to, from.equals(first) ? saved : from));
            to = from;
        }
    }

    /** A free cast lets a wide register flow into a narrow one; both then get the wider storage. */
    private void unifyStorage() {
        List<Step.Copy<R>> copies = program.copies();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Step.Copy<R> copy : copies) {
                if (!copy.to().storage.equals(copy.from().storage)) {
                    copy.to().storage = copy.to().storage.covering(copy.from().storage);
                    copy.from().storage = copy.to().storage;
                    changed = true;
                }
            }
        }
    }

    private Variable momentary(Variable like, long allowed) {
        return program.newVariable(like.storage, allowed, Variable.State.MOMENTARY);
    }

    private Variable variableOf(Virtual register) {
        Variable variable = variables[register.id()];
        if (variable == null) {
            variable = program.newVariable(register.storage(), Operand.ANY, Variable.State.WHOLE);
            variable.constant =
                    program.function.constants().containsKey(register) ? register : null;
            variables[register.id()] = variable;
        }
        return variable;
    }
}
