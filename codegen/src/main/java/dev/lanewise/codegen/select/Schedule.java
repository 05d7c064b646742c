package dev.lanewise.codegen.select;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Orders the operations of a block so that few values are live at once.
 *
 * <p>Splitting leaves all parts of one operation side by side, which would keep a register busy for
 * each part of each intermediate. Here a value is computed when a store or the block's end needs
 * it, depth first, or as soon as computing it frees a register. Stores keep their order, and each
 * load stays between the same two stores.
 */
final class Schedule {
    /** Which of the values that leave the block are placed in one round. */
    private record Urgency(boolean onlyVectors, boolean sparesPhis) {}

    private static final FlatList<Urgency> URGENCIES =
            FlatList.copyOf(
                    List.of(
                            new Urgency(true, true),
                            new Urgency(true, false),
                            new Urgency(false, true),
                            new Urgency(false, false)));

    private final Uses uses;
    private final boolean[] placed;
    private final int[] height;
    private final int[] waitingUsers;

    /** Of each value, the users in its block that give vectors. */
    private final Map<Value, FlatList.Appender<Value>> vectorUsers = new IdMap<>();

    private final Deque<Value> pending = new ArrayDeque<>();
    private Block block;
    private FlatList.Appender<Value> order = new FlatList.Appender<>();

    Schedule(Function function, Uses uses) {
        this.uses = uses;
        placed = new boolean[function.valueCount()];
        height = new int[placed.length];
        waitingUsers = new int[placed.length];
        block = function.entry();
    }

    /** The operations of a block that anything needs, in their new order. */
    FlatList<Value> orderOf(Block next) {
        if (next.body().size() < 2) {
            return next.body();
        }
        block = next;
        order = new FlatList.Appender<>(block.body().size());
        for (Value value : block.body()) {
            index(value);
        }
        placeEffects();
        FlatList<Value> results = block.body().filter(uses::leavesBlock);
        for (Urgency urgency : URGENCIES) {
            placeResults(results, urgency);
        }
        return order.list();
    }

    private void index(Value value) {
        for (Value operand : value.operands()) {
            if (isLocal(operand)) {
                height[value.id()] = Math.max(height[value.id()], height[operand.id()] + 1);
                waitingUsers[operand.id()]++;
                if (value.type() instanceof Wide) {
                    vectorUsers.computeIfAbsent(operand, _ -> new FlatList.Appender<>()).add(value);
                }
            }
        }
    }

    private void placeEffects() {
        Deque<Value> loads = new ArrayDeque<>();
        List<Value> stores = new ArrayList<>();
        for (Value value : block.body()) {
            if (value.op().hasSideEffect()) {
                stores.add(value);
            } else if (value.op() instanceof Op.Effect<Value>) {
                placeStores(loads, stores);
                loads.add(value);
            }
        }
        placeStores(loads, stores);
    }

    /**
     * All the loads must precede the first store. Working ahead on the later stores' data consumes
     * the loads, where placing them bare would hold a register for each.
     */
    private void placeStores(Deque<Value> loads, List<Value> stores) {
        if (stores.isEmpty()) {
            return;
        }
        for (Value store : stores) {
            while (!loads.isEmpty() && placed[loads.element().id()]) {
                loads.remove();
            }
            if (!loads.isEmpty()) {
                for (int i = store.operands().size() - 1; i >= 0; i--) {
                    demand(store.operands().get(i));
                }
            }
        }
        loads.forEach(this::demand);
        stores.forEach(this::demand);
        loads.clear();
        stores.clear();
    }

    private void placeResults(FlatList<Value> results, Urgency urgency) {
        for (Value value : results) {
            if (!placed[value.id()]
                    && (!urgency.onlyVectors() || value.type() instanceof Wide)
                    && !(urgency.sparesPhis() && wouldOverlapPhi(value))) {
                demand(value);
            }
        }
    }

    private void demand(Value root) {
        pending.push(root);
        while (!pending.isEmpty()) {
            Value value = pending.element();
            Value operand = isAvailable(value) ? null : tallestMissingOperand(value);
            if (operand != null) {
                pending.push(operand);
            } else if (!isAvailable(pending.pop())) {
                place(value);
            }
        }
    }

    private void place(Value value) {
        placed[value.id()] = true;
        order.add(value);
        for (Value operand : value.operands()) {
            if (isLocal(operand) && --waitingUsers[operand.id()] == 1) {
                offerUsers(operand);
            }
        }
        offerUsers(value);
    }

    private void offerUsers(Value value) {
        FlatList.Appender<Value> users = vectorUsers.get(value);
        if (users == null) {
            return;
        }
        for (Value user : users.list()) {
            if (!placed[user.id()] && freesRegister(user)) {
                pending.push(user);
            }
        }
    }

    private boolean freesRegister(Value value) {
        if (value.op() instanceof Op.Effect<Value>
                || tallestMissingOperand(value) != null
                || wouldOverlapPhi(value)) {
            return false;
        }
        for (Value operand : value.operands()) {
            if (isLocal(operand) && waitingUsers[operand.id()] == 1) {
                return true;
            }
        }
        return false;
    }

    /** The next value of a phi shares its register only if the phi's other users come first. */
    private boolean wouldOverlapPhi(Value value) {
        if (uses.feedsPhi(value)) {
            for (Value operand : value.operands()) {
                if (operand.op() instanceof Op.Phi<Value>
                        && isLocal(operand)
                        && waitingUsers[operand.id()] > 1) {
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable Value tallestMissingOperand(Value value) {
        Value tallest = null;
        for (Value operand : value.operands()) {
            if (!isAvailable(operand)
                    && (tallest == null || height[operand.id()] > height[tallest.id()])) {
                tallest = operand;
            }
        }
        return tallest;
    }

    private boolean isLocal(Value value) {
        return block.equals(value.block());
    }

    private boolean isAvailable(Value value) {
        return !isLocal(value) || placed[value.id()] || value.op() instanceof Op.Phi<Value>;
    }
}
