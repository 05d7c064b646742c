package dev.lanewise.vplan;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.Recipe.Sharing;

/** A widened plan for {@code sum += a[k] * scale}, for a test to look at or to damage. */
final class Sample {
    static final Type.Vector INTS = new Type.Vector(Scalar.I32, Plan.VF);

    final Plan plan = new Plan();
    final LoopRegion loop = new LoopRegion("vector", true);
    final PlanEditor body = PlanEditor.atEnd(plan, loop.header());
    final PlanEditor after;
    final PlanValue scale;
    final PlanValue sum;
    final PlanValue loaded;
    final PlanValue product;

    private final Function around = new Function("around", Scalar.VOID);

    Sample() {
        plan.entry().connect(new BasicBlock("ahead")).connect(loop).connect(new BasicBlock("exit"));
        after = PlanEditor.atEnd(plan, loop.exit());
        PlanValue zero = body.i64(0);
        PlanValue k = body.add(new Recipe.Counter(zero, zero, liveIn(Scalar.I64, "last")));
        sum = body.carry(Sharing.POOLED, body.constant(INTS, 0)).describedAs("sum", 0);
        scale = body.splat(liveIn(Scalar.I32, "scale"), Plan.VF);
        loaded = body.load(INTS, body.add(new Recipe.Address(liveIn(Scalar.PTR, "a"), 4, 0, true)));
        product = body.mul(loaded, scale).describedAs("product", 0);
        PlanEditor.setNext(sum, body.add(sum, product));
        PlanEditor.setNext(k.describedAs("k", 0), body.add(k, body.add(Recipe.LaneCount.ACTIVE)));
        PlanValue total = after.emit(new Op.Reduce<>(BinaryOp.ADD, sum));
        after.add(new Recipe.StateOut(0, after.constant(Scalar.I32, 0), total));
    }

    PlanValue liveIn(Type type, String name) {
        return plan.liveIn(around.addParameter(type).named(name));
    }

    /** Puts a replicate region ahead of the product, and returns an editor inside it. */
    PlanEditor replicate() {
        loop.header().splitAt(product);
        ReplicateRegion region = loop.header().insertAfter(new ReplicateRegion(Lanes.fixed(4)));
        return PlanEditor.atEnd(plan, region.firstBasicBlock());
    }
}
