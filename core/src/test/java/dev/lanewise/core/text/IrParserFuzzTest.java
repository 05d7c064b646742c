package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.sun.management.ThreadMXBean;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Verifier;
import java.lang.management.ManagementFactory;

/**
 * Any text is a verified module or an error with a place. An ordinary run replays the inputs in
 * {@code IrParserFuzzTestInputs}; with {@code JAZZER_FUZZ=1} they seed Jazzer's search.
 */
class IrParserFuzzTest {
    private static final long BASE_BYTES = 4 << 20;
    private static final long BYTES_PER_CHARACTER = 4 << 10;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @FuzzTest(maxDuration = "3m")
    void parsesOrIsAnError(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        long limit = BASE_BYTES + BYTES_PER_CHARACTER * text.length();
        long allocated = bytesAllocatedToParse(text);
        if (allocated > limit) {
            // The first try may have loaded classes.
            allocated = bytesAllocatedToParse(text);
        }
        assertTrue(allocated <= limit, "it took " + allocated + " bytes");
    }

    private static long bytesAllocatedToParse(String text) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            for (IrModule.Definition definition : IrParser.parse(text).definitions()) {
                Verifier.verify(definition.function());
            }
        } catch (IrSyntaxException e) {
            assertTrue(e.line() >= 1 && e.column() >= 1, e::getMessage);
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }
}
