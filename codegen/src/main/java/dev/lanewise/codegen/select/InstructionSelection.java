package dev.lanewise.codegen.select;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Walks a legal function backwards and hands the target each operation whose result is wanted.
 *
 * <p>A user names its operand's register before the operand is selected, so the register that the
 * selector then returns is recorded as the meaning of that name, and substituted at the end.
 */
public final class InstructionSelection<R extends Row> implements Selection<R> {
    private static final int DEEPEST_FOLD = 8;

    /** What a constant is: a value of the IR, or an instruction without its result. */
    private sealed interface Recipe {
        record OfValue(Value value) implements Recipe {}

        record OfRow(Type type, Row row, List<Operand> inputs) implements Recipe {}
    }

    /** Constants are shared by a whole nest of loops, or else within one block. */
    private record Placement(Recipe recipe, int home, boolean hoisted) {}

    private record Made<R extends Row>(Virtual register, Sequence<R> sequence) {}

    private final Function function;
    private final Target<R> target;
    private final LoopForest loops;
    private final BlockLayout<R> layout;
    private final Uses uses;
    private final UnaryOperator<Register> resolver = this::resolve;
    private final FlatList<FlatList<Value>> orders;
    private final Addresses addresses;

    private final @Nullable Virtual[] names;
    private final List<Virtual> meanings = new ArrayList<>();
    private final int[] storesBefore;
    private final boolean[] folded;
    private final Map<Placement, Made<R>> made = new HashMap<>();
    private final Map<Virtual, Instruction<R>> constants = new HashMap<>();
    private final Map<MachineBlock<R>, List<Instruction<R>>> hoisted = new HashMap<>();
    private int scratchBytes;

    private Block block;

    private MachineBlock<R> machineBlock;
    private int user = Uses.BRANCH;
    private int storesBeforeUser;
    private Sequence<R> sequence = new Sequence<>();
    private final Selector<R> selector;
    private final Calls<R> calls;

    private InstructionSelection(Function function, Target<R> target) {
        this.function = function;
        this.target = target;
        loops = new LoopForest(function);
        layout = new BlockLayout<>(function, loops);
        uses = new Uses(function);
        orders = function.blocks().map(new Schedule(function, uses)::orderOf);
        addresses = new Addresses(uses, loops);
        names = new Virtual[function.valueCount()];
        storesBefore = new int[names.length];
        folded = new boolean[names.length];
        block = function.entry();
        machineBlock = layout.of(block);
        selector = target.selector(this);
        calls = new Calls<>(function, target, this);
        scratchBytes = calls.reservedBytes();
    }

    /** Selects a function that the legalizer made. */
    public static <R extends Row> MachineFunction<R> run(Function legal, Target<R> target) {
        return new InstructionSelection<>(legal, target).selectFunction();
    }

    private MachineFunction<R> selectFunction() {
        loops.dominators().order().reversed().forEach(this::selectBlock);
        for (MachineBlock<R> selected : layout.blocks()) {
            ValueNumbering.run(
                    selected.instructions(), resolver, (a, b) -> meanings.set(a.id(), b));
        }
        layout.blocks().forEach(this::finish);
        selector.improve(layout.blocks());
        return new MachineFunction<>(
                function.name(),
                function.parameters().map(this::register),
                layout.blocks(),
                loops.loops().stream().filter(Loop::isInnermost).toList(),
                meanings.size(),
                constants,
                scratchBytes);
    }

    private void selectBlock(Block next) {
        block = next;
        FlatList<Value> order = operationsOf(block);
        storesBeforeUser = 0;
        for (Value value : order) {
            storesBefore[value.id()] = storesBeforeUser;
            storesBeforeUser += value.op().hasSideEffect() ? 1 : 0;
        }
        user = Uses.BRANCH;
        selectTerminator();
        Deque<Sequence<R>> sequences = new ArrayDeque<>();
        sequences.push(sequence);
        for (int i = order.size() - 1; i >= 0; i--) {
            Value value = order.get(i);
            if (names[value.id()] != null || value.op().hasSideEffect()) {
                selectOperation(value);
                sequences.push(sequence);
            }
        }
        sequences.forEach(selected -> selected.placeIn(machineBlock.instructions()));
        block.phis().forEach(phi -> machineBlock.parameters().add(register(phi)));
    }

    private void selectOperation(Value value) {
        if (folded[value.id()]) {
            throw new IllegalStateException(value + " is folded, and would be loaded again");
        }
        user = value.id();
        storesBeforeUser = storesBefore[user];
        sequence = new Sequence<>();
        Register result = select(value);
        Virtual name = names[value.id()];
        if (name != null) {
            meanings.set(name.id(), (Virtual) requireNonNull(result));
        }
    }

    private @Nullable Register select(Value value) {
        return switch (value.op()) {
            case Op.Call<Value> call -> calls.call(call);
            case Op.AddressOf(var place) -> calls.addressOf(place);
            case Op.Assume<Value> _ -> null;
            default -> selector.select(value);
        };
    }

    private void selectTerminator() {
        List<MachineBlock<R>> targets = new ArrayList<>();
        block.terminator().edges().forEach(edge -> targets.add(selectEdge(edge)));
        begin(layout.of(block));
        machineBlock.endWith(
                switch (block.terminator()) {
                    case Terminator.Jump(var edge) -> jump(edge);
                    case Terminator.Branch(var condition, _, _) -> {
                        Selector.ConditionalJump<R> jump = selector.branch(condition);
                        emit(new Instruction<>(jump.ifTrue(), jump.operands()));
                        yield new MachineBlock.Exit.Branch<>(
                                jump.ifFalse(), targets.getFirst(), targets.getLast());
                    }
                    case Terminator.Return(var result) ->
                            new MachineBlock.Exit.Return<>(
                                    result == null ? null : register(result));
                    case Terminator.Unreachable _ -> new MachineBlock.Exit.Trap<>();
                });
    }

    /** Fills the block on an edge, if there is one, and returns where the edge first leads. */
    private MachineBlock<R> selectEdge(Edge edge) {
        MachineBlock<R> between = layout.between(block, edge.target());
        if (between == null) {
            return layout.of(edge.target());
        }
        begin(between);
        between.endWith(jump(edge));
        sequence.placeIn(between.instructions());
        return between;
    }

    private void begin(MachineBlock<R> next) {
        machineBlock = next;
        sequence = new Sequence<>();
    }

    private MachineBlock.Exit<R> jump(Edge edge) {
        return new MachineBlock.Exit.Jump<>(
                layout.of(edge.target()), edge.arguments().map(this::register));
    }

    private void finish(MachineBlock<R> finished) {
        List<Instruction<R>> code = finished.instructions();
        code.replaceAll(instruction -> instruction.mapRegisters(operand -> operand.map(resolver)));
        // Constants may change the flags, so they cannot come between a compare and its branch.
        int at = finished.exit() instanceof MachineBlock.Exit.Branch<R> ? 0 : code.size();
        code.addAll(at, hoisted.getOrDefault(finished, List.of()));
        if (finished.exit() instanceof MachineBlock.Exit.Jump(var to, var arguments)) {
            finished.endWith(
                    new MachineBlock.Exit.Jump<>(
                            to, FlatList.copyOf(arguments).map(this::meaning)));
        } else if (finished.exit() instanceof MachineBlock.Exit.Return(var result)
                && result != null) {
            finished.endWith(new MachineBlock.Exit.Return<>(meaning(result)));
        }
    }

    private Register resolve(Register register) {
        return register instanceof Virtual name ? meaning(name) : register;
    }

    private Virtual meaning(Virtual name) {
        Virtual register = name;
        while (meanings.get(register.id()).id() != register.id()) {
            register = meanings.get(register.id());
        }
        return register;
    }

    @Override
    public Virtual register(Value value) {
        if (value.isConstant() || value.op() instanceof Op.AddressOf<Value>) {
            return materialize(new Recipe.OfValue(value), () -> requireNonNull(select(value)));
        }
        Virtual name = names[value.id()];
        if (name == null) {
            name = temporary(value.type());
            names[value.id()] = name;
        }
        return name;
    }

    @Override
    public Register invariant(Type type, R row, Operand... inputs) {
        return materialize(
                new Recipe.OfRow(type, row, List.of(inputs)), () -> define(type, row, inputs));
    }

    private Virtual materialize(Recipe recipe, Supplier<Register> select) {
        Loop nest = machineBlock.loop();
        while (nest != null && nest.parent() != null) {
            nest = nest.parent();
        }
        MachineBlock<R> home = nest == null ? machineBlock : layout.ahead(nest);
        Placement placement = new Placement(recipe, home.id(), nest != null);
        Made<R> constant = made.get(placement);
        if (constant == null) {
            Sequence<R> interrupted = sequence;
            sequence = new Sequence<>();
            constant = new Made<>((Virtual) select.get(), sequence);
            if (sequence.instructions.size() == 1
                    && isRepeatable(sequence.instructions.getFirst())) {
                constants.put(constant.register(), sequence.instructions.getFirst());
            }
            sequence = interrupted;
            made.put(placement, constant);
        }
        if (nest == null) {
            sequence.constants.add(constant.sequence());
        } else {
            constant.sequence().placeIn(hoisted.computeIfAbsent(home, _ -> new ArrayList<>()));
        }
        return constant.register();
    }

    private boolean isRepeatable(Instruction<R> instruction) {
        List<InRegister> virtuals = new ArrayList<>(instruction.registers());
        virtuals.removeIf(operand -> operand.register() instanceof Physical);
        return virtuals.size() == 1
                && virtuals.getFirst() instanceof Def result
                && Long.bitCount(result.allowed()) > 1
                && !instruction.row().writesFlags();
    }

    @Override
    public Value constant(Type type, long bits) {
        return new IrBuilder(function).constant(type, bits);
    }

    @Override
    public Virtual temporary(Type type) {
        meanings.add(new Virtual(meanings.size(), target.storageOf(type)));
        return meanings.getLast();
    }

    @Override
    public StackSlot scratch(int bytes) {
        int offset = Math.ceilDiv(calls.reservedBytes(), bytes) * bytes;
        scratchBytes = Math.max(scratchBytes, offset + bytes);
        return new StackSlot(StackSlot.Area.FIXED, offset);
    }

    @Override
    public void emit(Instruction<R> instruction) {
        sequence.instructions.add(instruction);
    }

    @Override
    public FlatList<Value> operationsOf(Block which) {
        return orders.get(which.id());
    }

    @Override
    public int useCount(Value value) {
        return uses.count(value);
    }

    @Override
    public boolean isFoldable(Value value) {
        return block.equals(value.block()) && uses.leadsOnlyTo(value, user, DEEPEST_FOLD);
    }

    @Override
    public boolean canFoldLoad(Value value) {
        return value.op() instanceof Op.Load<Value>
                && isFoldable(value)
                && storesBefore[value.id()] == storesBeforeUser
                && names[value.id()] == null
                && !folded[value.id()];
    }

    @Override
    public Op.Load<Value> foldLoad(Value value) {
        if (!canFoldLoad(value)) {
            throw new IllegalStateException(value + " is no load that can be folded here");
        }
        folded[value.id()] = true;
        return (Op.Load<Value>) value.op();
    }

    @Override
    public Address address(Value pointer, Predicate<Address> fits) {
        return addresses.fold(pointer, block, fits);
    }
}
