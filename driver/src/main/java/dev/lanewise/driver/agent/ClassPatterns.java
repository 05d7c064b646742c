package dev.lanewise.driver.agent;

import java.util.List;

/** Patterns for class names with dots, in which {@code *} stands for any text, dots included. */
public record ClassPatterns(List<String> patterns) {
    public static final ClassPatterns NONE = new ClassPatterns(List.of());
    public static final ClassPatterns ALL = new ClassPatterns(List.of("*"));

    /**
     * Reads patterns that are separated by {@code :}.
     *
     * @throws IllegalArgumentException with a message for the user, if one can match no class
     */
    public static ClassPatterns parse(String text) {
        List<String> patterns = List.of(text.split(":", -1));
        for (String pattern : patterns) {
            if (pattern.isEmpty() || pattern.contains("/")) {
                throw new IllegalArgumentException(
                        "'%s' is not a class pattern; write one like com.example.*"
                                .formatted(pattern));
            }
        }
        return new ClassPatterns(patterns);
    }

    public boolean matches(String className) {
        for (String pattern : patterns) {
            if (matches(pattern, className)) {
                return true;
            }
        }
        return false;
    }

    /** The text between two stars may match at its first place: the next star takes the rest. */
    static boolean matches(String pattern, String name) {
        int first = pattern.indexOf('*');
        if (first < 0) {
            return pattern.equals(name);
        }
        int last = pattern.lastIndexOf('*');
        int suffix = pattern.length() - last - 1;
        int end = name.length() - suffix;
        if (end < first
                || !name.regionMatches(0, pattern, 0, first)
                || !name.regionMatches(end, pattern, last + 1, suffix)) {
            return false;
        }
        for (int star = first, at = first; star < last; ) {
            int next = pattern.indexOf('*', star + 1);
            at = name.indexOf(pattern.substring(star + 1, next), at, end);
            if (at < 0) {
                return false;
            }
            at += next - star - 1;
            star = next;
        }
        return true;
    }
}
