package dev.lanewise.driver.report;

import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.text.Diagram;
import dev.lanewise.core.text.Printable;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Costs;
import dev.lanewise.transforms.Trace.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The JSON that the scripts of the HTML page read. An empty list is left out. */
final class PageData {
    private PageData() {}

    static Json summary(String title, String target, List<String> rows) {
        return new Json()
                .text("title", Printable.of(title))
                .text("target", target)
                .array("loops", rows, Function.identity());
    }

    static Json row(Finding finding) {
        LoopReport loop = finding.report();
        Json row =
                new Json()
                        .text("owner", Printable.of(loop.className()))
                        .text("method", Printable.of(loop.method()))
                        .text("file", Printable.of(finding.origin().file()))
                        .word("language", finding.origin().language())
                        .number("line", loop.line())
                        .flag("isCandidate", finding.isCandidate())
                        .text("status", loop.verdict().status());
        return switch (loop.verdict()) {
            case Verdict.Vectorized(var choice, double speedup, var assumptions, _) ->
                    with(choice, row)
                            .text("outcome", Wording.of(choice))
                            .fraction("speedup", speedup)
                            .text("rival", finding.origin().language().rival)
                            .texts("when", assumptions.stream().map(Printable::of).toList());
            case Verdict.Scalar(var refusal) -> {
                Wording.Reason reason = Wording.Reason.of(loop, refusal);
                yield row.text("outcome", Printable.of(reason.cause()))
                        .text("help", Printable.of(reason.help().orElse("")))
                        .text("kind", Wording.of(refusal.kind()))
                        .number("reasonLine", refusal.line());
            }
            case Verdict.Failed(var bug) -> row.text("outcome", Printable.of(Wording.ofBug(bug)));
            case Verdict.Cold() -> throw new IllegalArgumentException("only the agent sees heat");
        };
    }

    /** The diagram follows the last plan, whose text it repeats, so that it compresses well. */
    static Json details(Finding finding) {
        History history = finding.history();
        Excerpt source = Excerpt.of(finding);
        Json details =
                new Json()
                        .number("firstLine", source.firstLine())
                        .texts("source", source.lines().stream().map(Printable::of).toList())
                        .objects("passes", passes(history), Function.identity());
        if (finding.report().verdict() instanceof Verdict.Vectorized) {
            details.objects("plan", history.diagram(), PageData::part);
            finding.code()
                    .ifPresent(
                            it ->
                                    details.text("assembly", it.assembly())
                                            .number("bytes", it.bytes().length));
        }
        history.costs().ifPresent(costs -> details.object("costs", costs(costs)));
        return details;
    }

    /** A pass that changed nothing has no text. */
    private static List<Json> passes(History history) {
        List<Json> passes = new ArrayList<>();
        String before = "";
        for (History.Stage stage : history.stages()) {
            if (stage.form() == Form.PLAN && !stage.isAbandoned()) {
                Json pass = new Json().text("name", stage.name());
                passes.add(stage.text().equals(before) ? pass : pass.text("text", stage.text()));
                before = stage.text();
            }
        }
        return passes;
    }

    private static Json costs(Costs costs) {
        return new Json()
                .fraction("scalar", costs.scalar().count(), 4)
                .flag("rivalVectorizes", costs.rivalVectorizes())
                .number("best", costs.rows().indexOf(costs.best()))
                .objects("rows", costs.rows(), PageData::candidate);
    }

    private static Json candidate(Costs.Row row) {
        Json json =
                with(row.choice(), new Json().text("variant", row.variant()))
                        .fraction("mainLoop", row.mainLoop().count())
                        .fraction("perElement", row.perElement().count(), 4);
        for (RegisterClass registers : RegisterClass.values()) {
            Costs.Pressure pressure = row.pressure(registers);
            json.object(
                    Json.word(registers),
                    new Json()
                            .number("peak", pressure.peak())
                            .number("invariant", pressure.invariant())
                            .number("available", pressure.available()));
        }
        return json;
    }

    private static Json with(Choice choice, Json json) {
        return json.text("lanes", choice.lanes().toString())
                .number("unroll", choice.unroll())
                .word("tail", choice.tail());
    }

    private static Json part(Diagram part) {
        Json json = new Json().text("name", part.name()).texts("successors", part.successors());
        return switch (part) {
            case Diagram.Block block ->
                    json.objects("operations", block.operations(), PageData::operation);
            case Diagram.Region region ->
                    json.text("title", region.title())
                            .flag("repeats", region.repeats())
                            .objects("parts", region.parts(), PageData::part);
        };
    }

    private static Json operation(Diagram.Operation operation) {
        return new Json()
                .text("statement", operation.statement())
                .word("role", operation.role())
                .number("line", operation.line())
                .text("type", operation.type());
    }
}
