package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;

/** Abandons a translation part-way. {@link LoopReader} turns it into a result. */
final class Untranslatable extends Exception {
    private static final long serialVersionUID = 1;

    private final Refusal.Kind kind;
    private final String reason;

    Untranslatable(Refusal.Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    Refusal at(int line) {
        return new Refusal(kind, line, reason);
    }
}
