package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.target.Address;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Op.Effect;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Phi;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the vector loads and stores of a block that one instruction can do together. Loads move
 * past loads only, and stores past no access at all, so nothing need be known about aliasing.
 */
final class AccessGroups {
    /** Accesses to consecutive memory, lowest address first. */
    sealed interface Group {
        List<Value> accesses();
    }

    /** Two whole NEON registers. */
    record Pair(List<Value> accesses) implements Group {}

    /** Loads that only unzips use, or stores of all the parts of a zip. */
    record Records(List<Value> accesses) implements Group {}

    /** An address, and the number of stores before the access in its block. */
    private record Place(Address address, int epoch) {
        /** The place of the vector that is {@code count} vectors further on. */
        Place after(int count, Type type) {
            long bytes = (long) count * Layout.bits(type) / 8;
            boolean scalable = Layout.isScalable(type);
            return new Place(
                    new Address(
                            address.base(),
                            address.index(),
                            address.scale(),
                            address.displacement() + (scalable ? 0 : bytes),
                            address.scalableDisplacement() + (scalable ? bytes : 0)),
                    epoch);
        }
    }

    private static final int MOST_FIELDS = 4;

    private final Selection<Operation> selection;
    private final Map<Value, Group> groups = new HashMap<>();
    private final Map<Value, Place> loads = new LinkedHashMap<>();
    private final Map<List<Value>, Integer> unzipCounts = new LinkedHashMap<>();

    AccessGroups(Block block, Selection<Operation> selection) {
        this.selection = selection;
        List<Value> effects = new ArrayList<>();
        int epoch = 0;
        for (Value value : selection.operationsOf(block)) {
            if (value.op() instanceof Load(Vector _, var pointer, var mask) && mask == null) {
                loads.put(value, placeOf(pointer, epoch));
            } else if (value.op() instanceof Unzip(var sources, _)) {
                unzipCounts.merge(sources, 1, Integer::sum);
            }
            if (value.op() instanceof Effect<Value> effect) {
                effects.add(value);
                epoch += effect.hasSideEffect() ? 1 : 0;
            }
        }
        unzipCounts.forEach(this::groupUnzipped);
        pairLoads();
        for (int i = 0; i < effects.size(); i++) {
            if (!groups.containsKey(effects.get(i))) {
                groupStores(effects.subList(i, effects.size()));
            }
        }
    }

    @Nullable Group of(Value access) {
        return groups.get(access);
    }

    private void groupUnzipped(List<Value> sources, int unzips) {
        Value first = sources.getFirst();
        Place start = loads.get(first);
        if (start == null || !holdsRecords(first.type(), sources.size())) {
            return;
        }
        for (int i = 0; i < sources.size(); i++) {
            Value source = sources.get(i);
            if (selection.useCount(source) != unzips
                    || !start.after(i, first.type()).equals(loads.get(source))) {
                return;
            }
        }
        add(new Records(sources));
    }

    private void pairLoads() {
        Map<Place, Value> waiting = new HashMap<>();
        loads.forEach(
                (load, place) -> {
                    if (groups.containsKey(load) || !isPairable(load.type())) {
                        return;
                    }
                    Place before = place.after(-1, load.type());
                    Value lower = startsPair(before) ? waiting.remove(before) : null;
                    if (lower != null) {
                        add(new Pair(List.of(lower, load)));
                        return;
                    }
                    Value higher =
                            startsPair(place) ? waiting.remove(place.after(1, load.type())) : null;
                    if (higher != null) {
                        add(new Pair(List.of(load, higher)));
                    } else {
                        waiting.put(place, load);
                    }
                });
    }

    /** Groups the first of some effects with those right after it, if it can. */
    private void groupStores(List<Value> effects) {
        Store<Value> first = plainStore(effects, 0);
        Store<Value> second = plainStore(effects, 1);
        if (first == null || second == null) {
            return;
        }
        Type type = first.data().type();
        Place start = placeOf(first.address(), 0);
        if (first.data().op() instanceof Zip(var fields, _) && storesZip(effects, fields, start)) {
            List<Value> stores = List.copyOf(effects.subList(0, fields.size()));
            add(new Records(stores));
        } else if (isPairable(type) && isPairable(second.data().type()) && canWait(first)) {
            Place next = placeOf(second.address(), 0);
            List<Value> both = List.copyOf(effects.subList(0, 2));
            if (startsPair(start) && next.equals(start.after(1, type))) {
                add(new Pair(both));
            } else if (startsPair(next) && start.equals(next.after(1, type))) {
                add(new Pair(both.reversed()));
            }
        }
    }

    private boolean storesZip(List<Value> effects, List<Value> fields, Place start) {
        Type type = fields.getFirst().type();
        for (int part = 0; part < fields.size(); part++) {
            Store<Value> store = plainStore(effects, part);
            if (store == null
                    || !store.data().op().equals(new Zip<>(fields, part))
                    || !placeOf(store.address(), 0).equals(start.after(part, type))) {
                return false;
            }
        }
        return holdsRecords(type, fields.size());
    }

    private static @Nullable Store<Value> plainStore(List<Value> effects, int index) {
        return index < effects.size()
                        && effects.get(index).op() instanceof Store<Value> store
                        && store.mask() == null
                        && store.data().type() instanceof Vector
                ? store
                : null;
    }

    private static boolean holdsRecords(Type type, int fields) {
        boolean isHalf = Layout.bits(type) == 64 && Layout.lanes(type) > 1;
        return fields <= MOST_FIELDS
                && (Layout.isWhole(type) || (isHalf && !Layout.isScalable(type)));
    }

    private static boolean isPairable(Type type) {
        return Layout.isWhole(type) && !Layout.isScalable(type);
    }

    /** A phi is updated right after its last use; keeping it longer would take a copy. */
    private static boolean canWait(Store<Value> store) {
        return !(store.data().op() instanceof Phi<Value>);
    }

    private static boolean startsPair(Place place) {
        return Neon.LDP.fits(Shape.Q, place.address().displacement());
    }

    private Place placeOf(Value pointer, int epoch) {
        return new Place(selection.address(pointer, _ -> true), epoch);
    }

    private void add(Group group) {
        group.accesses().forEach(access -> groups.put(access, group));
    }
}
