package dev.lanewise.core.interpret;

/** The interpreted function did something that has no meaning. */
public final class UndefinedBehaviour extends RuntimeException {
    private static final long serialVersionUID = 1;

    UndefinedBehaviour(String message) {
        super(message);
    }

    UndefinedBehaviour(String where, UndefinedBehaviour cause) {
        super(cause.getMessage() + ", " + where, cause);
    }
}
