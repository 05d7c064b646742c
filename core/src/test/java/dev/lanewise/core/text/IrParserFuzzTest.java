package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.sun.management.ThreadMXBean;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Verifier;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Timeout;

/**
 * Any text is a verified module or an error with a place. An ordinary run replays the inputs in
 * {@code IrParserFuzzTestInputs}; with {@code JAZZER_FUZZ=1} they seed Jazzer's search.
 */
class IrParserFuzzTest {
    /** The first call also loads the parser's classes. */
    private static final long BASE_BYTES = 64 << 20;

    private static final long BYTES_PER_CHARACTER = 4 << 10;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @FuzzTest(maxDuration = "3m")
    @Timeout(60)
    void parsesOrIsAnError(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            for (IrModule.Definition definition : IrParser.parse(text).definitions()) {
                Verifier.verify(definition.function());
            }
        } catch (IrSyntaxException e) {
            assertTrue(e.line() >= 1 && e.column() >= 1, e::getMessage);
        }
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        assertTrue(
                allocated <= BASE_BYTES + BYTES_PER_CHARACTER * text.length(),
                () -> "a text of " + text.length() + " characters took " + allocated + " bytes");
    }
}
