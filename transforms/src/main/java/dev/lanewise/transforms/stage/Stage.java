package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.vplan.Recipe.*;
import java.util.Locale;

/** One vector loop of a final plan. Each takes over where the one before it stopped. */
public record Stage(Role role, Lanes lanes) {
    /** What a loop is for. */
    public enum Role {
        /** Runs once, under a mask, up to where the main loop's accesses are aligned. */
        HEAD,
        /** Runs whole vectors. Unrolling is a matter of giving it several registers' lanes. */
        MAIN,
        /** Runs whole vectors that are narrower than the main loop's. */
        EPILOGUE,
        /** Runs all that is left, under a mask. */
        TAIL
    }

    public boolean isMasked() {
        return role == Role.HEAD || role == Role.TAIL;
    }

    public String name() {
        return role.name().toLowerCase(Locale.ROOT);
    }
}
