package dev.lanewise.driver.report;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/**
 * One self-contained page. Its markup is fixed: all that comes from the input travels as JSON,
 * compressed and in Base64, and the page's scripts show it only as text. Each loop's details lie in
 * an element of their own, which the browser unpacks when that loop is opened.
 */
public final class HtmlFormat implements Format<HtmlFormat.Entry> {
    /** A loop's row of the summary, as JSON, and its packed details. */
    public record Entry(String row, String details) {}

    private static final List<String> STYLES =
            List.of("page.css", "summary.css", "loop.css", "graph.css");

    private static final List<String> SCRIPTS =
            List.of(
                    "dom.js",
                    "code.js",
                    "layout.js",
                    "graph.js",
                    "costs.js",
                    "passes.js",
                    "loop.js",
                    "summary.js",
                    "page.js");

    private final String title;
    private final String target;
    private final Consumer<String> out;
    private final List<String> rows = new ArrayList<>();

    public HtmlFormat(String title, String target, Consumer<String> out) {
        this.title = title;
        this.target = target;
        this.out = out;
    }

    @Override
    public Set<Detail> details() {
        return Set.of(Detail.SOURCE, Detail.PLANS, Detail.DIAGRAM, Detail.MACHINE_CODE);
    }

    @Override
    public Entry render(Finding finding) {
        return new Entry(PageData.row(finding).toString(), pack(PageData.details(finding)));
    }

    @Override
    public void write(Entry entry) {
        openIfFirst();
        writeData("loop-" + rows.size(), entry.details);
        rows.add(entry.row);
    }

    @Override
    public void finish() {
        openIfFirst();
        writeData("summary", pack(PageData.summary(title, target, rows)));
        out.accept(
                "<script>\n'use strict';\n" + resources(SCRIPTS) + "</script>\n</body>\n</html>\n");
    }

    private void openIfFirst() {
        if (rows.isEmpty()) {
            out.accept(resource("page.html").replace("/* styles */", resources(STYLES)));
        }
    }

    private void writeData(String id, String packed) {
        out.accept("<script type=\"text/plain\" id=\"data-" + id + "\">" + packed + "</script>\n");
    }

    private static String pack(Json data) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(Base64.getEncoder().wrap(text))) {
            stream.write(data.toString().getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(US_ASCII);
    }

    private static String resources(List<String> names) {
        return names.stream().map(HtmlFormat::resource).collect(joining("\n"));
    }

    private static String resource(String name) {
        try (InputStream stream = HtmlFormat.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(stream, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
