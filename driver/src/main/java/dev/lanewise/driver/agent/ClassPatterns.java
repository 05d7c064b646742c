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

    /**
     * On a mismatch only the latest star need take more text: it can take all that others could.
     */
    static boolean matches(String pattern, String name) {
        int at = 0;
        int afterStar = -1;
        int starEnd = 0;
        for (int i = 0; i < name.length(); ) {
            if (at < pattern.length() && pattern.charAt(at) == '*') {
                afterStar = ++at;
                starEnd = i;
            } else if (at < pattern.length() && pattern.charAt(at) == name.charAt(i)) {
                at++;
                i++;
            } else if (afterStar >= 0) {
                at = afterStar;
                i = ++starEnd;
            } else {
                return false;
            }
        }
        while (at < pattern.length() && pattern.charAt(at) == '*') {
            at++;
        }
        return at == pattern.length();
    }
}
