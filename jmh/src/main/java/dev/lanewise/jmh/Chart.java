package dev.lanewise.jmh;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Draws a benchmark's group means as an SVG bar chart. It reads the lines {@code geomean GROUP
 * LANEWISE PEER} of the standard input, whose figures are multiples of C2's speed.
 */
public final class Chart {
    private static final Pattern MEAN = Pattern.compile("geomean (\\w+) +([\\d.]+) +([\\d.]+|-) *");
    private static final String OURS = "#1f6fb2";
    private static final String THEIRS = "#a8a8a8";
    private static final int LEFT = 110;
    private static final int TOP = 44;
    private static final int ROW = 34;
    private static final int LONGEST_BAR = 460;

    /** A group that the peer does not run has 0 for it. */
    private record Group(String name, double ours, double theirs) {}

    private Chart() {}

    public static void main(String[] arguments) {
        List<Group> groups =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                        .lines()
                        .map(MEAN::matcher)
                        .filter(Matcher::matches)
                        .map(
                                mean ->
                                        new Group(
                                                mean.group(1),
                                                figure(mean.group(2)),
                                                figure(mean.group(3))))
                        .toList();
        if (groups.isEmpty()) {
            System.err.println("The input has no line of the form `geomean GROUP 1.23 4.56`.");
            System.exit(1);
        }
        draw(groups);
    }

    private static double figure(String text) {
        return text.equals("-") ? 0 : Double.parseDouble(text);
    }

    private static void draw(List<Group> groups) {
        double largest =
                groups.stream()
                        .mapToDouble(it -> Math.max(it.ours(), it.theirs()))
                        .max()
                        .orElseThrow();
        double scale = LONGEST_BAR / largest;
        int height = TOP + ROW * groups.size();
        System.out.printf(
                "<svg xmlns='http://www.w3.org/2000/svg' width='640' height='%d' font-family='sans-serif' font-size='12'>%n",
                height);
        System.out.println("<rect width='100%' height='100%' fill='white'/>");
        System.out.println(
                "<text x='10' y='22' font-weight='bold'>Speed as a multiple of C2</text>");
        bar(400, 12, 12, OURS, "Lanewise");
        bar(500, 12, 12, THEIRS, "clang -O3");
        int y = TOP;
        for (Group group : groups) {
            System.out.printf(
                    "<text x='%d' y='%d' text-anchor='end'>%s</text>%n",
                    LEFT - 8, y + 17, group.name());
            bar(
                    LEFT,
                    y,
                    group.ours() * scale,
                    OURS,
                    String.format(Locale.ROOT, "%.1f", group.ours()));
            if (group.theirs() > 0) {
                bar(
                        LEFT,
                        y + 13,
                        group.theirs() * scale,
                        THEIRS,
                        String.format(Locale.ROOT, "%.1f", group.theirs()));
            }
            y += ROW;
        }
        System.out.println("</svg>");
    }

    private static void bar(int x, int y, double width, String colour, String label) {
        System.out.printf(
                Locale.ROOT,
                "<rect x='%d' y='%d' width='%.1f' height='12' fill='%s'/>",
                x,
                y,
                width,
                colour);
        System.out.printf(
                Locale.ROOT, "<text x='%.1f' y='%d'>%s</text>%n", x + width + 5, y + 10, label);
    }
}
