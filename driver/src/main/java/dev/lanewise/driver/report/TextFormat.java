package dev.lanewise.driver.report;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.text.Printable;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** The text of {@code explain}: a paragraph for each loop, then a summary. */
public final class TextFormat implements Format<TextFormat.Paragraph> {
    public record Paragraph(String text, Verdict verdict, boolean isCandidate) {}

    /** The terminal's own colours, which suit its background. */
    private enum Style {
        PLACE("1"),
        MARGIN("2"),
        GAIN("1;32"),
        REFUSAL("1;33"),
        NOTE("36"),
        BUG("1;31");

        final String code;

        Style(String code) {
            this.code = code;
        }
    }

    private final String target;
    private final boolean isColoured;
    private final Consumer<String> out;
    private final Tally tally = new Tally();

    public TextFormat(String target, boolean isColoured, Consumer<String> out) {
        this.target = target;
        this.isColoured = isColoured;
        this.out = out;
    }

    @Override
    public Set<Detail> details() {
        return Set.of(Detail.SOURCE);
    }

    @Override
    public Paragraph render(Finding finding) {
        Verdict verdict = finding.report().verdict();
        String outcome =
                switch (verdict) {
                    case Verdict.Vectorized gain -> describe(gain, finding.origin());
                    case Verdict.Scalar(var refusal) -> describe(refusal, finding);
                    case Verdict.Failed(var bug) -> note(Style.BUG, "error", Wording.ofBug(bug));
                    case Verdict.Cold() ->
                            throw new IllegalArgumentException("only the agent sees heat");
                };
        String heading = styled(Style.PLACE, finding.place()) + "\n";
        String text = heading + quote(finding.origin(), finding.report().line()) + outcome + "\n";
        return new Paragraph(text, verdict, finding.isCandidate());
    }

    private String describe(Verdict.Vectorized gain, Origin origin) {
        String guesses = String.join(" and ", gain.assumptions());
        String speed = String.format(Locale.ROOT, "%.1fx the speed of ", gain.speedup());
        return note(Style.GAIN, "vectorized", Wording.of(gain.choice()))
                + (guesses.isEmpty() ? "" : note(Style.NOTE, "when", guesses))
                + note(Style.NOTE, "expected", speed + origin.language().rival);
    }

    private String describe(Refusal refusal, Finding finding) {
        int line = refusal.line();
        boolean isElsewhere = line > 0 && line != finding.report().line();
        Wording.Reason reason = Wording.Reason.of(finding.report(), refusal);
        return (isElsewhere ? quote(finding.origin(), line) : "")
                + note(
                        Style.REFUSAL,
                        "scalar",
                        reason.cause() + (isElsewhere ? " (line " + line + ")" : ""))
                + reason.help().map(help -> note(Style.NOTE, "help", help)).orElse("");
    }

    private String quote(Origin origin, int line) {
        if (!origin.hasLine(line)) {
            return "";
        }
        String margin = styled(Style.MARGIN, String.format(Locale.ROOT, "%6d |", line));
        return margin + " " + Printable.of(origin.line(line).strip()) + "\n";
    }

    private String note(Style style, String label, String text) {
        return "  " + styled(style, label + ":") + " " + Printable.of(text) + "\n";
    }

    private String styled(Style style, String text) {
        return isColoured ? "\u001b[" + style.code + "m" + text + "\u001b[0m" : text;
    }

    @Override
    public void write(Paragraph paragraph) {
        tally.add(paragraph.verdict, paragraph.isCandidate);
        out.accept(paragraph.text);
    }

    @Override
    public void finish() {
        out.accept(tally.summary(target));
    }
}
