package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Clobber;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.machine.TiedOperands;
import dev.lanewise.codegen.target.RegisterFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Proves an allocation right without trusting the allocator. It runs the allocated code on symbols:
 * each location holds the set of virtual registers whose current value it has on every path, and
 * each instruction must find the registers that it was selected to read.
 */
public final class AllocationChecker<R extends Row> {
    /** Some virtual registers' common value, which takes up {@code bytes} of its location. */
    private record Content(Set<Virtual> values, int bytes) {}

    private final MachineFunction<R> function;
    private final Allocation<R> allocation;
    private final RegisterFile registers;
    private final Set<Instruction<R>> constants;
    private final Map<MachineBlock<R>, Map<Location, Content>> atEntry = new HashMap<>();
    private Map<Location, Content> state = new HashMap<>();
    private MachineBlock<R> block;

    private AllocationChecker(
            MachineFunction<R> function, Allocation<R> allocation, RegisterFile registers) {
        this.function = function;
        this.allocation = allocation;
        this.registers = registers;
        constants = new HashSet<>(function.constants().values());
        block = function.blocks().getFirst();
    }

    /** Throws an {@link IllegalStateException} that describes the first fault, if there is one. */
    public static <R extends Row> void check(
            MachineFunction<R> function, Allocation<R> allocation, RegisterFile registers) {
        new AllocationChecker<>(function, allocation, registers).run();
    }

    /** Knowledge only shrinks from one visit to the next, so a fault on any visit is real. */
    private void run() {
        List<Location> locations = registers.locate(function.parameters());
        for (int i = 0; i < locations.size(); i++) {
            Virtual parameter = function.parameters().get(i);
            state.put(locations.get(i), new Content(Set.of(parameter), Long.BYTES));
        }
        atEntry.put(block, state);
        SequencedSet<MachineBlock<R>> pending = new LinkedHashSet<>(List.of(block));
        while (!pending.isEmpty()) {
            block = pending.removeFirst();
            state = new HashMap<>(requireNonNull(atEntry.get(block)));
            replayBlock();
            block.successors().stream().filter(this::flowInto).forEach(pending::add);
        }
    }

    private void replayBlock() {
        List<Instruction<R>> executed = new ArrayList<>();
        for (Allocation.Action<R> action : allocation.actionsOf(block)) {
            switch (action) {
                case Allocation.Action.Move(var to, var from, var storage) ->
                        move(to, from, storage);
                case Allocation.Action.Execute(var selected, var allocated) -> {
                    executed.add(selected);
                    execute(selected, allocated);
                }
            }
        }
        require(
                withoutConstants(executed).equals(withoutConstants(block.instructions())),
                () -> "the instructions are not the selected ones");
        if (block.exit() instanceof MachineBlock.Exit.Jump(var target, var arguments)) {
            bind(target.parameters(), arguments);
        } else if (block.exit() instanceof MachineBlock.Exit.Return(var result) && result != null) {
            requireHeld(registers.result(result.registerClass()), result);
        }
    }

    private List<Instruction<R>> withoutConstants(List<Instruction<R>> instructions) {
        return instructions.stream().filter(each -> !constants.contains(each)).toList();
    }

    private void move(Location to, Location from, Storage storage) {
        require(to instanceof Physical || from instanceof Physical, () -> "a move has no register");
        Set<Virtual> kept = new HashSet<>(valuesIn(from));
        kept.removeIf(
                value ->
                        value.registerClass() != storage.registerClass()
                                || !storage.covering(value.storage()).equals(storage));
        if (to instanceof StackSlot slot) {
            requireInFrame(slot, storage);
            state.entrySet().removeIf(entry -> overlaps(slot, storage.bytes(), entry));
        }
        write(to, new Content(kept, storage.bytes()));
    }

    private void requireInFrame(StackSlot slot, Storage storage) {
        int end = slot.offset() + storage.bytes();
        boolean fits =
                switch (slot.area()) {
                    case FIXED ->
                            !storage.scalable()
                                    && slot.offset() >= function.scratchBytes()
                                    && end <= allocation.frame().fixedBytes();
                    case SCALABLE ->
                            storage.scalable() && end <= allocation.frame().scalableBytes();
                    case ARGUMENTS -> false;
                };
        require(fits, () -> slot + " is no place for a spill");
    }

    private static boolean overlaps(StackSlot slot, int bytes, Map.Entry<Location, Content> entry) {
        return entry.getKey() instanceof StackSlot(var area, int offset)
                && area == slot.area()
                && offset < slot.offset() + bytes
                && slot.offset() < offset + entry.getValue().bytes();
    }

    private void execute(Instruction<R> selected, Instruction<R> allocated) {
        List<InRegister> wanted = selected.registers();
        List<InRegister> given = allocated.registers();
        Iterator<InRegister> replacements = given.iterator();
        require(
                wanted.size() == given.size()
                        && selected.mapRegisters(_ -> replacements.next()).equals(allocated),
                () -> allocated + " is not " + selected);
        for (int i = 0; i < wanted.size(); i++) {
            checkConstraints(wanted.get(i), i, given);
        }
        checkInputs(selected, given);
        for (Operand operand : selected.operands()) {
            if (operand instanceof Clobber clobber) {
                registers.allocatable().stream()
                        .filter(clobber::covers)
                        .forEach(register -> write(register, new Content(Set.of(), 0)));
            }
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (!(wanted.get(i) instanceof Use)
                    && wanted.get(i).register() instanceof Virtual result) {
                if (!constants.contains(selected)) {
                    forget(List.of(result));
                }
                write((Physical) given.get(i).register(), new Content(Set.of(result), 0));
            }
        }
    }

    private void checkConstraints(InRegister wanted, int index, List<InRegister> given) {
        Register register = given.get(index).register();
        boolean fits =
                wanted.register() instanceof Physical
                        ? register.equals(wanted.register())
                        : register instanceof Physical physical
                                && physical.registerClass() == wanted.register().registerClass()
                                && (physical.bit() & wanted.allowed()) != 0;
        require(
                fits && given.get(index).equals(wanted.map(_ -> register)),
                () -> wanted + " cannot be " + given.get(index));
        boolean exclusive =
                (wanted instanceof Def def && def.early())
                        || (wanted instanceof Tied tied && tied.kind() == Tied.Kind.DISTINCT);
        for (int i = 0; i < given.size(); i++) {
            boolean bothWrite = !(wanted instanceof Use) && !(given.get(i) instanceof Use);
            if (i != index && wanted.register() instanceof Virtual && (exclusive || bothWrite)) {
                require(
                        !given.get(i).register().equals(register),
                        () -> wanted + " shares " + register);
            }
        }
    }

    private void checkInputs(Instruction<R> selected, List<InRegister> given) {
        List<InRegister> wanted = selected.registers();
        List<InRegister> read = new ArrayList<>(given);
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i) instanceof Tied tied
                    && !valuesIn((Physical) given.get(i).register()).contains(tied.source())
                    && TiedOperands.partner(selected, tied) >= 0) {
                Collections.swap(read, i, TiedOperands.partner(selected, tied));
            }
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i).input() instanceof Virtual input) {
                requireHeld((Physical) read.get(i).register(), input);
            }
        }
    }

    /** Each parameter is now wherever its argument is, and its old value is nowhere. */
    private void bind(List<Virtual> parameters, List<Virtual> arguments) {
        state.replaceAll(
                (_, content) -> {
                    Set<Virtual> values = new HashSet<>(content.values());
                    parameters.forEach(values::remove);
                    for (int i = 0; i < parameters.size(); i++) {
                        if (content.values().contains(arguments.get(i))) {
                            values.add(parameters.get(i));
                        }
                    }
                    return new Content(values, content.bytes());
                });
    }

    private void forget(List<Virtual> stale) {
        state.replaceAll(
                (_, content) ->
                        Collections.disjoint(content.values(), stale)
                                ? content
                                : retain(content, value -> !stale.contains(value)));
    }

    /** Returns whether the successor knows less than before, or has not been seen. */
    private boolean flowInto(MachineBlock<R> successor) {
        Map<Location, Content> known = atEntry.get(successor);
        Map<Location, Content> met = new HashMap<>(known == null ? state : known);
        met.replaceAll((location, content) -> retain(content, valuesIn(location)::contains));
        atEntry.put(successor, met);
        return !met.equals(known);
    }

    private static Content retain(Content content, Predicate<Virtual> keep) {
        Set<Virtual> values = new HashSet<>(content.values());
        values.removeIf(keep.negate());
        return new Content(values, content.bytes());
    }

    private void write(Location location, Content content) {
        if (location instanceof Physical register) {
            require(registers.allocatable().contains(register), () -> register + " is reserved");
            require(
                    !registers.calleeSaved().contains(register)
                            || allocation.frame().saved().contains(register),
                    () -> register + " is written but not saved");
        }
        state.put(location, content);
    }

    private Set<Virtual> valuesIn(Location location) {
        Content content = state.get(location);
        return content == null ? Set.of() : content.values();
    }

    private void requireHeld(Location location, Virtual value) {
        require(valuesIn(location).contains(value), () -> location + " does not hold " + value);
    }

    private void require(boolean holds, Supplier<String> fault) {
        if (!holds) {
            throw new IllegalStateException(
                    "bad allocation of " + function.name() + ", " + block + ": " + fault.get());
        }
    }
}
