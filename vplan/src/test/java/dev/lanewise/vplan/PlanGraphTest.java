package dev.lanewise.vplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanGraphTest {
    private final Sample sample = new Sample();
    private final Plan plan = sample.plan;
    private final LoopRegion loop = sample.loop;

    @Test
    void traversalEntersRegionsAndTheLatchFollowsASplit() {
        assertEquals(loop.header(), loop.latch());
        BasicBlock lane = sample.replicate().block();
        assertEquals(sample.product.block(), loop.latch());
        assertEquals(
                List.of(
                        plan.entry(),
                        loop.preheader(),
                        loop.header(),
                        lane,
                        loop.latch(),
                        loop.exit()),
                plan.basicBlocks());
        assertEquals(loop, lane.loop());
        assertEquals(List.of(), PlanVerifier.problems(plan));
    }

    @Test
    void blockOnAnEdgeKeepsThatEdgesPlaceAmongThePredecessors() {
        BasicBlock top = new BasicBlock("top");
        BasicBlock left = top.connect(new BasicBlock("left"));
        BasicBlock merge = left.connect(new BasicBlock("merge"));
        top.connect(merge);
        BasicBlock between = left.insertAfter(new BasicBlock("between"));
        assertEquals(List.of(between, top), merge.predecessors());
        top.disconnect();
        assertEquals(List.of(between), merge.predecessors());
    }

    @Test
    void copyIsEqualAndSharesNothing() {
        sample.replicate().add(new Recipe.Lane(sample.loaded));
        String before = PlanPrinter.print(plan);
        Plan copy = PlanCopier.copy(plan);
        sample.product.replaceWith(sample.loaded);
        assertNotEquals(before, PlanPrinter.print(plan));
        assertEquals(before, PlanPrinter.print(copy));
        assertEquals(List.of(), PlanVerifier.problems(copy));
    }

    @Test
    void usersFollowEdits() {
        PlanValue next = sample.product.users().getFirst();
        sample.product.replaceWith(sample.loaded);
        assertEquals(List.of(next), sample.loaded.users());
        assertEquals(List.of(), sample.scale.users());
    }

    @Test
    void invariantIsHoistedUnlessItCanTrap() {
        PlanValue x = sample.liveIn(Scalar.I32, "x");
        PlanValue y = sample.liveIn(Scalar.I32, "y");
        assertEquals(loop.preheader(), sample.body.binary(BinaryOp.SDIV, x, 3).block());
        assertEquals(loop.header(), sample.body.binary(BinaryOp.SDIV, x, y).block());
    }

    @Test
    void dominanceInABlockFollowsAMove() {
        PlanDominance dominance = new PlanDominance(plan);
        assertTrue(dominance.reaches(sample.loaded, sample.product));
        assertFalse(dominance.reaches(sample.product, sample.product));
        loop.header().insert(sample.loaded, null);
        assertFalse(dominance.reaches(sample.loaded, sample.product));
        assertTrue(dominance.reaches(sample.product, sample.loaded));
    }

    @Test
    void onlyPhisLeaveALoopAndOnlyPacksAReplicateRegion() {
        PlanEditor inside = sample.replicate();
        PlanValue lane = inside.add(new Recipe.Lane(sample.loaded));
        PlanValue pack = inside.add(new Recipe.Pack(lane, Sample.INTS));
        PlanDominance dominance = new PlanDominance(plan);
        assertTrue(dominance.reaches(pack, sample.product));
        assertFalse(dominance.reaches(lane, sample.product));
        assertTrue(dominance.reachesEndOf(sample.sum, loop.exit()));
        assertFalse(dominance.reachesEndOf(pack, loop.exit()));
    }

    @Test
    void typesOfAHundredThousandRecipesInAChainAreInferredAndChecked() {
        PlanValue value = sample.product;
        for (int i = 0; i < 50_000; i++) {
            value = sample.body.resize(value, i % 2 == 0 ? Scalar.I64 : Scalar.I16, true);
            value = sample.body.mul(value, value);
        }
        assertTrue(plan.values().size() > 100_000);
        assertEquals(new Type.Vector(Scalar.I16, Plan.VF), value.type());
        assertEquals(List.of(), PlanVerifier.problems(PlanCopier.copy(plan)));
    }

    @Test
    void valueKeepsItsType() {
        Recipe scalar = new Recipe.Instruction(new Op.ExtractLane<>(sample.loaded, 0));
        assertThrows(IllegalArgumentException.class, () -> sample.product.setRecipe(scalar));
    }

    @Test
    void fractionOfTheLaneCountKeepsItsRatioWhenBound() {
        assertEquals(Lanes.fixed(16), Plan.bind(Plan.VF.dividedBy(4), Lanes.fixed(64)));
        assertEquals(Lanes.scalable(4), Plan.bind(Lanes.scalable(4), Lanes.fixed(64)));
    }
}
