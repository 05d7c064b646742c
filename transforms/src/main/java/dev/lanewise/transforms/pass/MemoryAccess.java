package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A load or store of a plan that is not yet widened, seen in one way.
 *
 * @param data what a store writes; null for a load
 * @param mask when it happens; null for always
 */
public record MemoryAccess(
        PlanValue value,
        Scalar element,
        PlanValue address,
        @Nullable PlanValue data,
        @Nullable PlanValue mask) {
    public static @Nullable MemoryAccess of(PlanValue value) {
        return switch (value.recipe() instanceof InTurn(var serial) ? serial : value.op()) {
            case Load(var type, var address, var mask) ->
                    new MemoryAccess(value, type.element(), address, null, mask);
            case Store(var address, var data, var mask) ->
                    new MemoryAccess(value, data.type().element(), address, data, mask);
            case null, default -> null;
        };
    }

    public static List<MemoryAccess> among(List<PlanValue> values) {
        List<MemoryAccess> accesses = new ArrayList<>();
        for (PlanValue value : values) {
            MemoryAccess access = of(value);
            if (access != null) {
                accesses.add(access);
            }
        }
        return accesses;
    }

    public boolean writes() {
        return data != null;
    }

    /** The address, if it moves by a constant in each iteration. */
    public @Nullable Address strided() {
        return address.recipe() instanceof Address strided ? strided : null;
    }

    /** Whether the address may be read in every counted iteration. */
    public boolean isInBounds() {
        return address.recipe() instanceof Address strided && strided.inBounds();
    }

    /** Whether the order of this access and another of the same iteration can matter. */
    public boolean conflictsWith(MemoryAccess other, Pointees pointees) {
        if (!(writes() || other.writes()) || !pointees.mayAlias(address, other.address)) {
            return false;
        }
        if (strided() instanceof Address x
                && other.strided() instanceof Address y
                && x.base().equals(y.base())
                && x.stride() == y.stride()) {
            long distance = y.displacement() - x.displacement();
            if (distance >= element.bytes() || -distance >= other.element.bytes()) {
                return false;
            }
        }
        Conditions<PlanValue> logic = new Conditions<>();
        return (logic.table(mask) & logic.table(other.mask)) != 0 || !logic.isExact();
    }

    /** The same access as the plan has it now. */
    public MemoryAccess current() {
        return Objects.requireNonNull(of(value));
    }

    /** Changes where and when the access happens. */
    public void redirect(PlanValue to, @Nullable PlanValue when) {
        PlanValue stored = current().data;
        value.setRecipe(
                new Instruction(
                        stored == null
                                ? new Load<>(element, to, when)
                                : new Store<>(to, stored, when)));
    }

    /** The array in a user's words. */
    public String array() {
        String name = Pointees.rootOf(address).name();
        return name.isEmpty() ? "an array" : "`" + name + "`";
    }
}
