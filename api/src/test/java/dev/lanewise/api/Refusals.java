package dev.lanewise.api;

import static org.junit.jupiter.api.Assertions.fail;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;

final class Refusals {
    private Refusals() {}

    /** The test fails unless the outcome is a refusal. */
    static Refusal of(Outcome<?> outcome) {
        return outcome instanceof Outcome.Refused<?>(var refusal)
                ? refusal
                : fail("it was accepted");
    }
}
