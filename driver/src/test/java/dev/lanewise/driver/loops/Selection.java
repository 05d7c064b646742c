package dev.lanewise.driver.loops;

import java.util.regex.Pattern;

/** The system properties that narrow a run. Each is a regular expression to find in a name. */
enum Selection {
    FILES("lanewise.files"),
    METHODS("lanewise.methods"),
    ENGINES("lanewise.engines"),
    KINDS("lanewise.kinds");

    private final String property;

    Selection(String property) {
        this.property = property;
    }

    boolean includes(String name) {
        return Pattern.compile(System.getProperty(property, "")).matcher(name).find();
    }

    void narrowTo(String regularExpression) {
        System.setProperty(property, regularExpression);
    }

    boolean isNarrowed() {
        return System.getProperty(property) != null;
    }
}
