package dev.lanewise.codegen.cost;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.machine.TiedOperands;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prices selected instructions, before register allocation, from a CPU's timings. */
public final class Pricing<R extends Row> {
    // Enough for chains through several phis to show their steady rate.
    private static final int WARM_ITERATIONS = 2;
    private static final int TIMED_ITERATIONS = 4;

    /** Nothing is known of a callee. This is about what a small one of the C library takes. */
    private static final Cycles CALL = new Cycles(15);

    private static final int MOST_COPIES = 8;

    private record Priced(
            FlatList<InRegister> registers,
            Timing timing,
            boolean readsFlags,
            boolean writesFlags) {}

    /** An innermost loop, or all the rest of the function. */
    private final class Region {
        final List<MachineBlock<R>> blocks = new ArrayList<>();
        final List<List<Priced>> code = new ArrayList<>();

        /** What unrolling would repeat: all that touches vectors, and what follows from that. */
        final PortPressure data = new PortPressure();

        /** The rest, which in a vector loop counts and branches. */
        final PortPressure control = new PortPressure();

        int calls;

        Cycles throughput(int copies) {
            PortPressure all = new PortPressure();
            all.add(control, 1);
            all.add(data, copies);
            return all.bound(target.cpu().dispatchWidth()).plus(CALL.times(calls * copies));
        }
    }

    private final Target<R> target;
    private final TiedOperands<R> tiedOperands;

    /** When each virtual register is ready, given unlimited ports. */
    private final double[] ready;

    private double flagsReady;

    /** The registers that hold data, as opposed to counters and addresses. */
    private final boolean[] holdsData;

    private Pricing(MachineFunction<R> function, Target<R> target) {
        this.target = target;
        tiedOperands = new TiedOperands<>(function.countReads());
        ready = new double[function.registerCount()];
        holdsData = new boolean[ready.length];
    }

    /** The blocks of an outer loop count as straight-line code, once. */
    public static <R extends Row> Estimate estimate(MachineFunction<R> function, Target<R> target) {
        return new Pricing<>(function, target).estimate(function);
    }

    /** One pass through all the code outside innermost loops. */
    public static <R extends Row> Cycles straightLine(
            MachineFunction<R> function, Target<R> target) {
        Pricing<R> pricing = new Pricing<>(function, target);
        return pricing.priceBlocks(function, Map.of());
    }

    private Estimate estimate(MachineFunction<R> function) {
        Map<Loop, Region> loops = new LinkedHashMap<>();
        function.loops().forEach(loop -> loops.put(loop, new Region()));
        Cycles straightLine = priceBlocks(function, loops);
        List<Estimate.LoopCost> costs = new ArrayList<>();
        loops.values().forEach(loop -> costs.add(costOf(loop)));
        return new Estimate(straightLine, costs);
    }

    /** Fills the regions of the given loops, and returns the time of the code outside loops. */
    private Cycles priceBlocks(MachineFunction<R> function, Map<Loop, Region> loops) {
        Region rest = new Region();
        for (MachineBlock<R> block : function.blocks()) {
            Region region = block.innermostLoop() instanceof Loop loop ? loops.get(loop) : rest;
            tiedOperands.enter(block);
            if (region != null) {
                price(block, region);
            } else {
                block.instructions().forEach(tiedOperands::pass);
            }
        }
        return rest.throughput(1).max(new Cycles(run(rest)));
    }

    private Estimate.LoopCost costOf(Region loop) {
        LoopRegisters registers = new LoopRegisters(loop.blocks, ready.length, target.registers());
        List<Cycles> unrolled = new ArrayList<>();
        for (int copies = 2; copies <= MOST_COPIES && registers.excess(copies) == 0; copies *= 2) {
            unrolled.add(loop.throughput(copies));
        }
        return new Estimate.LoopCost(
                loop.throughput(1), carriedLatency(loop), registers.excess(1), unrolled);
    }

    private void price(MachineBlock<R> block, Region region) {
        List<Priced> code = new ArrayList<>(block.instructions().size());
        for (Instruction<R> instruction : block.instructions()) {
            Timing timing = target.timingOf(instruction);
            FlatList<InRegister> registers = tiedOperands.pass(instruction);
            Row row = instruction.row();
            code.add(new Priced(registers, timing, row.readsFlags(), row.writesFlags()));
            boolean isData = block.innermostLoop() != null && worksOnData(instruction);
            PortPressure pressure = isData ? region.data : region.control;
            pressure.add(timing);
            if (!instruction.operands().isEmpty() && instruction.operand(0) instanceof Reference) {
                region.calls++;
            }
            for (InRegister operand : registers) {
                if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                    holdsData[result.id()] = isData;
                    if (operand instanceof Tied tied && !tiedOperands.dies(tied.source())) {
                        pressure.add(timingOfCopy(result.storage()));
                    }
                }
            }
        }
        region.blocks.add(block);
        region.code.add(code);
    }

    private boolean worksOnData(Instruction<R> instruction) {
        for (InRegister operand : instruction.registers()) {
            if (operand.register().registerClass() != RegisterClass.GENERAL
                    || (operand.input() instanceof Virtual input && holdsData[input.id()])) {
                return true;
            }
        }
        return false;
    }

    private Timing timingOfCopy(Storage storage) {
        Physical to = new Physical(storage.registerClass(), 0);
        Physical from = new Physical(storage.registerClass(), 1);
        return target.timingOf(target.frameLowering().copy(to, from, storage));
    }

    /** How much later the slowest phi is ready with each iteration. */
    private Cycles carriedLatency(Region loop) {
        Arrays.fill(ready, 0);
        flagsReady = 0;
        List<Virtual> phis = loop.blocks.getFirst().parameters();
        for (int i = 0; i < WARM_ITERATIONS; i++) {
            run(loop);
        }
        double[] before = readyTimes(phis);
        for (int i = 0; i < TIMED_ITERATIONS; i++) {
            run(loop);
        }
        double slowest = 0;
        for (int i = 0; i < before.length; i++) {
            slowest = Math.max(slowest, ready[phis.get(i).id()] - before[i]);
        }
        return new Cycles(slowest / TIMED_ITERATIONS);
    }

    /** Runs each block once, and returns when the last result is ready. */
    private double run(Region region) {
        double last = 0;
        for (int i = 0; i < region.blocks.size(); i++) {
            for (Priced instruction : region.code.get(i)) {
                last = Math.max(last, issue(instruction));
            }
            if (region.blocks.get(i).exit() instanceof MachineBlock.Exit.Jump(var to, var passed)) {
                double[] times = readyTimes(passed);
                for (int k = 0; k < times.length; k++) {
                    int phi = to.parameters().get(k).id();
                    ready[phi] = Math.max(ready[phi], times[k]);
                }
            }
        }
        return last;
    }

    private double issue(Priced instruction) {
        Timing timing = instruction.timing();
        double done = (instruction.readsFlags() ? flagsReady : 0) + timing.latency();
        for (InRegister operand : instruction.registers()) {
            if (operand.input() instanceof Virtual input) {
                double latency = operand instanceof Tied ? timing.tiedLatency() : timing.latency();
                done = Math.max(done, ready[input.id()] + latency);
            }
        }
        for (InRegister operand : instruction.registers()) {
            if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                ready[result.id()] = done;
            }
        }
        flagsReady = instruction.writesFlags() ? done : flagsReady;
        return done;
    }

    private double[] readyTimes(List<Virtual> registers) {
        double[] times = new double[registers.size()];
        Arrays.setAll(times, i -> ready[registers.get(i).id()]);
        return times;
    }
}
