package dev.lanewise.driver.report;

import java.util.Set;
import java.util.function.Consumer;

/** JSON in ASCII, one loop a line, ending in a line break. */
public final class JsonFormat implements Format<LoopReport> {
    private final Consumer<String> out;
    private final String opening;
    private boolean isOpen;

    public JsonFormat(String target, Consumer<String> out) {
        this.out = out;
        opening = "{\"target\": " + Json.quote(target) + ", \"loops\": [";
    }

    @Override
    public Set<Detail> details() {
        return Set.of();
    }

    @Override
    public LoopReport render(Finding finding) {
        return finding.report();
    }

    @Override
    public void write(LoopReport loop) {
        out.accept((isOpen ? "," : opening) + "\n  " + Report.toJson(loop));
        isOpen = true;
    }

    @Override
    public void finish() {
        out.accept((isOpen ? "" : opening) + "]}\n");
    }
}
