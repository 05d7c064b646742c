package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Clobber;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Allocates registers by priority over live ranges: leave SSA form, coalesce, then assign and spill
 * in turns until all that is left fits. Most functions take one turn.
 */
public final class RegisterAllocator<R extends Row> {
    private final Program<R> program;
    private final RegisterFile registers;
    private final Map<RegisterClass, BitSet> written = new EnumMap<>(RegisterClass.class);

    private RegisterAllocator(MachineFunction<R> function, RegisterFile registers) {
        this.registers = registers;
        program = SsaDestruction.run(function, registers);
    }

    public static <R extends Row> Allocation<R> run(
            MachineFunction<R> function, RegisterFile registers) {
        RegisterAllocator<R> allocator = new RegisterAllocator<>(function, registers);
        allocator.assignRegisters();
        return allocator.finish();
    }

    private void assignRegisters() {
        List<Variable> spilled = new ArrayList<>(program.variables);
        spilled.removeIf(variable -> variable.location == null);
        Liveness<R> liveness = Liveness.analyze(program);
        // Parameters on the stack are never merged, so what is known of them stays true.
        Coalescing.run(program);
        do {
            if (!spilled.isEmpty()) {
                Spilling.run(program, liveness, spilled);
            }
            liveness = Liveness.analyze(program);
            spilled = assign(liveness);
        } while (!spilled.isEmpty());
    }

    private List<Variable> assign(Liveness<R> liveness) {
        List<Variable> failed = new ArrayList<>();
        for (RegisterClass registerClass : RegisterClass.values()) {
            failed.addAll(
                    Assignment.run(
                            program.variables, registerClass, liveness.hazards(), registers));
        }
        return failed;
    }

    private Allocation<R> finish() {
        StackSlots fixed = new StackSlots(StackSlot.Area.FIXED, program.function.scratchBytes());
        StackSlots scalable = new StackSlots(StackSlot.Area.SCALABLE, 0);
        program.variables.stream()
                .filter(variable -> variable.location == null && variable.range.segments() > 0)
                .sorted(Comparator.comparingInt(variable -> -variable.storage.bytes()))
                .forEach(
                        variable ->
                                (variable.storage.scalable() ? scalable : fixed).place(variable));
        List<List<Allocation.Action<R>>> blocks =
                new ArrayList<>(Collections.nCopies(program.blocks().size(), List.of()));
        program.blocks().forEach(block -> blocks.set(block.id(), actionsOf(block)));
        List<Physical> saved =
                registers.calleeSaved().stream()
                        .filter(it -> writtenOf(it).get(it.number()))
                        .toList();
        return new Allocation<>(blocks, new Frame(saved, fixed.size(), scalable.size()));
    }

    private List<Allocation.Action<R>> actionsOf(MachineBlock<R> block) {
        List<Allocation.Action<R>> actions = new ArrayList<>(program.stepsOf(block).size());
        for (Step<R> step : program.stepsOf(block)) {
            for (Step.Access access : step.accesses()) {
                if (access.role.writes() && access.variable.location instanceof Physical register) {
                    noteWritten(register);
                }
            }
            switch (step) {
                case Step.Execute(var selected, var accesses) ->
                        actions.add(
                                new Allocation.Action.Execute<>(
                                        selected, withRegisters(selected, accesses.iterator())));
                case Step.Copy<R> copy -> {
                    Location to = requireNonNull(copy.to().location);
                    Location from = requireNonNull(copy.from().location);
                    if (!to.equals(from)) {
                        actions.add(new Allocation.Action.Move<>(to, from, copy.to().storage));
                    }
                }
                case Step.Boundary<R> _ -> {}
            }
        }
        return actions;
    }

    private Instruction<R> withRegisters(Instruction<R> selected, Iterator<Step.Access> accesses) {
        for (Operand operand : selected.operands()) {
            if (operand instanceof Clobber clobber) {
                registers.calleeSaved().stream().filter(clobber::covers).forEach(this::noteWritten);
            }
        }
        return selected.mapRegisters(
                operand -> {
                    if (operand.register() instanceof Physical) {
                        return operand;
                    }
                    Physical register =
                            (Physical) requireNonNull(accesses.next().variable.location);
                    return operand.in(register);
                });
    }

    private void noteWritten(Physical register) {
        writtenOf(register).set(register.number());
    }

    private BitSet writtenOf(Physical register) {
        return written.computeIfAbsent(register.registerClass(), _ -> new BitSet());
    }
}
