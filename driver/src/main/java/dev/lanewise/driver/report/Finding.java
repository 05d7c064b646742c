package dev.lanewise.driver.report;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.text.Printable;
import java.util.Optional;

/**
 * What the pipeline made of one loop. A large jar has more of these than a heap can hold.
 *
 * @param isCandidate whether it is an innermost loop over primitive memory
 * @param ir for a loop from bytecode: its vector IR, or its scalar IR if it got no further
 */
public record Finding(
        Origin origin,
        LoopReport report,
        boolean isCandidate,
        Optional<Function> ir,
        Optional<MachineCode> code,
        History history) {
    /** In the manner of a stack trace, such as {@code a.B.run(B.java:7)}, and fit to print. */
    public String place() {
        String owner =
                origin.language() == Origin.Language.BYTECODE ? report.className() + "." : "";
        String line = report.line() > 0 ? ":" + report.line() : "";
        return Printable.of(owner + report.method() + "(" + origin.file() + line + ")");
    }
}
