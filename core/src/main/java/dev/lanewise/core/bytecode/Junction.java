package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The start of a block of a whole method. Where paths merge, each live primitive gets a phi, needed
 * or not, and each live reference must be the same on all of them.
 */
final class Junction {
    private final IrBuilder builder;
    private final Block block;
    private final BitSet live;
    private final boolean merges;
    private final FrameState frame = new FrameState();

    /** What {@link #frame} holds at first; the block's translation then changes that. */
    private final List<Operand> operands;

    /** The frame is that of the first path to arrive. */
    Junction(IrBuilder builder, FrameState first, BitSet live, boolean merges) {
        this.builder = builder;
        this.live = live;
        this.merges = merges;
        block = builder.function().addBlock(merges ? "merge" : "body");
        live.stream().forEach(slot -> frame.setLocal(slot, received(first.local(slot))));
        first.stack().forEach(operand -> frame.stack().add(received(operand)));
        operands = operandsOf(frame);
    }

    private Operand received(Operand operand) {
        return merges && operand instanceof Operand.Primitive(var value)
                ? new Operand.Primitive(builder.addPhi(block, value.type()))
                : operand;
    }

    private List<Operand> operandsOf(FrameState state) {
        return Stream.concat(live.stream().mapToObj(state::local), state.stack().stream()).toList();
    }

    void nameLocals(IntFunction<String> names) {
        for (int slot : live.stream().toArray()) {
            if (frame.local(slot) instanceof Operand.Primitive(var value)) {
                value.named(names.apply(slot));
            }
        }
    }

    Edge edgeFrom(FrameState path) throws Untranslatable {
        List<Operand> brought = operandsOf(path);
        List<Value> arguments = new ArrayList<>();
        for (int i = 0; merges && i < brought.size(); i++) {
            if (brought.get(i) instanceof Operand.Primitive(var value)) {
                arguments.add(value);
            } else if (!brought.get(i).equals(operands.get(i))) {
                throw new Untranslatable(
                        Refusal.Kind.OBJECTS, "which array the method uses depends on its path");
            }
        }
        return new Edge(block, arguments);
    }

    /** Continues in the block, and returns the frame there. */
    FrameState enter() {
        builder.moveTo(block);
        return frame;
    }
}
