package dev.lanewise.driver.report;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import java.util.Optional;

/**
 * What the pipeline made of one loop. A large jar has more of these than a heap can hold.
 *
 * @param isCandidate whether it is an innermost loop over primitive memory
 * @param scalar the loop in SSA form, if it could be read from bytecode
 */
public record Finding(
        Origin origin,
        LoopReport report,
        boolean isCandidate,
        Optional<JavaLoop> scalar,
        Optional<CompiledLoop> compiled,
        History history) {
    /** In the manner of a stack trace, such as {@code a.B.run(B.java:7)}, and fit to print. */
    public String place() {
        String owner =
                origin.language() == Origin.Language.BYTECODE ? report.className() + "." : "";
        String line = report.line() > 0 ? ":" + report.line() : "";
        return Printable.of(owner + report.method() + "(" + origin.file() + line + ")");
    }
}
