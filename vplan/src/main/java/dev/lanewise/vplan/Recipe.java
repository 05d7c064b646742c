package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan. A recipe holds all that its meaning depends on, and equal pure recipes in one
 * loop compute equal values.
 *
 * <p>Until it is widened, a plan describes what one lane does, on scalar types; a few recipes reach
 * across the lanes. Below, {@code k} is the number of the iteration that a lane runs, counted from
 * the start of the kernel.
 */
public sealed interface Recipe {
    /** A value in the entry of a region that each pass supplies anew. These outlive the region. */
    sealed interface HeaderPhi extends Recipe {
        PlanValue start();

        PlanValue next();
    }

    /** Stands for something that all lanes do together, and is spelled out by widening. */
    sealed interface Collective extends Recipe {}

    /** Any operation of the IR. A scalar load or store may have an {@code i1} for a mask. */
    record Instruction(Op<PlanValue> op) implements Recipe {}

    /** A value from the function around the loop. */
    record LiveIn(Type type, Value source) implements Recipe {}

    /** Part of the loop's state, as the vector loop before this one left it; else {@code first}. */
    record StateIn(int index, PlanValue first) implements Recipe {}

    /**
     * Part of the state from which the next vector loop, or the original one, carries on.
     *
     * @param index negative for state that only the vector loops have
     * @param first what it is if a guard fails
     */
    record StateOut(int index, PlanValue first, PlanValue value) implements Recipe {}

    /** No iteration may be run unless the condition holds. */
    record Guard(PlanValue condition) implements Recipe {}

    /** After a loop without effects: if the condition holds, it counts as not having run. */
    record Undo(PlanValue condition) implements Recipe {}

    /** No more iterations than this {@code i64} says may run side by side. */
    record LaneLimit(PlanValue lanes) implements Recipe {}

    /** Ends a block, choosing its first successor if the condition holds and else its second. */
    record Branch(PlanValue condition) implements Recipe {}

    /** One value for each predecessor of the block. */
    record Phi(List<PlanValue> incoming) implements Recipe {}

    /** The first lane's {@code k}. The loop runs for as long as it is at most {@code last}. */
    record Counter(PlanValue start, PlanValue next, PlanValue last) implements HeaderPhi {}

    record Carried(Sharing sharing, PlanValue start, PlanValue next) implements HeaderPhi {}

    /** How the lanes share a carried value. */
    enum Sharing {
        /** There is one, which passes from one run of the loop's body to the next. */
        SINGLE,
        /** Each lane carries its own. */
        PER_LANE,
        /** Each lane carries its own, and it does not matter which lane ran which iteration. */
        POOLED,
        /** Each lane's follows from the counter, so any vector loop can start it afresh. */
        STEPPED,
        /**
         * There is one, which the lanes update one after the other through {@link InTurn} recipes.
         */
        IN_TURN,
        /** Each lane sees the next value of the lane before it. */
        FROM_PREVIOUS_LANE
    }

    /** The iteration must not be run if the condition holds where the mask does. */
    record ExitIf(PlanValue condition, PlanValue mask) implements Recipe {}

    /**
     * Leaves the loop, with the state of its header, if an {@code i1} or any lane of a mask is set.
     *
     * @param countsLanes whether the lanes before the first such lane count as run
     */
    record Leave(PlanValue mask, boolean countsLanes) implements Recipe {}

    /** The integer {@code start + k * step}, for invariant operands. */
    record Steps(PlanValue start, PlanValue step) implements Recipe {}

    /**
     * The address {@code base + k * stride + displacement}; once widened, the first lane's.
     *
     * @param inBounds whether it may be read in every counted iteration, whatever the path
     */
    record Address(PlanValue base, long stride, long displacement, boolean inBounds)
            implements Recipe {
        public Address plus(long bytes) {
            return new Address(base, stride, displacement + bytes, inBounds);
        }
    }

    /** The lanes' values, combined in any order. Truth values take {@code OR} only. */
    record AcrossLanes(BinaryOp op, PlanValue value) implements Collective {}

    /** In each lane, its value combined with those of all the lanes before it. */
    record UpToLane(BinaryOp op, PlanValue value) implements Collective {}

    /** One lane's value, for all. A negative lane counts from the end. */
    record FromLane(PlanValue value, int lane) implements Collective {}

    /** The number of lanes in which a condition holds, as an {@code i64}. */
    record LanesWhere(PlanValue condition) implements Collective {}

    /** Each lane's own number. */
    record LaneIndex(Type.Scalar integer) implements Collective {}

    /** An element of a table that is held in registers. */
    record FromTable(PlanValue table, PlanValue index) implements Collective {}

    /**
     * The address at which an access puts or finds its first lane's element, for an access whose
     * lanes take the next element only where its mask holds.
     *
     * @param first the cursor's value when the kernel starts
     */
    record PackedAddress(PlanValue array, PlanValue cursor, PlanValue first)
            implements Collective {}

    /** An operation of the loop's serial part, which one lane runs whole before the next starts. */
    record InTurn(Op<PlanValue> op) implements Collective {}

    /**
     * The address of an element that all lanes of a vector share, at a first lane's {@code i64}
     * index.
     */
    record SharedAddress(PlanValue array, PlanValue index) implements Collective {}

    /** An integer to the power of the number of lanes. */
    record LanePower(PlanValue base) implements Recipe {}

    /** The polynomial at {@code x} whose coefficients are the lanes, the highest first. */
    record Polynomial(PlanValue coefficients, PlanValue x) implements Recipe {}

    /** A floating-point sum, plus each lane's term in turn. */
    record InOrder(PlanValue sum, PlanValue term) implements Collective {}

    /** {@code sum + left * right}, where only the total over all lanes of the sum is needed. */
    record Accumulate(
            PlanValue sum, PlanValue left, boolean leftSigned, PlanValue right, boolean rightSigned)
            implements Collective {}

    /** Loads the whole record at an {@link Address} whose stride is 2 to 8 elements. */
    record LoadGroup(Type.Scalar element, PlanValue address, List<Integer> fields, PlanValue mask)
            implements Collective {}

    /** One element of a {@link LoadGroup}'s record. */
    record Field(PlanValue group, int index) implements Collective {}

    /** Stores the given elements of a record, and leaves the others alone. */
    record StoreGroup(PlanValue address, SortedMap<Integer, PlanValue> fields, PlanValue mask)
            implements Collective {}

    /** A number of lanes as an {@code i64}, which each loop of the final plan defines. */
    enum LaneCount implements Recipe {
        /** The lanes of a vector. */
        ALL,
        /** The lanes that each run of the body uses, the last one aside. */
        USABLE,
        /** The lanes that this run of the body uses. */
        ACTIVE
    }

    /** A vector whose last lane is the given one's last {@link LaneCount#ACTIVE} lane. */
    record LastActive(PlanValue vector) implements Recipe {}

    /** In a {@link ReplicateRegion}, the number of the current lane as an {@code i64}. */
    record LaneNumber() implements Recipe {}

    /** In a {@link ReplicateRegion}, the current lane of a vector or mask. */
    record Lane(PlanValue vector) implements Recipe {}

    /** The vector of what a scalar was in each pass through its {@link ReplicateRegion}. */
    record Pack(PlanValue scalar, Type.Vector type) implements Recipe {}

    default Type type() {
        return TypeInference.infer(this);
    }

    default FlatList<PlanValue> operands() {
        return RecipeOperands.of(this);
    }

    /** This recipe on other operands. */
    default Recipe map(UnaryOperator<PlanValue> operand) {
        return RecipeOperands.map(this, operand);
    }

    /** Whether it writes memory. */
    default boolean writes() {
        return this instanceof StoreGroup
                || (this instanceof InTurn(var serial) && serial.hasSideEffect())
                || (this instanceof Instruction(var op) && op.hasSideEffect());
    }

    /** Whether it reads or writes memory. */
    default boolean touchesMemory() {
        return this instanceof LoadGroup
                || this instanceof StoreGroup
                || this instanceof InTurn(Op.Effect<PlanValue> _)
                || this instanceof Instruction(Op.Effect<PlanValue> _);
    }

    /** The operation, if this is an {@link Instruction}. */
    default @Nullable Op<PlanValue> operation() {
        return this instanceof Instruction(var op) ? op : null;
    }
}
