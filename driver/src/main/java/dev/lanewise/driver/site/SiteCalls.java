package dev.lanewise.driver.site;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.LoopInterface;

/** How rewritten code reaches its sites, which are numbered from 0 in each class. */
public abstract sealed class SiteCalls permits GatedCalls, HolderCalls {
    /** What a loop's call passes, or why it gets none. */
    abstract Outcome<LoopInterface> passed(BytecodeLoop loop, LoopId id);

    /**
     * Writes code that pushes the site's result, or else skips the rest of the call.
     *
     * @param scratch a local that it may use
     * @return the operand stack that it needs
     */
    abstract int writeAdvance(Snippet code, int site, Signature signature, int scratch);

    /** Writes code that pushes whether the site is live, and needs two slots of stack at most. */
    abstract void writeIsLive(Snippet code, int site);
}
