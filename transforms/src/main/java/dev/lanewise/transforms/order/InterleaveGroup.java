package dev.lanewise.transforms.order;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Loads or stores of the fields of one record, such as a pixel's colours. They become whole vectors
 * and shuffles: the loads all at the place of the first, the stores at the place of the last.
 *
 * @param start the address of field 0
 * @param members in program order, by field
 */
record InterleaveGroup(Address start, SequencedMap<Integer, MemoryAccess> members) {
    private static final int LARGEST_FACTOR = 8;

    /** Accesses that could share a group. */
    private record Family(
            PlanValue base,
            long stride,
            Scalar element,
            boolean writes,
            @Nullable PlanValue mask) {}

    /** With {@code alone}, each access is a group with gaps, and so stays where it is. */
    static List<InterleaveGroup> find(Draft draft, boolean alone) {
        boolean hasExits = draft.loop().values().anyMatch(it -> it.recipe() instanceof ExitIf);
        Map<Family, List<MemoryAccess>> families = new LinkedHashMap<>();
        for (MemoryAccess access : MemoryAccess.among(draft.loop().values())) {
            Address address = access.strided();
            if (address != null
                    && address.base().loop() == null
                    && isInterleaved(address, access.element())
                    && (access.writes() || address.inBounds() || !hasExits)) {
                Family family =
                        new Family(
                                address.base(),
                                address.stride(),
                                access.element(),
                                access.writes(),
                                access.mask());
                families.computeIfAbsent(family, _ -> new ArrayList<>()).add(access);
            }
        }
        List<InterleaveGroup> groups = new ArrayList<>();
        for (List<MemoryAccess> family : families.values()) {
            while (!family.isEmpty()) {
                InterleaveGroup group = firstRecordOf(alone ? family.subList(0, 1) : family);
                family.removeAll(group.members.values());
                if (!group.needsMask() || draft.canMask(group.leader().element())) {
                    groups.add(group);
                }
            }
        }
        return groups;
    }

    private static boolean isInterleaved(Address address, Scalar element) {
        long factor = Math.abs(address.stride()) / element.bytes();
        return address.stride() % element.bytes() == 0 && factor >= 2 && factor <= LARGEST_FACTOR;
    }

    /** The record is placed so that any gap at its edge lies toward the next iteration's record. */
    private static InterleaveGroup firstRecordOf(List<MemoryAccess> family) {
        int size = family.getFirst().element().bytes();
        long stride = addressOf(family.getFirst()).stride();
        Address edge =
                family.stream()
                        .map(InterleaveGroup::addressOf)
                        .min(
                                Comparator.comparingLong(
                                        it -> Long.signum(stride) * it.displacement()))
                        .orElseThrow();
        Address start = stride > 0 ? edge : edge.plus(stride + size);
        SequencedMap<Integer, MemoryAccess> members = new LinkedHashMap<>();
        for (MemoryAccess access : family) {
            long offset = addressOf(access).displacement() - start.displacement();
            if (offset >= 0 && offset < Math.abs(stride) && offset % size == 0) {
                members.putIfAbsent((int) (offset / size), access);
            }
        }
        return new InterleaveGroup(start, members);
    }

    private static Address addressOf(MemoryAccess access) {
        return Objects.requireNonNull(access.strided());
    }

    /** The member at whose place the whole group runs. */
    MemoryAccess leader() {
        MemoryAccess first = members.firstEntry().getValue();
        return first.writes() ? members.lastEntry().getValue() : first;
    }

    private int factor() {
        return (int) (Math.abs(start.stride()) / leader().element().bytes());
    }

    private boolean needsMask() {
        return leader().mask() != null || (leader().writes() && members.size() < factor());
    }

    /** Whether it reads past its last member, which is safe only if another iteration follows. */
    boolean readsAhead() {
        return !needsMask() && !members.containsKey(start.stride() > 0 ? factor() - 1 : 0);
    }

    void rewrite(Plan plan) {
        MemoryAccess leader = leader().current();
        PlanEditor out = PlanEditor.before(plan, leader.value());
        PlanValue address = out.add(start);
        PlanValue mask = Objects.requireNonNullElse(leader.mask(), out.always());
        if (leader.writes()) {
            SortedMap<Integer, PlanValue> fields = new TreeMap<>();
            members.forEach(
                    (field, store) ->
                            fields.put(field, Objects.requireNonNull(store.current().data())));
            out.add(new StoreGroup(address, fields, mask));
            members.values().forEach(store -> store.value().remove());
            return;
        }
        List<Integer> fields = members.keySet().stream().sorted().toList();
        PlanValue group = out.add(new LoadGroup(leader.element(), address, fields, mask));
        members.forEach((field, load) -> load.value().setRecipe(new Field(group, field)));
    }
}
