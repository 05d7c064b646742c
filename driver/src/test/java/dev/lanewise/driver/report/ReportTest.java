package dev.lanewise.driver.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.TailStyle;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void eachVerdictHasItsFieldsAndTextStaysText() {
        Choice choice = new Choice(Lanes.fixed(16), 4, TailStyle.MASKED);
        Refusal refusal = new Refusal(Refusal.Kind.TRIP_COUNT, 9, "\"a\\b\"\n");
        Throwable bug = new IllegalStateException("oops");
        bug.setStackTrace(new StackTraceElement[] {new StackTraceElement("C", "m", "C.java", 1)});
        Verdict vectorized = new Verdict.Vectorized(choice, 2.5, List.of(), 41);
        List<LoopReport> loops =
                List.of(
                        new LoopReport("a.B", "f", 1, vectorized, OptionalLong.of(12)),
                        new LoopReport("a.B", "g", 2, new Verdict.Scalar(refusal)),
                        new LoopReport("a.é", "h", 3, new Verdict.Cold()),
                        new LoopReport("a.B", "i", 4, new Verdict.Failed(bug)));
        assertEquals(
                """
                {"target": "znver5", "loops": [
                  {"class": "a.B", "method": "f", "line": 1, "status": "vectorized", "vf": "16", \
                "uf": 4, "tail": "masked", "speedup": 2.50, "compileNanos": 41, "nativeCalls": 12},
                  {"class": "a.B", "method": "g", "line": 2, "status": "scalar", \
                "reason": "\\"a\\\\b\\"\\u000a", "kind": "trip-count", "reasonLine": 9},
                  {"class": "a.\\u00e9", "method": "h", "line": 3, "status": "cold"},
                  {"class": "a.B", "method": "i", "line": 4, "status": "error", \
                "reason": "java.lang.IllegalStateException: oops at C.m(C.java:1)"}]}
                """,
                new Report("znver5", loops).toJson());
    }
}
