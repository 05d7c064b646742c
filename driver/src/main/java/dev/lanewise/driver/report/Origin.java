package dev.lanewise.driver.report;

import java.util.List;

/**
 * Where loops were written.
 *
 * @param file the source's name, without a folder
 * @param source its lines; none, if it was not found or is not wanted
 */
public record Origin(Language language, String file, List<String> source) {
    public enum Language {
        BYTECODE("the JIT compiler's code"),
        LLVM_IR("scalar code");

        /** The code that a speed-up is measured against. */
        final String rival;

        Language(String rival) {
            this.rival = rival;
        }
    }

    boolean hasLine(int line) {
        return line > 0 && line <= source.size();
    }

    String line(int line) {
        return source.get(line - 1);
    }
}
