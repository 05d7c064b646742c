package dev.lanewise.driver.report;

import java.util.List;

/** The lines of source around a loop. Indentation tells where it ends, in any language. */
record Excerpt(int firstLine, List<String> lines) {
    private static final int CONTEXT = 2;
    private static final int MOST_LINES = 120;

    static Excerpt of(Finding finding) {
        Origin origin = finding.origin();
        int header = finding.report().line();
        if (!origin.hasLine(header)) {
            return new Excerpt(0, List.of());
        }
        // A loop of LLVM IR is known by its first instruction, and the rest are level with that.
        int depth = indentation(origin.line(header));
        int least = origin.language() == Origin.Language.LLVM_IR ? depth : depth + 1;
        int last = header;
        while (last < header + MOST_LINES && origin.hasLine(last + 1)) {
            String next = origin.line(last + 1);
            if (!next.isBlank() && indentation(next) < least) {
                break;
            }
            last++;
        }
        if (finding.report().verdict() instanceof Verdict.Scalar(var refusal)) {
            last = Math.clamp(refusal.line(), last, header + MOST_LINES);
        }
        int first = Math.max(header - CONTEXT, 1);
        int end = Math.min(last + CONTEXT, origin.source().size());
        return new Excerpt(first, origin.source().subList(first - 1, end));
    }

    private static int indentation(String line) {
        return line.length() - line.stripLeading().length();
    }
}
