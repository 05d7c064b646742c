package dev.lanewise.driver.agent;

import dev.lanewise.api.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code -javaagent:lanewise.jar=}.
 *
 * @param eager whether a loop is compiled at its first entry, while the caller waits
 * @param target as {@link Target#parse} reads it
 * @param reassociate the classes whose floating-point sums and products may be reordered
 * @param force whether to vectorize every legal loop at every trip count
 * @param report the file to write at exit, or null
 * @param verify whether to check sampled kernel calls against the scalar loop
 * @param perfMap whether to name the kernels for Linux's {@code perf}
 * @param codeLimit the most bytes that the kernels' pages may take
 */
public record AgentOptions(
        ClassFilter classes,
        boolean eager,
        String target,
        ClassPatterns reassociate,
        boolean force,
        @Nullable Path report,
        boolean verify,
        boolean perfMap,
        Jmx.Registration jmx,
        long codeLimit) {
    private static final List<String> KEYS =
            List.of(
                    "include",
                    "exclude",
                    "compile",
                    "target",
                    "reassociate",
                    "force",
                    "report",
                    "verify",
                    "perfmap",
                    "jmx",
                    "codelimit");

    private static final long DEFAULT_CODE_LIMIT = 64 << 20;

    /**
     * Reads {@code key=value} pairs that are separated by commas. Of two values for a key, the
     * later counts. Nothing is checked that depends on the host.
     *
     * @throws IllegalArgumentException with a message that names what is wrong
     */
    public static AgentOptions parse(String text) {
        Map<String, String> values = pairs(text);
        String target = values.getOrDefault("target", Target.NATIVE);
        if (!target.startsWith(Target.NATIVE)) {
            Target.parse(target);
        }
        return new AgentOptions(
                new ClassFilter(
                        patterns(values, "include", ClassPatterns.ALL),
                        patterns(values, "exclude", ClassPatterns.NONE)),
                isChosen(values, "compile", "background", "eager"),
                target,
                patterns(values, "reassociate", ClassPatterns.NONE),
                isChosen(values, "force", "false", "true"),
                reportFile(values.get("report")),
                isChosen(values, "verify", "false", "true"),
                isChosen(values, "perfmap", "false", "true"),
                registration(values.getOrDefault("jmx", "auto")),
                codeLimit(values.get("codelimit")));
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String option : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            String[] pair = option.split("=", 2);
            if (!KEYS.contains(pair[0])) {
                throw invalid(
                        "unknown option '%s'; choose from %s", pair[0], String.join(", ", KEYS));
            }
            if (pair.length < 2 || pair[1].isEmpty()) {
                throw invalid("the option '%s' needs a value", pair[0]);
            }
            values.put(pair[0], pair[1]);
        }
        return values;
    }

    private static ClassPatterns patterns(
            Map<String, String> values, String key, ClassPatterns absent) {
        String value = values.get(key);
        return value == null ? absent : ClassPatterns.parse(value);
    }

    /** Whether a key has the second of its two values. */
    private static boolean isChosen(
            Map<String, String> values, String key, String usual, String other) {
        String value = values.getOrDefault(key, usual);
        if (!value.equals(usual) && !value.equals(other)) {
            throw invalid("unknown value '%s' for %s; choose %s or %s", value, key, usual, other);
        }
        return value.equals(other);
    }

    private static Jmx.Registration registration(String value) {
        return switch (value) {
            case "auto" -> Jmx.Registration.AUTO;
            case "true" -> Jmx.Registration.TRUE;
            case "false" -> Jmx.Registration.FALSE;
            default ->
                    throw invalid("unknown value '%s' for jmx; choose auto, true or false", value);
        };
    }

    private static long codeLimit(@Nullable String size) {
        if (size == null) {
            return DEFAULT_CODE_LIMIT;
        }
        if (!size.matches("[0-9]{1,9}[kKmM]")) {
            throw invalid("'%s' is not a size for codelimit; write one like 512k or 64m", size);
        }
        int unit = size.length() - 1;
        int shift = Character.toLowerCase(size.charAt(unit)) == 'k' ? 10 : 20;
        return Long.parseLong(size.substring(0, unit)) << shift;
    }

    /** A mistake here would otherwise show only after the whole run. */
    private static @Nullable Path reportFile(@Nullable String name) {
        if (name == null) {
            return null;
        }
        Path file = Path.of(name).toAbsolutePath();
        if (Files.isDirectory(file)) {
            throw invalid("the report '%s' is a folder; name a file", name);
        }
        if (!Files.isDirectory(file.resolveSibling(""))) {
            throw invalid("the folder of the report '%s' does not exist", name);
        }
        return file;
    }

    private static IllegalArgumentException invalid(String format, String... words) {
        return new IllegalArgumentException(format.formatted((Object[]) words));
    }
}
