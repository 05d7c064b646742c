package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Cleanup;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanLowering;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;

/** Runs a plan where a Java loop was, and hands its state to the block that the exits led to. */
public final class InPlaceOfLoop extends Rewriter {
    private final Loop loop;
    private final Plan plan;

    private InPlaceOfLoop(Plan plan, Function scalar, Loop loop) {
        super(scalar);
        this.loop = loop;
        this.plan = plan;
    }

    public static Function lower(Plan plan, Function scalar, Loop loop) {
        return Cleanup.run(new InPlaceOfLoop(plan, scalar, loop).run());
    }

    @Override
    protected void rewriteTerminator(Block block) {
        if (!block.successors().contains(loop.header())) {
            super.rewriteTerminator(block);
            return;
        }
        List<Value> state = PlanLowering.lower(plan, out, this::copyOf);
        List<Value> phis = loop.header().phis();
        for (int i = 0; i < phis.size(); i++) {
            define(phis.get(i), state.get(i));
        }
        rewriteBlock(
                source.blocks().stream()
                        .filter(it -> it.successors().isEmpty())
                        .findFirst()
                        .orElseThrow());
    }
}
