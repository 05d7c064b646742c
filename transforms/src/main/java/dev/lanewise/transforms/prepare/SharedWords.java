package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Updates once for all lanes a word that they share, as when results are packed into a bitmap.
 *
 * <pre>
 * if (c) words[i >> 6] |= bit;   =>   if (c in any lane) words[i >> 6] |= across(c ? bit : 0)
 * </pre>
 *
 * If {@code i} starts at a multiple of 64, a vector of up to 64 lanes never straddles two words.
 * The operation is associative, and nothing else reads the word.
 */
public final class SharedWords {
    /** {@code word = word op term}. */
    private record Update(BinaryOp op, PlanValue term) {}

    private final Draft draft;
    private final MemoryAccess load;
    private final MemoryAccess store;

    private SharedWords(Draft draft, MemoryAccess load, MemoryAccess store) {
        this.draft = draft;
        this.load = load;
        this.store = store;
    }

    public static void run(Draft draft) {
        for (PlanValue address : draft.loop().values()) {
            if (address.op() instanceof Offset<PlanValue> && address.users().size() == 2) {
                List<MemoryAccess> pair = MemoryAccess.among(address.users());
                pair.sort(Comparator.comparing(MemoryAccess::writes));
                if (pair.size() == 2 && !pair.getFirst().writes() && pair.getLast().writes()) {
                    new SharedWords(draft, pair.getFirst(), pair.getLast()).rewrite();
                }
            }
        }
    }

    private void rewrite() {
        Update update = update();
        if (update == null
                || !(store.address().op() instanceof Offset(var array, var wide, var scale, _))
                || !(draft.pointees().extentOf(draft.plan(), array)
                        instanceof Pointees.Extent(var memory, var length))
                || memory.unitBytes() != scale
                || store.element().bytes() != scale
                || !(wide.op() instanceof Cast(var extend, var index, _) && extend == CastOp.SEXT)
                || !(index.op() instanceof Binary(_, var position, _, _))
                || !(position.recipe() instanceof Steps(var start, var step) && step.is(1))
                || start.block() != null
                || shiftOf(index) == 0) {
            return;
        }
        int shift = shiftOf(index);
        PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        long stray = ((1L << shift) - 1) | Integer.MIN_VALUE;
        draft.guard(entry.compare(Relation.EQ, entry.binary(AND, start, stray), 0));
        PlanValue lastPosition =
                entry.binary(
                        SUB, entry.binary(SHL, entry.resize(length, Scalar.I64, true), shift), 1);
        PlanValue room =
                entry.sub(
                        entry.binary(SMIN, lastPosition, Integer.MAX_VALUE),
                        entry.resize(start, Scalar.I64, true));
        draft.setLastIteration(entry.binary(SMIN, draft.lastIteration(), room));
        draft.keepVectorsWithin(1 << shift);
        dropBoundsChecks(index, length);

        PlanEditor out = PlanEditor.before(draft.plan(), store.value());
        PlanValue first = out.add(out.resize(start, Scalar.I64, true), draft.loop().counter());
        PlanValue address = out.add(new SharedAddress(array, out.binary(LSHR, first, shift)));
        PlanValue mask = Objects.requireNonNullElse(store.mask(), out.always());
        Scalar type = store.element();
        PlanValue term =
                out.select(
                        mask,
                        out.resize(update.term(), type, true),
                        out.constant(type, update.op().identity(type)));
        PlanValue updated =
                out.binary(
                        update.op(),
                        out.load(type, address),
                        out.add(new AcrossLanes(update.op(), term)));
        out.emit(
                new Store<>(
                        address, updated, mask.is(-1) ? null : out.add(new AcrossLanes(OR, mask))));
        store.value().remove();
    }

    /** The power of two that an index divides a position by, or 0. */
    private static int shiftOf(PlanValue index) {
        if (!(index.op() instanceof Binary(var op, _, var by, _))) {
            return 0;
        }
        long c = by.constant().orElse(0);
        long shift =
                op == ASHR || op == LSHR
                        ? c
                        : op == SDIV && Long.bitCount(c) == 1 ? Long.numberOfTrailingZeros(c) : 0;
        return shift >= 2 && shift <= 16 ? (int) shift : 0;
    }

    /**
     * The loaded word goes, perhaps widened, through one operation into the store, and nowhere
     * else.
     */
    private @Nullable Update update() {
        PlanValue word = load.value();
        if (word.users().size() == 1
                && word.users().getFirst().op() instanceof Cast(var op, _, _)
                && op.isExtension()) {
            word = word.users().getFirst();
        }
        PlanValue stored = Objects.requireNonNull(store.data());
        if (stored.users().size() == 1
                && stored.op() instanceof Cast(var op, var wide, _)
                && op == CastOp.TRUNC) {
            stored = wide;
        }
        if (word.users().equals(List.of(stored))
                && stored.users().size() == 1
                && Conditions.implies(store.mask(), load.mask())
                && stored.op() instanceof Binary(var op, var a, var b, _)
                && (op.isBitwise() || op == ADD)) {
            return new Update(op, a.equals(word) ? b : a);
        }
        return null;
    }

    private void dropBoundsChecks(PlanValue index, PlanValue length) {
        Op<PlanValue> check = new Compare<>(Relation.UGE, index, length);
        for (PlanValue value : draft.loop().values()) {
            if (value.recipe() instanceof ExitIf(var condition, _)
                    && check.equals(condition.op())) {
                value.remove();
            }
        }
    }
}
