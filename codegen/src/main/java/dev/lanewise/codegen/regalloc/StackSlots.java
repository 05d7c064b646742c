package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.Operand.StackSlot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places spilled variables in the frame. Those of one size that are never live together share. */
final class StackSlots {
    private static final int FRAME_ALIGNMENT = 16;

    private record Slot(StackSlot place, int bytes, LiveRange busy) {}

    private final StackSlot.Area area;
    private final List<Slot> slots = new ArrayList<>();
    private int size;

    StackSlots(StackSlot.Area area, int reservedBytes) {
        this.area = area;
        size = reservedBytes;
    }

    void place(Variable variable) {
        int bytes = variable.storage.bytes();
        Slot slot = freeSlot(bytes, variable.range);
        if (slot == null) {
            int offset = Math.ceilDiv(size, bytes) * bytes;
            size = offset + bytes;
            slot = new Slot(new StackSlot(area, offset), bytes, new LiveRange());
            slots.add(slot);
        }
        slot.busy().absorb(variable.range);
        variable.location = slot.place();
    }

    int size() {
        return Math.ceilDiv(size, FRAME_ALIGNMENT) * FRAME_ALIGNMENT;
    }

    private @Nullable Slot freeSlot(int bytes, LiveRange range) {
        for (Slot slot : slots) {
            if (slot.bytes() == bytes && !slot.busy().overlaps(range)) {
                return slot;
            }
        }
        return null;
    }
}
