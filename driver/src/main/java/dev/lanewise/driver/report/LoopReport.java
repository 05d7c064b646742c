package dev.lanewise.driver.report;

import dev.lanewise.core.Refusal;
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

    /** A refusal's message, with the advice that only the driver can give. */
    public String reason(Refusal refusal) {
        return refusal.kind() == Refusal.Kind.FLOATING_POINT_ORDER
                ? refusal.message()
                        + "; allow reordering with reassociate="
                        + className
                        + " or @Reassociate"
                : refusal.message();
    }
}
