package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.aarch64.AccessGroups.Group;
import dev.lanewise.codegen.aarch64.AccessGroups.Pair;
import dev.lanewise.codegen.aarch64.AccessGroups.Records;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the instructions that load or store several registers: {@code ldp} and {@code stp}, and
 * {@code ld2} to {@code st4}. Selection runs backwards, so stores happen at a group's last member,
 * which it meets first, and a pair of loads at the member that it meets second.
 */
final class GroupedAccesses {
    // By the number of fields, from two.
    private static final List<Opcode> NEON_LOADS = List.of(Neon.LD2, Neon.LD3, Neon.LD4);
    private static final List<Opcode> NEON_STORES = List.of(Neon.ST2, Neon.ST3, Neon.ST4);
    private static final List<Opcode> SVE_LOADS = List.of(Sve.LD2, Sve.LD3, Sve.LD4);
    private static final List<Opcode> SVE_STORES = List.of(Sve.ST2, Sve.ST3, Sve.ST4);

    /** Three SVE registers of the greatest length fit in this many bytes. */
    private static final int THREE_REGISTERS = 1024;

    private static final int FIRST_IN_LISTS = 16;

    private final Code code;
    private final Map<Block, AccessGroups> byBlock = new HashMap<>();
    private final Map<Group, List<Register>> results = new HashMap<>();
    private final Set<Group> stored = new HashSet<>();
    private int nextRegister = FIRST_IN_LISTS;

    GroupedAccesses(Code code) {
        this.code = code;
    }

    @Nullable Group groupOf(Value access) {
        Block block = access.block();
        return block == null
                ? null
                : byBlock.computeIfAbsent(block, _ -> new AccessGroups(block, code.selection))
                        .of(access);
    }

    /** The field that an unzip takes from loads, if they are a group. */
    @Nullable Use unzipped(Unzip<Value> unzip) {
        return groupOf(unzip.sources().getFirst()) instanceof Records records
                ? awaited(records, unzip.sources().getFirst(), unzip.field())
                : null;
    }

    Use load(Value load, Group group) {
        int index = group.accesses().indexOf(load);
        if (!results.containsKey(group)) {
            return awaited(group, group.accesses().get(1 - index), index);
        }
        List<Register> loaded = results.get(group);
        Value pointer = ((Load<Value>) load.op()).address();
        Type type = load.type();
        if (group instanceof Pair) {
            pair(Neon.LDP, new Def(loaded.get(0)), new Def(loaded.get(1)), pointer, index);
        } else {
            Opcode row = (Layout.isScalable(type) ? SVE_LOADS : NEON_LOADS).get(loaded.size() - 2);
            records(row, type, consecutiveResults(loaded), addressOf(row, type, pointer));
        }
        return new Use(loaded.get(index));
    }

    void store(Group group) {
        if (!stored.add(group)) {
            return;
        }
        Store<Value> first = (Store<Value>) group.accesses().getFirst().op();
        if (group instanceof Pair) {
            Store<Value> second = (Store<Value>) group.accesses().getLast().op();
            pair(Neon.STP, code.in(first.data()), code.in(second.data()), first.address(), 0);
        } else {
            List<Use> fields = first.data().op().operands().stream().map(code::in).toList();
            Type type = first.data().type();
            Opcode row =
                    (Layout.isScalable(type) ? SVE_STORES : NEON_STORES).get(fields.size() - 2);
            records(row, type, consecutive(fields), addressOf(row, type, first.address()));
        }
    }

    /** SVE has no permutation of three registers, so a lone one goes through the stack. */
    Use unzipThree(Type type, List<Use> sources, int field) {
        Use scratch = scratch();
        for (int i = 0; i < sources.size(); i++) {
            code.emit(Sve.STR, Shape.B, sources.get(i), scratch, imm(i));
        }
        List<Register> fields = sources.stream().map(_ -> code.result(Sve.LD3)).toList();
        records(Sve.LD3, type, consecutiveResults(fields), sveAddress(scratch, 0));
        return new Use(fields.get(field));
    }

    Use zipThree(Type type, List<Use> fields, int part) {
        Use scratch = scratch();
        records(Sve.ST3, type, consecutive(fields), sveAddress(scratch, 0));
        return code.make(Sve.LDR, Shape.B, scratch, imm(part));
    }

    private Use scratch() {
        return code.make(
                Base.ADD_IMMEDIATE,
                Shape.D,
                new Use(Registers.STACK_POINTER),
                code.selection.scratch(THREE_REGISTERS));
    }

    /** A result that an earlier load of the group will define, once it is selected. */
    private Use awaited(Group group, Value loader, int index) {
        code.in(loader);
        List<Register> registers =
                results.computeIfAbsent(
                        group,
                        _ ->
                                group.accesses().stream()
                                        .map(load -> code.selection.temporary(load.type()))
                                        .toList());
        return new Use(registers.get(index));
    }

    /** The pointer is the address of register number {@code index} of the two. */
    private void pair(Neon row, Operand low, Operand high, Value pointer, int index) {
        Type type = Layout.filled(8, false);
        long before = index * 16L;
        Address address =
                code.selection.address(
                        pointer,
                        each -> row.fits(Shape.Q, Accesses.displacement(each, type) - before));
        Operand offset = imm(address.displacement() - before);
        code.emit(row, Shape.Q, low, high, code.in(address.base()), offset);
    }

    private void records(Opcode row, Type type, List<Operand> registers, List<Operand> address) {
        Shape shape = Layout.isScalable(type) ? Layout.container(type) : Layout.arrangement(type);
        code.emit(row, shape, Stream.concat(registers.stream(), address.stream()).toList());
    }

    private List<Operand> addressOf(Opcode row, Type type, Value pointer) {
        if (!Layout.isScalable(type)) {
            return List.of(code.in(pointer));
        }
        Address address =
                code.selection.address(
                        pointer, each -> row.fits(Shape.B, Accesses.displacement(each, type)));
        return sveAddress(code.in(address.base()), Accesses.displacement(address, type));
    }

    private List<Operand> sveAddress(Use base, long vectors) {
        return List.of(code.allLanes(), base, imm(vectors));
    }

    private List<Operand> consecutiveResults(List<Register> results) {
        long first = takeRegisters(results.size());
        return IntStream.range(0, results.size())
                .<Operand>mapToObj(i -> new Def(results.get(i), first << i, false))
                .toList();
    }

    private List<Operand> consecutive(List<Use> inputs) {
        long first = takeRegisters(inputs.size());
        return IntStream.range(0, inputs.size())
                .<Operand>mapToObj(i -> new Use(inputs.get(i).register(), first << i))
                .toList();
    }

    /** Lists take turns at v16 to v31, so that neighbours seldom wait for the same registers. */
    private long takeRegisters(int count) {
        int first = nextRegister + count <= 32 ? nextRegister : FIRST_IN_LISTS;
        nextRegister = first + count;
        return 1L << first;
    }
}
