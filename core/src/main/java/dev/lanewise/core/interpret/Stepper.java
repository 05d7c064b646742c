package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Value;

/** A running function whose caller takes each step, and may look at its values or stop anywhere. */
public final class Stepper {
    private final Frame frame;

    Stepper(Frame frame) {
        this.frame = frame;
    }

    /** Runs one operation of a block's body. */
    public void execute(Value value) {
        frame.execute(value);
    }

    /** Takes a block's jump or branch, which sets the phis of its target. */
    public Edge leave(Block block) {
        return frame.leave(block);
    }

    /** The present value of a scalar. Poison may have any bits. */
    public long bitsOf(Value value) {
        return frame.of(value).bits[0];
    }
}
