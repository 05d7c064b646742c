package dev.lanewise.codegen.cost;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.UnaryOperator;

/**
 * The timings of one CPU, read from a text file such as this:
 *
 * <pre>
 * include generic        # starts from the file generic.cpu; later lines override its lines
 * dispatch 6             # micro-operations per cycle
 * group alu p0 p1 p5     # a name for a set of ports; any other name is a port
 *
 * # class      latency  micro-ops  ports
 * int-alu      1        1          alu
 * store        1        1          p2|p3 p4    # p2 or p3, and p4
 * divide       14       1          p0*4        # busy for four cycles
 * divide.512   18       3          p0*16       # the same class at one operand width
 * multiply-add 4(2)     1          p0|p1       # two cycles from the tied operand
 * move         0        1
 * </pre>
 *
 * A group is looked up after all lines are read, so redefining it changes included classes too.
 */
public final class CpuModel {
    private static final int WIDTHS = Integer.SIZE + 1;

    private final String name;
    private final Map<String, List<String>> groups = new HashMap<>();
    private final List<String> ports = new ArrayList<>();
    private final Map<String, Timing> timings = new HashMap<>();

    /** For each class, its line at each operand width, by the width's logarithm. */
    private final Map<String, Timing[]> byWidth = new HashMap<>();

    private double dispatchWidth;

    private CpuModel(String name, UnaryOperator<String> files) {
        this.name = name;
        Map<String, List<String>> classes = new LinkedHashMap<>();
        read(name, files, classes);
        if (dispatchWidth <= 0) {
            throw new IllegalArgumentException("the CPU " + name + " has no dispatch width");
        }
        classes.forEach((key, fields) -> timings.put(key, parseTiming(key, fields)));
        timings.forEach(this::fileByWidth);
    }

    private void fileByWidth(String key, Timing timing) {
        int dot = key.indexOf('.');
        if (dot >= 0) {
            int bits = Integer.parseInt(key.substring(dot + 1));
            byWidth.computeIfAbsent(key.substring(0, dot), _ -> new Timing[WIDTHS])[
                            Integer.numberOfTrailingZeros(bits)] =
                    timing;
        }
    }

    /** Reads the resource {@code name.cpu} in the package of {@code owner}. */
    public static CpuModel load(Class<?> owner, String name) {
        return parse(name, file -> resource(owner, file + ".cpu"));
    }

    /** Reads a model, given the text of each file by its name. */
    public static CpuModel parse(String name, UnaryOperator<String> files) {
        return new CpuModel(name, files);
    }

    public String name() {
        return name;
    }

    public double dispatchWidth() {
        return dispatchWidth;
    }

    public Timing timing(String timingClass) {
        Timing timing = timings.get(timingClass);
        if (timing == null) {
            throw new IllegalArgumentException("the CPU " + name + " lacks " + timingClass);
        }
        return timing;
    }

    /** The line for a class at one operand width, or else the class's general line. */
    public Timing timing(String timingClass, int bits) {
        Timing[] lines = byWidth.get(timingClass);
        Timing timing = lines == null ? null : lines[Integer.numberOfTrailingZeros(bits)];
        return timing != null ? timing : timing(timingClass);
    }

    private void read(String file, UnaryOperator<String> files, Map<String, List<String>> classes) {
        for (String line : files.apply(file).lines().toList()) {
            int comment = line.indexOf('#');
            List<String> words = split(comment < 0 ? line : line.substring(0, comment), " \t");
            if (words.isEmpty()) {
                continue;
            }
            if (words.size() == 1) {
                throw new IllegalArgumentException(file + ".cpu has an incomplete line: " + line);
            }
            switch (words.getFirst()) {
                case "include" -> read(words.get(1), files, classes);
                case "dispatch" -> dispatchWidth = Double.parseDouble(words.get(1));
                case "group" -> groups.put(words.get(1), words.subList(2, words.size()));
                default -> classes.put(words.getFirst(), words.subList(1, words.size()));
            }
        }
    }

    private Timing parseTiming(String timingClass, List<String> fields) {
        if (fields.size() < 2) {
            throw new IllegalArgumentException(timingClass + " of " + name + " has no micro-ops");
        }
        List<Timing.Demand> demands = new ArrayList<>();
        for (String demand : fields.subList(2, fields.size())) {
            List<String> factors = split(demand, "*");
            double cycles = factors.size() > 1 ? Double.parseDouble(factors.get(1)) : 1;
            demands.add(new Timing.Demand(portSet(split(factors.getFirst(), "|")), cycles));
        }
        List<String> latencies = split(fields.getFirst(), "()");
        return new Timing(
                Double.parseDouble(latencies.getFirst()),
                Double.parseDouble(latencies.getLast()),
                Double.parseDouble(fields.get(1)),
                List.copyOf(demands));
    }

    private long portSet(List<String> names) {
        long set = 0;
        for (String member : names) {
            List<String> group = groups.get(member);
            if (group == null && !ports.contains(member)) {
                ports.add(member);
            }
            set |= group != null ? portSet(group) : 1L << ports.indexOf(member);
        }
        return set;
    }

    private static List<String> split(String text, String separators) {
        List<String> words = new ArrayList<>();
        var tokens = new StringTokenizer(text, separators);
        while (tokens.hasMoreTokens()) {
            words.add(tokens.nextToken());
        }
        return words;
    }

    private static String resource(Class<?> owner, String file) {
        try (InputStream in = owner.getResourceAsStream(file)) {
            if (in == null) {
                throw new IllegalArgumentException("no CPU model is named " + file);
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
