package dev.lanewise.vplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class PlanVerifierTest {
    @TestFactory
    List<DynamicTest> findsEachPlantedFault() {
        return List.of(
                fault("does not reach %product", it -> it.loop.header().insert(it.loaded, null)),
                fault("does not reach %product", it -> it.loaded.remove()),
                fault("does not reach", it -> it.after.add(it.product, it.sum)),
                fault(
                        "does not reach the end of vector.body",
                        it -> PlanEditor.setNext(it.sum, it.after.negate(it.sum))),
                fault("disagree", it -> PlanEditor.setNext(it.sum, it.body.i64(1))),
                fault("disagree", it -> it.body.add(it.sum, it.liveIn(Scalar.I32, "scalar"))),
                fault(
                        "is not at the start of a region",
                        it -> it.loop.header().insert(it.sum, null)),
                fault("does not start with its counter", it -> it.loop.counter().remove()),
                fault("has 2 ends", it -> it.plan.entry().connect(new BasicBlock("stray"))),
                fault("do not choose between", it -> it.plan.entry().connect(it.loop.exit())),
                fault(
                        "misses an edge",
                        it -> it.after.add(new Recipe.Phi(List.of(it.sum, it.sum)))));
    }

    private static DynamicTest fault(String complaint, Consumer<Sample> damage) {
        return dynamicTest(
                complaint,
                () -> {
                    Sample sample = new Sample();
                    assertEquals(List.of(), PlanVerifier.problems(sample.plan));
                    damage.accept(sample);
                    String report =
                            assertThrows(
                                            IllegalStateException.class,
                                            () -> PlanVerifier.verify(sample.plan, "damage"))
                                    .toString();
                    assertTrue(
                            report.contains("after damage") && report.contains(complaint), report);
                });
    }
}
