package dev.lanewise.transforms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.target.RegisterClass;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The planner's choices on machines that differ in one thing. */
class PlannerTest {
    private static final Options FORCED = Options.DEFAULT.withForce(true);

    private static final Function DIFFERENCES =
            Subject.loop(
                    "%last = phi i32 [ 7, %entry ], [ %x, %latch ]",
                    "%d = sub i32 %x, %last\n store i32 %d, ptr %to", "");

    private static String repeat(int count, String lines) {
        return IntStream.range(0, count)
                .mapToObj(k -> lines.replace("#", Integer.toString(k + 1)))
                .collect(Collectors.joining("\n"));
    }

    private static Function sums(int count) {
        return Subject.loop(
                repeat(count, "%s# = phi i32 [ #, %entry ], [ %t#, %latch ]"),
                repeat(count, "%y# = lshr i32 %x, #\n %t# = add i32 %s#, %y#"),
                repeat(count, "%p# = getelementptr i32, ptr %b, i64 #\n store i32 %t#, ptr %p#"));
    }

    private static MadeUpTarget withRegisters(int registers) {
        return new MadeUpTarget(128, false, registers, false, false);
    }

    @Test
    void explicitLengthLeavesOneLoopWhereTheTargetHasIt() {
        Subject subject = Subject.check(DIFFERENCES, MadeUpTarget.EXPLICIT_LENGTH, Options.DEFAULT);
        assertEquals(TailStyle.EXPLICIT_LENGTH, subject.gain().choice().tail());
        assertTrue(subject.gain().choice().lanes().scalable());
        assertFalse(subject.has("stage", "loop main"));
    }

    @Test
    void otherTargetsGetAMaskedTailOrNone() {
        assertEquals(
                TailStyle.MASKED,
                Subject.check(DIFFERENCES, MadeUpTarget.MASKING, Options.DEFAULT)
                        .gain()
                        .choice()
                        .tail());
        assertFalse(
                Subject.check(DIFFERENCES, MadeUpTarget.PLAIN, Options.DEFAULT)
                        .has("stage", "loop tail"));
    }

    @Test
    void choiceCanBeForced() {
        for (TailStyle tail : TailStyle.values()) {
            Options options = FORCED.withChoice(Lanes.fixed(8), 2, tail);
            assertEquals(
                    new Choice(Lanes.fixed(8), 2, tail),
                    Subject.check(DIFFERENCES, MadeUpTarget.MASKING, options).gain().choice());
        }
    }

    @Test
    void clampCostsTheScalarLoopSomething() {
        String scaled = "%f = sitofp i32 %x to float\n %g = fmul float %f, %f\n";
        String clamp = "%h = call float @llvm.minimum.f32(float %g, float %f)\n";
        double plain = scalarCycles(scaled + "store float %g, ptr %to");
        assertTrue(scalarCycles(scaled + clamp + "store float %h, ptr %to") > plain * 1.01);
    }

    private static double scalarCycles(String body) {
        Options options = FORCED.withChoice(Lanes.fixed(4), 1, TailStyle.MASKED);
        Prediction prediction =
                Subject.check(Subject.loop("", body, ""), MadeUpTarget.MASKING, options)
                        .gain()
                        .prediction();
        return prediction.speedup() * prediction.mainLoop().count();
    }

    @Test
    void registersLimitTheUnrollFactor() {
        Remark.Gain roomy = Subject.check(sums(4), withRegisters(64), FORCED).gain();
        Remark.Gain tight = Subject.check(sums(4), withRegisters(6), FORCED).gain();
        assertNotEquals(1, roomy.choice().unroll());
        assertTrue(roomy.prediction().registers().total(RegisterClass.VECTOR) > 6);
        assertEquals(1, tight.choice().unroll());
    }

    @Test
    void usageCountsAccumulatorsForEachPartAndInvariantsOnce() {
        for (int unroll : new int[] {1, 4}) {
            Options options = FORCED.withChoice(Lanes.fixed(4), unroll, null);
            var usage =
                    Subject.check(sums(3), withRegisters(64), options)
                            .gain()
                            .prediction()
                            .registers();
            // Three sums, the element and one shifted copy; and the three shift counts.
            assertEquals(5 * unroll, usage.peak().get(RegisterClass.VECTOR));
            assertEquals(3, usage.invariant().get(RegisterClass.VECTOR));
            assertEquals(1, usage.peak().get(RegisterClass.GENERAL));
        }
    }

    @Test
    void reductionsMoveIntoTheLoopOnlyWhenAccumulatorsWouldSpill() {
        assertFalse(Subject.check(sums(12), withRegisters(4), FORCED).has("stage", "pooled"));
        assertTrue(Subject.check(sums(12), withRegisters(64), FORCED).has("stage", "pooled"));
    }

    @Test
    void promiseSurvivesWideningButNotSpeculation() {
        Function plain =
                Subject.loop(
                        "",
                        "%h = ashr i32 %x, 1\n %y = add nsw i32 %h, 1000\n store i32 %y, ptr %to",
                        "");
        assertTrue(Subject.check(plain, MadeUpTarget.MASKING, FORCED).has("stage", "add nsw <"));
        Function guarded =
                Subject.loop(
                        "",
                        """
                          %small = icmp ult i32 %x, 1000000000
                          br i1 %small, label %then, label %latch
                        then:
                          %y = add nsw i32 %x, 1000000000
                          store i32 %y, ptr %to
                        """,
                        "");
        assertFalse(Subject.check(guarded, MadeUpTarget.MASKING, FORCED).has("stage", "add nsw <"));
    }

    @Test
    void promiseDoesNotSurviveNarrowingOrRegrouping() {
        Function function =
                Subject.loop(
                        "%s = phi i64 [ 0, %entry ], [ %t, %latch ]",
                        """
                        %wide = sext i32 %x to i64
                        %t = add nsw i64 %s, %wide
                        %square = mul nsw i64 %wide, %wide
                        %low = trunc i64 %square to i32
                        store i32 %low, ptr %to
                        """,
                        "store i64 %t, ptr %b");
        Subject subject = Subject.check(function, MadeUpTarget.MASKING, FORCED);
        assertTrue(subject.has("widen", "mul <VF x i32>"));
        assertFalse(subject.has("widen", "nsw <"));
    }
}
