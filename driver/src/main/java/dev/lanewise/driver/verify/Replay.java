package dev.lanewise.driver.verify;

import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.interpret.Stepper;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.Optional;

/** Interprets a scalar loop on a snapshot, an iteration at a time. */
final class Replay {
    /** Enough for any chunk of a single loop, and about a second's work. */
    private static final long MOST_OPERATIONS = 1 << 24;

    private final ScalarLoop loop;
    private final Snapshot snapshot;
    private final Stepper machine;
    private final Leeways leeways;

    /** The interpreter's address for the snapshot's start. */
    private final long origin;

    private Block block;
    private long operations;

    Replay(ScalarLoop loop, Snapshot snapshot) {
        this.loop = loop;
        this.snapshot = snapshot;
        Memory memory = new Memory();
        origin = memory.mapUntracked(snapshot.forLoop());
        machine = loop.interpreter().step(memory, snapshot.loopArguments(origin));
        leeways = new Leeways(loop, machine);
        block = loop.function().entry();
    }

    /** Runs to the next arrival at the header. False if the loop is left instead. */
    boolean advance() throws Undecidable {
        do {
            if (block.terminator() instanceof Terminator.Return) {
                return false;
            }
            spend(block.body().size() + 1);
            for (Value value : block.body()) {
                execute(value);
            }
            Edge edge = machine.leave(block);
            leeways.follow(block, edge);
            block = edge.target();
        } while (!block.equals(loop.header()));
        return true;
    }

    private void execute(Value value) throws Undecidable {
        if (value.op() instanceof Op.Load<Value> load) {
            touch(load.address(), value);
        } else if (value.op() instanceof Op.Store<Value> store) {
            touch(store.address(), store.data());
        }
        machine.execute(value);
        leeways.note(value);
    }

    private void touch(Value address, Value data) throws Undecidable {
        snapshot.touch(machine.bitsOf(address) - origin, data.type().element().bytes());
    }

    void spend(long cost) throws Undecidable {
        operations += cost;
        if (operations > MOST_OPERATIONS) {
            throw new Undecidable();
        }
    }

    boolean isHalfSpent() {
        return operations > MOST_OPERATIONS / 2;
    }

    /** Whether a kernel may have the given bits for a value. */
    boolean admits(Value value, long bits) {
        return leeways.of(value).admits(value.type().element(), machine.bitsOf(value), bits);
    }

    /** The stored number that covers an offset of the snapshot, if it has leeway. */
    Optional<Leeway.Stored> leewayAt(long offset) {
        return leeways.storedIn(origin + offset, 1)
                .map(it -> new Leeway.Stored(it.start() - origin, it.type(), it.leeway()));
    }
}
