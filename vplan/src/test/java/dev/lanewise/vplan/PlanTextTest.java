package dev.lanewise.vplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PlanTextTest {
    private final Sample sample = new Sample();

    @Test
    void textShowsRegionsAndTheOpenLaneCount() {
        sample.replicate().add(new Recipe.Lane(sample.loaded));
        assertEquals(
                """
                entry:
                ahead:
                  %v = call <VF x i32> @lanewise.splat(i32 %scale)
                loop vector {
                  vector.body:
                    %k = counter i64 0, i64 %v.2, i64 %last
                    %sum = carried pooled <VF x i32> zeroinitializer, <VF x i32> %v.3
                    %v.4 = address inbounds ptr %a, stride 4, plus 0
                    %v.5 = load <VF x i32>, ptr %v.4, align 1
                  replicate x 4 {
                    lane:
                      %v.6 = lane <VF x i32> %v.5
                  }
                  vector.body.2:
                    %product = mul <VF x i32> %v.5, %v
                    %v.3 = add <VF x i32> %sum, %product
                    %v.7 = lanes active
                    %v.2 = add i64 %k, %v.7
                }
                exit:
                  %v.8 = call i32 @llvm.vector.reduce.add(<VF x i32> %sum)
                  state-out #0, i32 0, i32 %v.8
                """,
                PlanPrinter.print(sample.plan));
    }

    @Test
    void graphHasAClusterForEachRegionAndADashedWayBack() {
        sample.replicate();
        String graph = PlanGraphviz.print(sample.plan);
        assertEquals(2, graph.lines().filter(it -> it.contains("subgraph cluster_")).count());
        assertEquals(6, graph.lines().filter(it -> it.contains(" -> ")).count());
        assertEquals(1, graph.lines().filter(it -> it.contains("[style=dashed]")).count());
    }

    @Test
    void nameStaysTextInAGraph() {
        sample.loaded.describedAs("a&b \"];", 0);
        String graph = PlanGraphviz.print(sample.plan);
        assertTrue(graph.contains("%\\\"a&amp;b \\\\22];\\\" = load"), graph);
    }
}
