package dev.lanewise.codegen;

import dev.lanewise.codegen.machine.ConstantPool;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.regalloc.Allocation;
import dev.lanewise.codegen.target.FrameLowering;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.analysis.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Strings allocated blocks together: drops those that only jump, turns loops so that they end in
 * their test, and adds the prologue, the epilogues and the jumps that remain.
 */
final class Linearizer<R extends Row> {
    private final Allocation<R> allocation;
    private final FrameLowering<R> lowering;
    private final MachineBlock<R> entry;

    private Linearizer(MachineBlock<R> entry, Allocation<R> allocation, FrameLowering<R> lowering) {
        this.entry = entry;
        this.allocation = allocation;
        this.lowering = lowering;
    }

    static <R extends Row> Listing<R> run(
            MachineFunction<R> function, Allocation<R> allocation, Target<R> target) {
        Linearizer<R> linearizer =
                new Linearizer<>(function.blocks().getFirst(), allocation, target.frameLowering());
        List<MachineBlock<R>> order = new ArrayList<>(function.blocks());
        order.removeIf(linearizer::onlyJumps);
        linearizer.rotateLoops(order);
        List<Listing.Section<R>> sections = new ArrayList<>();
        List<Operand.PoolConstant> constants = new ArrayList<>();
        Set<Loop> begun = new HashSet<>();
        for (int i = 0; i < order.size(); i++) {
            MachineBlock<R> block = order.get(i);
            MachineBlock<R> next = i + 1 < order.size() ? order.get(i + 1) : null;
            List<Instruction<R>> code = target.assembler().polish(linearizer.lower(block, next));
            Loop loop = block.innermostLoop();
            sections.add(
                    new Listing.Section<>(block.label(), loop != null && begun.add(loop), code));
            for (Instruction<R> instruction : code) {
                for (Operand operand : instruction.operands()) {
                    if (operand instanceof Operand.PoolConstant constant) {
                        constants.add(constant);
                    }
                }
            }
        }
        return new Listing<>(
                function.name(), sections, allocation.frame(), new ConstantPool(constants));
    }

    /** A loop's header stays even if it is empty, so that a chain of jumps always ends. */
    private boolean onlyJumps(MachineBlock<R> block) {
        Loop loop = block.loop();
        return block.exit() instanceof MachineBlock.Exit.Jump<R>
                && allocation.actionsOf(block).isEmpty()
                && !block.equals(entry)
                && (loop == null || loop.header().id() != block.id());
    }

    private MachineBlock<R> destination(MachineBlock<R> target) {
        MachineBlock<R> block = target;
        while (onlyJumps(block)) {
            block = block.successors().getFirst();
        }
        return block;
    }

    /** Moves what follows a loop's last exit to its top, so that an iteration takes one jump. */
    private void rotateLoops(List<MachineBlock<R>> order) {
        int start = 0;
        while (start < order.size()) {
            Loop loop = order.get(start).innermostLoop();
            int end = start + 1;
            while (loop != null && end < order.size() && loop.equals(order.get(end).loop())) {
                end++;
            }
            int test = end - 1;
            while (test >= start && !leavesLoop(order.get(test))) {
                test--;
            }
            if (test >= start && order.get(end - 1).exit() instanceof MachineBlock.Exit.Jump<R>) {
                Collections.rotate(order.subList(start, end), end - 1 - test);
            }
            start = end;
        }
    }

    private boolean leavesLoop(MachineBlock<R> block) {
        return block.successors().anyMatch(to -> !Objects.equals(to.loop(), block.loop()));
    }

    private List<Instruction<R>> lower(MachineBlock<R> block, @Nullable MachineBlock<R> next) {
        List<Instruction<R>> code = new ArrayList<>();
        if (block.equals(entry)) {
            code.addAll(lowering.prologue(allocation.frame()));
        }
        for (Allocation.Action<R> action : allocation.actionsOf(block)) {
            switch (action) {
                case Allocation.Action.Execute(_, var instruction) -> code.add(instruction);
                case Allocation.Action.Move(var to, var from, var storage) ->
                        code.addAll(move(to, from, storage));
            }
        }
        switch (block.exit()) {
            case MachineBlock.Exit.Jump(var target, _) -> jump(destination(target), next, code);
            case MachineBlock.Exit.Branch(var inverse, var ifTrue, var ifFalse) -> {
                Instruction<R> test = code.removeLast();
                MachineBlock<R> yes = destination(ifTrue);
                MachineBlock<R> no = destination(ifFalse);
                boolean invert =
                        yes.equals(next) || (!no.equals(next) && no.frequency() > yes.frequency());
                List<Operand> operands = new ArrayList<>(test.operands());
                operands.add((invert ? no : yes).label());
                code.add(new Instruction<>(invert ? inverse : test.row(), operands));
                jump(invert ? yes : no, next, code);
            }
            case MachineBlock.Exit.Return<R> _ ->
                    code.addAll(lowering.epilogue(allocation.frame()));
            case MachineBlock.Exit.Trap<R> _ -> code.add(lowering.trap());
        }
        return code;
    }

    private void jump(
            MachineBlock<R> to, @Nullable MachineBlock<R> next, List<Instruction<R>> code) {
        if (!to.equals(next)) {
            code.add(lowering.jump(to.label()));
        }
    }

    private List<Instruction<R>> move(Location to, Location from, Storage storage) {
        if (to instanceof StackSlot slot) {
            return lowering.spill(slot, (Physical) from, storage, allocation.frame());
        }
        return switch (from) {
            case StackSlot slot ->
                    lowering.reload((Physical) to, slot, storage, allocation.frame());
            case Physical source -> List.of(lowering.copy((Physical) to, source, storage));
        };
    }
}
