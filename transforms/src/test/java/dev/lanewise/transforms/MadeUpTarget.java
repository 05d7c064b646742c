package dev.lanewise.transforms;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import java.util.ArrayList;
import java.util.List;

/** A machine on which every register's worth of work takes a quarter of a cycle. */
record MadeUpTarget(
        int bits, boolean scalable, int registers, boolean masks, boolean hasExplicitVectorLength)
        implements TargetTransformInfo {
    static final MadeUpTarget MASKING = new MadeUpTarget(512, false, 32, true, false);
    static final MadeUpTarget PLAIN = new MadeUpTarget(128, false, 16, false, false);
    static final MadeUpTarget EXPLICIT_LENGTH = new MadeUpTarget(128, true, 32, true, true);

    @Override
    public String name() {
        return "made-up";
    }

    @Override
    public int vectorBits(boolean ofScalable) {
        return ofScalable == scalable ? bits : 0;
    }

    @Override
    public int expectedVScale() {
        return 2;
    }

    @Override
    public RegisterClass registerClassOf(Type type) {
        if (type instanceof Type.Mask && masks) {
            return RegisterClass.PREDICATE;
        }
        boolean isVector = type instanceof Type.Wide || type.element().isFloat();
        return isVector ? RegisterClass.VECTOR : RegisterClass.GENERAL;
    }

    @Override
    public int registerCount(RegisterClass registerClass) {
        return registers;
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return switch (op) {
            case Op.Load(_, _, var mask) -> masks || mask == null;
            case Op.Store(_, _, var mask) -> masks || mask == null;
            case Op.Gather<V> _, Op.Scatter<V> _ -> masks;
            default -> true;
        };
    }

    @Override
    public boolean foldsScaledIndex(Type.Vector accessed, int scale) {
        return masks;
    }

    @Override
    public Estimate estimate(Function function) {
        LoopForest forest = new LoopForest(function);
        List<Estimate.LoopCost> loops = new ArrayList<>();
        for (Loop loop : forest.loops()) {
            loops.add(
                    new Estimate.LoopCost(
                            price(List.copyOf(loop.blocks())), new Cycles(1), spills(loop)));
        }
        List<Block> rest =
                function.blocks().stream().filter(it -> forest.loopOf(it) == null).toList();
        return new Estimate(price(rest), loops);
    }

    /** Only what passes between iterations competes for registers. */
    private int spills(Loop loop) {
        int carried =
                loop.header().phis().stream()
                        .filter(phi -> phi.type() instanceof Type.Vector)
                        .mapToInt(phi -> registersFor(phi.type()))
                        .sum();
        return Math.max(0, carried - registers);
    }

    private Cycles price(List<Block> blocks) {
        int work = 0;
        for (Block block : blocks) {
            for (Value value : block.body()) {
                work +=
                        value.op().operands().stream()
                                .mapToInt(it -> registersFor(it.type()))
                                .reduce(registersFor(value.type()), Math::max);
            }
        }
        return new Cycles(work / 4.0);
    }
}
