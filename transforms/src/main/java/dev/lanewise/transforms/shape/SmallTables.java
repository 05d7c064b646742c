package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds a small lookup table in registers, and reads it with shuffles.
 *
 * <pre>
 * table[x & 15]   =>   t = the first 16 elements, loaded ahead of the loop;  shuffle(t, x & 15)
 * </pre>
 *
 * A guard shows that the array has all the elements that the index can name, which also settles its
 * bounds check. The dependence checks see to it that the loop does not write them.
 */
public final class SmallTables {
    private static final int MOST_ENTRIES = 256;

    private final Draft draft;
    private final LoopBits bits;
    private final Map<PlanValue, Integer> entries = new LinkedHashMap<>();

    private SmallTables(Draft draft) {
        this.draft = draft;
        bits = new LoopBits(draft);
    }

    public static void run(Draft draft) {
        List<MemoryAccess> gathers = MemoryAccess.among(draft.loop().values());
        gathers.removeIf(
                access ->
                        access.writes() || access.strided() != null || access.value().op() == null);
        if (!gathers.isEmpty() && !draft.isScalable()) {
            SmallTables pass = new SmallTables(draft);
            Map<Recipe, PlanValue> tables = new HashMap<>();
            gathers.forEach(gather -> pass.rewrite(gather.current(), tables));
            pass.dropBoundsChecks();
        }
    }

    private void rewrite(MemoryAccess load, Map<Recipe, PlanValue> tables) {
        if (!(load.address().op() instanceof Offset(var array, var index, var scale, _))
                || scale != load.element().bytes()
                || !bits.rangeOf(index).isWithin(0, MOST_ENTRIES - 1)) {
            return;
        }
        int size = Math.max(2, Integer.highestOneBit((int) bits.rangeOf(index).max()) * 2);
        Pointees.Extent extent = draft.pointees().extentOf(draft.plan(), array);
        Type.Vector type = new Type.Vector(load.element(), Lanes.fixed(size));
        Scalar indexType = Scalar.integer(load.element().bits());
        PlanEditor out = PlanEditor.before(draft.plan(), load.value());
        Lookup<PlanValue> probe =
                new Lookup<>(out.constant(type, 0), out.constant(draft.register(indexType), 0));
        PlanValue length =
                extent != null && extent.memory().unitBytes() == scale ? extent.length() : null;
        boolean isReadable = draft.pointees().readableBytes(array) >= (long) size * scale;
        if ((length == null && !isReadable)
                || bits.rangeOf(index).max() != size - 1
                || !draft.target().supports(probe)) {
            return;
        }

        PlanEditor ahead = PlanEditor.atEnd(draft.plan(), draft.loop().preheader());
        PlanValue table =
                tables.computeIfAbsent(new Instruction(new Load<>(type, array, null)), ahead::add);
        load.value().replaceWith(out.add(new FromTable(table, out.resize(index, indexType, true))));
        if (length != null) {
            draft.guard(
                    PlanEditor.atEnd(draft.plan(), draft.plan().entry())
                            .compare(Relation.SGE, length, size));
            entries.merge(length, size, Math::max);
        }
    }

    private void dropBoundsChecks() {
        for (PlanValue value : draft.loop().values()) {
            if (value.recipe() instanceof ExitIf(var condition, _)
                    && condition.op() instanceof Compare(var relation, var index, var length)
                    && relation == Relation.UGE
                    && bits.rangeOf(index).isWithin(0, entries.getOrDefault(length, 0) - 1L)) {
                value.remove();
            }
        }
    }
}
