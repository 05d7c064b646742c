package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.ClassRewriter;
import dev.lanewise.driver.site.HolderCalls;
import dev.lanewise.driver.site.SiteCalls;
import dev.lanewise.testing.JavaSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Methods with {@link RandomFlow} verify and behave the same once their loops have sites. */
class RandomFlowTest {
    private static final int METHODS = Integer.getInteger("lanewise.methodCount", 400);

    @Test
    void sitesChangeNothing() {
        int advanced = 0;
        for (int seed = 0; seed < METHODS; seed++) {
            byte[] classFile = RandomFlow.classFile(seed);
            advanced += assertDoesNotThrow(() -> compare(classFile), "seed " + seed) ? 1 : 0;
        }
        assertTrue(advanced > METHODS / 3, "kernels ran in only " + advanced + " methods");
    }

    /** Asking for its methods links a class, and so verifies it. */
    @Test
    void theCallsOfARewrittenJarVerify() {
        int rewritten = 0;
        for (int seed = 0; seed < METHODS; seed++) {
            SiteCalls calls = new HolderCalls("Holder", _ -> true);
            Optional<byte[]> bytes =
                    ClassRewriter.rewrite(RandomFlow.classFile(seed), calls, true).bytes();
            if (bytes.isPresent()) {
                Map<String, byte[]> classes = Map.of("T", bytes.orElseThrow());
                assertDoesNotThrow(
                        () -> JavaSource.load(classes, "T").getDeclaredMethods(), "seed " + seed);
                rewritten++;
            }
        }
        assertTrue(rewritten > METHODS / 2, "only " + rewritten + " methods got a call");
    }

    /** Whether a kernel ran. */
    private static boolean compare(byte[] classFile) {
        Engine.Mode forced = new Engine.Mode(true, true, true);
        Subject subject = new Subject(Map.of("T", classFile), Subject.INTERPRETED, forced);
        for (int length : new int[] {12, 7, 3}) {
            subject.check(() -> List.of(new int[12], Subject.ramp(length), 9));
        }
        List<LoopReport> loops = subject.loader.loops();
        loops.forEach(loop -> assertFalse(loop.verdict() instanceof Verdict.Failed, "" + loop));
        return loops.stream().anyMatch(loop -> loop.nativeCalls().orElse(0) > 0);
    }
}
