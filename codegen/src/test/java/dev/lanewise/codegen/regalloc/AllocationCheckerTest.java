package dev.lanewise.codegen.regalloc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.CountedLoop;
import dev.lanewise.codegen.Toy;
import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.select.InstructionSelection;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plants faults in a right allocation, and expects the checker to find them. */
class AllocationCheckerTest {
    private final Toy toy = new Toy();
    private final MachineFunction<Toy.Name> function = InstructionSelection.run(crowdedLoop(), toy);
    private final Allocation<Toy.Name> right = RegisterAllocator.run(function, toy.registers());

    private static Function crowdedLoop() {
        CountedLoop f = new CountedLoop();
        return f.finish(
                f.loop(
                        f.loads(Scalar.I64, 9),
                        (_, x) ->
                                IntStream.range(0, x.size())
                                        .mapToObj(
                                                i ->
                                                        f.b.binary(
                                                                List.of(
                                                                                BinaryOp.SUB,
                                                                                BinaryOp.SHL,
                                                                                BinaryOp.SDIV)
                                                                        .get(i % 3),
                                                                x.get(i),
                                                                x.get((i + 1) % x.size())))
                                        .toList()));
    }

    @Test
    void theRightAllocationPasses() {
        assertEquals(Optional.empty(), faultIn(right));
    }

    @Test
    void noInstructionCanBeDropped() {
        assertEachIsCaught(
                action -> action instanceof Allocation.Action.Execute<Toy.Name> ? List.of() : null);
    }

    @Test
    void noSpillCanBeDropped() {
        assertEachIsCaught(action -> isSpill(action) ? List.of() : null);
    }

    @Test
    void noSpillCanBeNarrower() {
        assertEachIsCaught(
                action ->
                        action instanceof Allocation.Action.Move(StackSlot to, var from, _)
                                ? List.of(
                                        new Allocation.Action.Move<>(
                                                to,
                                                from,
                                                new Storage(RegisterClass.GENERAL, 4, false)))
                                : null);
    }

    @Test
    void noSpillCanOverlapAnother() {
        Allocation<Toy.Name> packed =
                replaceAll(
                        action ->
                                action
                                                instanceof
                                                Allocation.Action.Move(
                                                        var to,
                                                        var from,
                                                        var storage)
                                        ? new Allocation.Action.Move<>(
                                                halved(to), halved(from), storage)
                                        : action);
        assertTrue(faultIn(packed).orElseThrow().contains("does not hold"));
    }

    @Test
    void aFixedOperandCannotMoveEvenIfEverythingElseDoes() {
        UnaryOperator<Register> swap =
                register ->
                        register instanceof Physical(var kind, int number)
                                        && number >= 4
                                        && number <= 5
                                ? new Physical(kind, 9 - number)
                                : register;
        assertEquals(Optional.empty(), faultIn(renamed(swap)));
        UnaryOperator<Register> swapCount =
                register ->
                        register instanceof Physical(var kind, int number)
                                        && (number == 1 || number == 4)
                                ? new Physical(kind, 5 - number)
                                : register;
        assertTrue(faultIn(renamed(swapCount)).isPresent());
    }

    @Test
    void aResultCannotGoElsewhere() {
        assertEachIsCaught(
                action ->
                        action instanceof Allocation.Action.Execute(var selected, var allocated)
                                        && allocated.operand(0) instanceof Def
                                ? List.of(
                                        new Allocation.Action.Execute<>(
                                                selected,
                                                allocated.mapRegisters(
                                                        operand ->
                                                                operand instanceof Def
                                                                        ? operand.map(
                                                                                old ->
                                                                                        new Physical(
                                                                                                old
                                                                                                        .registerClass(),
                                                                                                (operand
                                                                                                                        .number()
                                                                                                                + 1)
                                                                                                        % 8))
                                                                        : operand)))
                                : null);
    }

    @Test
    void aCalleeSavedRegisterMustBeSaved() {
        Frame careless = new Frame(List.of(), right.frame().fixedBytes(), 0);
        assertTrue(
                faultIn(new Allocation<>(right.blocks(), careless))
                        .orElseThrow()
                        .contains("not saved"));
    }

    @Test
    void aSpillMustLieInTheFrame() {
        Frame small = new Frame(right.frame().saved(), 0, 0);
        assertTrue(
                faultIn(new Allocation<>(right.blocks(), small))
                        .orElseThrow()
                        .contains("no place"));
    }

    /** Makes one change at a time, wherever {@code fault} gives a replacement. */
    private void assertEachIsCaught(
            java.util.function.Function<
                            Allocation.Action<Toy.Name>, List<Allocation.Action<Toy.Name>>>
                    fault) {
        int planted = 0;
        for (int block = 0; block < right.blocks().size(); block++) {
            for (int i = 0; i < right.blocks().get(block).size(); i++) {
                List<Allocation.Action<Toy.Name>> actions =
                        new ArrayList<>(right.blocks().get(block));
                Allocation.Action<Toy.Name> original = actions.remove(i);
                List<Allocation.Action<Toy.Name>> replacement = fault.apply(original);
                if (replacement != null) {
                    actions.addAll(i, replacement);
                    var blocks = new ArrayList<>(right.blocks());
                    blocks.set(block, actions);
                    assertTrue(
                            faultIn(new Allocation<>(blocks, right.frame())).isPresent(),
                            original::toString);
                    planted++;
                }
            }
        }
        assertTrue(planted > 2, "too few faults were planted");
    }

    private Allocation<Toy.Name> renamed(UnaryOperator<Register> rename) {
        UnaryOperator<Location> move =
                place ->
                        place instanceof Physical register
                                ? (Physical) rename.apply(register)
                                : place;
        return replaceAll(
                action ->
                        switch (action) {
                            case Allocation.Action.Execute(var selected, var allocated) ->
                                    new Allocation.Action.Execute<>(
                                            selected,
                                            allocated.mapRegisters(operand -> operand.map(rename)));
                            case Allocation.Action.Move(var to, var from, var storage) ->
                                    new Allocation.Action.Move<>(
                                            move.apply(to), move.apply(from), storage);
                        });
    }

    private Allocation<Toy.Name> replaceAll(UnaryOperator<Allocation.Action<Toy.Name>> replace) {
        return new Allocation<>(
                right.blocks().stream().map(block -> block.stream().map(replace).toList()).toList(),
                right.frame());
    }

    private static boolean isSpill(Allocation.Action<Toy.Name> action) {
        return action instanceof Allocation.Action.Move(StackSlot _, _, _);
    }

    private static Location halved(Location place) {
        return place instanceof StackSlot(var area, int offset)
                ? new StackSlot(area, offset / 2)
                : place;
    }

    private Optional<String> faultIn(Allocation<Toy.Name> allocation) {
        try {
            AllocationChecker.check(function, allocation, toy.registers());
            return Optional.empty();
        } catch (IllegalStateException e) {
            return Optional.of(e.getMessage());
        }
    }
}
