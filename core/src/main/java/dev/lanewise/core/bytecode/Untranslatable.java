package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import java.util.Optional;

/** Abandons the translation of a path. {@link LoopReader} turns it into an exit or a result. */
final class Untranslatable extends Exception {
    private static final long serialVersionUID = 1;

    private final Refusal.Kind kind;
    private final String reason;
    private final int line;
    private final boolean fatal;

    Untranslatable(Refusal.Kind kind, String reason) {
        this(new Refusal(kind, 0, reason));
    }

    Untranslatable(Refusal refusal) {
        this(refusal, false);
    }

    private Untranslatable(Refusal refusal, boolean fatal) {
        super(refusal.message(), null, false, false);
        kind = refusal.kind();
        reason = refusal.message();
        line = refusal.line();
        this.fatal = fatal;
    }

    /** An obstacle that keeps the loop scalar even if other paths avoid it. */
    static Untranslatable onAnyPath(Refusal.Kind kind, String reason) {
        return new Untranslatable(new Refusal(kind, 0, reason), true);
    }

    static <T> T unless(Outcome<T> outcome) throws Untranslatable {
        return switch (outcome) {
            case Outcome.Done(var value) -> value;
            case Outcome.Refused(var refusal) -> throw new Untranslatable(refusal);
        };
    }

    static void ifPresent(Optional<Refusal> problem) throws Untranslatable {
        if (problem.isPresent()) {
            throw new Untranslatable(problem.orElseThrow());
        }
    }

    boolean isFatal() {
        return fatal;
    }

    /** The refusal, at the given line unless it has one of its own. */
    Refusal at(int currentLine) {
        return new Refusal(kind, line == 0 ? currentLine : line, reason);
    }
}
