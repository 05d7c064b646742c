package dev.lanewise.transforms.widen;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Widens loads and stores. An access with a small constant stride covers a run of memory with whole
 * vectors, which are unzipped into fields and reversed as need be; a consecutive access is a record
 * of one field. Any other access is a gather or a scatter.
 */
final class WideMemory {
    /** The memory that the lanes' records cover: {@code factor} vectors, end to end. */
    private record Run(Address address, Type.Vector type) {
        int factor() {
            return (int) (Math.abs(address.stride()) / type.element().bytes());
        }

        boolean descends() {
            return address.stride() < 0;
        }
    }

    /** The addresses {@code base[indexes[lane]]}. */
    private record Indexed(PlanValue base, PlanValue indexes) {}

    private final Widening widening;
    private final Pointees pointees;
    private final Map<PlanValue, List<PlanValue>> loadedRuns = new HashMap<>();

    WideMemory(Widening widening, Pointees pointees) {
        this.pointees = pointees;
        this.widening = widening;
    }

    PlanValue load(Load<PlanValue> load) {
        Type.Vector type = new Type.Vector(load.type().element(), Plan.VF);
        if (isConsecutive(load.address(), type)) {
            Run run = runAt(load.address(), type);
            return inLaneOrder(run, loadRun(run, List.of(0), load.mask()).getFirst());
        }
        if (load.address().recipe() instanceof PackedAddress packed) {
            return out().emit(
                            new ExpandLoad<>(
                                    type, addressOf(packed, type), laneMask(type, load.mask())));
        }
        if (load.address().recipe() instanceof Address it
                && it.stride() == 0
                && load.mask() == null) {
            return out().load(
                            type.element(),
                            out().offset(
                                            widening.copyOf(it.base()),
                                            out().i64(it.displacement()),
                                            1));
        }
        Indexed at = indexed(load.address(), type.element());
        return out().emit(new Gather<>(type, at.base(), at.indexes(), laneMask(type, load.mask())));
    }

    PlanValue store(Store<PlanValue> store) {
        Type.Vector type = new Type.Vector(store.data().type().element(), Plan.VF);
        if (isConsecutive(store.address(), type)) {
            return storeRun(runAt(store.address(), type), Map.of(0, store.data()), store.mask());
        }
        PlanValue data = widening.vector(store.data());
        if (store.address().recipe() instanceof PackedAddress packed) {
            return out().emit(
                            new CompressStore<>(
                                    addressOf(packed, type), data, laneMask(type, store.mask())));
        }
        Indexed at = indexed(store.address(), type.element());
        return out().emit(
                        new Scatter<>(at.base(), at.indexes(), data, laneMask(type, store.mask())));
    }

    PlanValue loadGroup(PlanValue value) {
        LoadGroup group = (LoadGroup) value.recipe();
        List<PlanValue> vectors = loadRun(runOf(group), group.fields(), group.mask());
        loadedRuns.put(value, vectors);
        return vectors.getFirst();
    }

    PlanValue field(PlanValue group, int index) {
        PlanValue field =
                out().emit(new Unzip<>(Objects.requireNonNull(loadedRuns.get(group)), index));
        return inLaneOrder(runOf((LoadGroup) group.recipe()), field);
    }

    PlanValue storeGroup(StoreGroup group) {
        Scalar element = group.fields().firstEntry().getValue().type().element();
        return storeRun(
                runAt(group.address(), new Type.Vector(element, Plan.VF)),
                group.fields(),
                group.mask());
    }

    private PlanEditor out() {
        return widening.body();
    }

    private static boolean isConsecutive(PlanValue address, Type.Vector type) {
        return address.recipe() instanceof Address it
                && Math.abs(it.stride()) == type.element().bytes();
    }

    private Run runOf(LoadGroup group) {
        return runAt(group.address(), new Type.Vector(group.element(), Plan.VF));
    }

    private Run runAt(PlanValue address, Type.Vector type) {
        return new Run((Address) widening.copyOf(address).recipe(), type);
    }

    private List<PlanValue> loadRun(Run run, List<Integer> fields, @Nullable PlanValue mask) {
        // Where the load has no condition, its gaps have been shown to be readable.
        boolean exact = mask != null && !mask.is(-1);
        List<PlanValue> masks = masksOf(run, field -> !exact || fields.contains(field), mask);
        List<PlanValue> vectors = new ArrayList<>();
        for (int part = 0; part < run.factor(); part++) {
            vectors.add(out().emit(new Load<>(run.type(), addressOf(run, part), masks.get(part))));
        }
        return vectors;
    }

    private PlanValue storeRun(Run run, Map<Integer, PlanValue> data, @Nullable PlanValue mask) {
        List<PlanValue> fields = new ArrayList<>();
        for (int field = 0; field < run.factor(); field++) {
            PlanValue stored = data.get(field);
            fields.add(
                    stored == null
                            ? out().constant(run.type(), 0)
                            : inLaneOrder(run, widening.vector(stored)));
        }
        List<PlanValue> masks = masksOf(run, data::containsKey, mask);
        List<PlanValue> parts = zip(out(), fields);
        List<PlanValue> stores = new ArrayList<>();
        for (int part = 0; part < run.factor(); part++) {
            stores.add(
                    out().emit(
                                    new Store<>(
                                            addressOf(run, part),
                                            parts.get(part),
                                            masks.get(part))));
        }
        return stores.getLast();
    }

    /** For each vector of a run, the elements that are touched. */
    private List<PlanValue> masksOf(
            Run run, Predicate<Integer> isTouched, @Nullable PlanValue mask) {
        if (run.factor() == 1) {
            return List.of(inLaneOrder(run, laneMask(run.type(), mask)));
        }
        Type numbers = run.type().withElement(Scalar.integer(run.type().laneBits()));
        PlanValue none = out().constant(numbers, 0);
        PlanValue chosen = out().constant(numbers, -1);
        if (mask != null) {
            chosen = inLaneOrder(run, out().select(widening.copyOf(mask), chosen, none));
        }
        List<PlanValue> fields = new ArrayList<>();
        for (int field = 0; field < run.factor(); field++) {
            fields.add(isTouched.test(field) ? chosen : none);
        }
        List<PlanValue> masks = new ArrayList<>();
        for (PlanValue touched : zip(out(), fields)) {
            masks.add(
                    out().and(
                                    out().compare(Relation.SLT, touched, 0),
                                    activeElements(run, masks.size())));
        }
        return masks;
    }

    /** The elements of one vector of a run that belong to the records of active lanes. */
    private PlanValue activeElements(Run run, int part) {
        int before = run.descends() ? run.factor() - 1 - part : part;
        PlanValue active = out().add(LaneCount.ACTIVE);
        return inLaneOrder(
                run, activeFields(out(), active, run.factor(), before, run.type().condition()));
    }

    /** The mask for one vector of a run, of which only the first {@code records} count. */
    static PlanValue activeFields(
            PlanEditor out, PlanValue records, int factor, int part, Type mask) {
        PlanValue lanes = out.add(LaneCount.ALL);
        PlanValue left = out.sub(out.binary(MUL, records, factor), out.binary(MUL, lanes, part));
        PlanValue count = out.binary(SMAX, out.binary(SMIN, left, lanes), 0);
        return out.emit(new ActiveLanes<>(count, (Type.Mask) mask));
    }

    static List<PlanValue> zip(PlanEditor out, List<PlanValue> fields) {
        boolean uniform = fields.getFirst().isConstant() && new HashSet<>(fields).size() == 1;
        List<PlanValue> parts = new ArrayList<>();
        for (int part = 0; part < fields.size(); part++) {
            parts.add(
                    fields.size() == 1 || uniform
                            ? fields.getFirst()
                            : out.emit(new Zip<>(List.copyOf(fields), part)));
        }
        return parts;
    }

    /** A descending run starts at the last lane's record. */
    private PlanValue addressOf(Run run, int part) {
        Address first = run.address();
        PlanValue start = out().add(run.descends() ? first.plus(-first.stride()) : first);
        long vectors = run.descends() ? part - run.factor() : part;
        PlanValue elements = out().binary(MUL, out().add(LaneCount.ALL), vectors);
        return out().offset(start, elements, run.type().element().bytes());
    }

    private PlanValue addressOf(PackedAddress packed, Type.Vector type) {
        return out().offset(
                        widening.copyOf(packed.array()),
                        widening.copyOf(packed.cursor()),
                        type.element().bytes());
    }

    private PlanValue inLaneOrder(Run run, PlanValue vector) {
        return run.descends() ? out().emit(new Reverse<>(vector)) : vector;
    }

    private PlanValue laneMask(Type data, @Nullable PlanValue mask) {
        PlanValue active = widening.active(data);
        return mask == null
                ? active
                : out().and(out().maskFor(data, widening.copyOf(mask)), active);
    }

    private Indexed indexed(PlanValue address, Scalar element) {
        if (address.recipe()
                instanceof Address(var base, var stride, var displacement, var inArray)) {
            boolean isNear = inArray && pointees.hasIntIndexes(Pointees.rootOf(address));
            Scalar type = isNear ? Scalar.I32 : Scalar.I64;
            PlanValue step = out().constant(type, stride / element.bytes());
            return new Indexed(
                    out().offset(widening.copyOf(base), out().i64(displacement), 1),
                    widening.induction(out().constant(type, 0), step));
        }
        Type wide = new Type.Vector(Scalar.I64, Plan.VF);
        PlanValue indexes = out().constant(wide, 0);
        while (address.loop() != null
                && address.op() instanceof Offset(var base, var index, var scale, _)) {
            PlanValue elements =
                    index.isConstant()
                            ? out().constant(
                                            wide,
                                            index.constant().orElseThrow()
                                                    * scale
                                                    / element.bytes())
                            : out().binary(MUL, widening.vector(index), scale / element.bytes());
            indexes = out().add(indexes, elements);
            address = base;
        }
        if (indexes.op() instanceof Cast(var op, var narrow, _)
                && (op == CastOp.SEXT
                        || (op == CastOp.ZEXT && narrow.type().laneBits() < Integer.SIZE))) {
            indexes = out().resize(narrow, Scalar.I32, op == CastOp.SEXT);
        }
        return new Indexed(widening.copyOf(address), indexes);
    }
}
