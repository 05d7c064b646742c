package dev.lanewise.driver.cli;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.transforms.Trace;
import java.util.List;
import java.util.Optional;

/**
 * What the pipeline made of one loop.
 *
 * @param isCandidate whether it is an innermost loop over primitive arrays
 * @param scalar the loop in SSA form, if it could be read
 * @param stages the forms that were asked for, in the order in which the loop took them
 */
record Finding(
        Origin owner,
        LoopReport report,
        boolean isCandidate,
        Optional<JavaLoop> scalar,
        Optional<CompiledLoop> compiled,
        List<Stage> stages) {
    record Stage(String name, Trace.Form form, String text) {}

    String place() {
        return owner.place(report.method(), report.line());
    }

    /** The same but for its code, of which a large jar has more than a heap can hold. */
    Finding withoutCode() {
        return new Finding(owner, report, isCandidate, Optional.empty(), Optional.empty(), stages);
    }

    Optional<String> last(Trace.Form form) {
        return stages.reversed().stream()
                .filter(stage -> stage.form == form)
                .map(Stage::text)
                .findFirst();
    }
}
