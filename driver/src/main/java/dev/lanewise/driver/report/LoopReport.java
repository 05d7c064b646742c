package dev.lanewise.driver.report;

import java.util.OptionalLong;

/**
 * One loop's entry in a {@link Report}.
 *
 * @param className with dots
 * @param line the source line of the loop's header, or 0 if unknown
 * @param nativeCalls the number of kernel calls that advanced the loop, where they were counted
 */
public record LoopReport(
        String className, String method, int line, Verdict verdict, OptionalLong nativeCalls) {
    public LoopReport(String className, String method, int line, Verdict verdict) {
        this(className, method, line, verdict, OptionalLong.empty());
    }
}
