package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A loop within the one that is being read. It gets one entry edge, which is a jump, one latch, and
 * a phi for each live local that it writes and each field of the state.
 */
final class InnerLoop {
    final CodeBlock header;
    private final Set<CodeBlock> unread;
    private final IrBuilder builder;
    private final Block start;
    private final List<Integer> carried = new ArrayList<>();
    private final List<Operand> stack;

    /**
     * Ends the current block with the jump into the loop, and continues at its header.
     *
     * @param frame the one in front of the loop, which becomes the header's
     */
    InnerLoop(CodeBlock header, BitSet live, IrBuilder builder, FrameState frame) {
        this.header = header;
        this.builder = builder;
        Cycle cycle = header.cycle();
        unread = new HashSet<>(List.of(cycle.iteration));
        stack = List.copyOf(frame.stack());
        for (int slot : live.stream().filter(each -> !cycle.writersOf(each).isEmpty()).toArray()) {
            if (frame.local(slot) instanceof Operand.Primitive) {
                carried.add(slot);
            } else {
                frame.setLocal(slot, new Operand.Varying());
            }
        }
        start = builder.function().addBlock("inner");
        jumpToStart(frame);
        for (int slot : carried) {
            Value initial = frame.primitive(slot);
            frame.setLocal(slot, new Operand.Primitive(builder.addPhi(start, initial.type())));
        }
        frame.fields().replaceAll((_, initial) -> builder.addPhi(start, initial.type()));
        builder.moveTo(start);
    }

    /** Notes that a block has been translated, and tells whether it was the last of this loop. */
    boolean endsWith(CodeBlock block) {
        return unread.remove(block) && unread.isEmpty();
    }

    /** Makes the current block, in which the back edges meet, the latch. */
    void close(FrameState frame) throws Untranslatable {
        if (!frame.stack().equals(stack)) {
            throw new Untranslatable(Kind.SHAPE, "an inner loop changes the operand stack");
        }
        jumpToStart(frame);
    }

    private void jumpToStart(FrameState frame) {
        builder.jump(
                start,
                Stream.concat(
                                carried.stream().map(frame::primitive),
                                frame.fields().values().stream())
                        .toArray(Value[]::new));
    }
}
