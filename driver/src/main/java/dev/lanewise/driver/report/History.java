package dev.lanewise.driver.report;

import dev.lanewise.core.text.Diagram;
import dev.lanewise.transforms.Costs;
import dev.lanewise.transforms.Trace;
import java.util.List;
import java.util.Optional;

/**
 * What a loop went through, as far as each {@link Detail} was wanted and was reached.
 *
 * @param diagram the final plan
 */
public record History(List<Stage> stages, Optional<Costs> costs, List<Diagram> diagram) {
    /**
     * The loop after one stage.
     *
     * @param isAbandoned whether it belongs to a plan that lost against another
     */
    public record Stage(String name, Trace.Form form, String text, boolean isAbandoned) {}

    public Optional<String> last(Trace.Form form) {
        return stages.reversed().stream()
                .filter(stage -> stage.form == form && !stage.isAbandoned)
                .map(Stage::text)
                .findFirst();
    }
}
