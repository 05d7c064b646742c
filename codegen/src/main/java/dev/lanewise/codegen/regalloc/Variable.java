package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.core.Numbered;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the allocator finds a place for. Unlike a virtual register, it may be assigned often. */
final class Variable extends Numbered {
    /** How far a variable has gone on its way to memory. */
    enum State {
        /** It wants a register, and may be split around loops or spilled. */
        WHOLE,
        /** It stands in for a spilled variable within one loop. */
        LOOP_PIECE,
        /** It lives only next to one instruction, so spilling it would free nothing. */
        MOMENTARY,
        /** It lives on the stack, or if it is a constant nowhere. Only copies name it. */
        SPILLED
    }

    Storage storage;
    long allowed;
    State state;

    /** The constant that this variable always holds, if it does. */
    @Nullable Virtual constant;

    /** The variable that has taken this one's place, or for a loop piece the whole. */
    @Nullable Variable parent;

    @Nullable Location location;

    // What follows is found anew by each analysis.
    final LiveRange range = new LiveRange();

    /** The other ends of the copies that name this variable. */
    final List<Variable> partners = new ArrayList<>(0);

    Activity activity = new Activity();

    Variable(int id, Storage storage, long allowed, State state) {
        super(id);
        this.storage = storage;
        this.allowed = allowed;
        this.state = state;
    }

    RegisterClass registerClass() {
        return storage.registerClass();
    }

    boolean isFixed() {
        return state == State.MOMENTARY && Long.bitCount(allowed) == 1;
    }

    boolean isSpilled() {
        return state == State.SPILLED;
    }
}
