package dev.lanewise.driver.cli;

import dev.lanewise.core.text.Printable;
import dev.lanewise.driver.report.Detail;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.Format;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * For {@code compile}: passes on something from each loop, and names the loops that stay scalar.
 */
final class Products<P> implements Format<Products.Entry<P>> {
    interface Maker<P> {
        Optional<P> from(Finding finding);
    }

    record Entry<P>(Optional<P> product, String place, LoopReport report) {}

    private final Set<Detail> details;
    private final Maker<P> maker;
    private final Consumer<P> sink;
    private final PrintWriter err;
    private boolean metLoop;
    private boolean metBug;

    Products(Set<Detail> details, Maker<P> maker, Consumer<P> sink, PrintWriter err) {
        this.details = details;
        this.maker = maker;
        this.sink = sink;
        this.err = err;
    }

    boolean metBug() {
        return metBug;
    }

    @Override
    public Set<Detail> details() {
        return details;
    }

    @Override
    public Entry<P> render(Finding finding) {
        return new Entry<>(maker.from(finding), finding.place(), finding.report());
    }

    @Override
    public void write(Entry<P> entry) {
        metLoop = true;
        entry.product.ifPresent(sink);
        Verdict verdict = entry.report.verdict();
        if (verdict instanceof Verdict.Scalar(var refusal)) {
            err.println(
                    entry.place + " stays scalar: " + Printable.of(entry.report.reason(refusal)));
        } else if (verdict instanceof Verdict.Failed(Throwable bug)) {
            err.println(
                    entry.place + " met a bug in Lanewise: " + Printable.of(Report.describe(bug)));
            metBug = true;
        }
    }

    @Override
    public void finish() {
        if (!metLoop) {
            err.println("lanewise: the input has no loop");
        }
    }
}
