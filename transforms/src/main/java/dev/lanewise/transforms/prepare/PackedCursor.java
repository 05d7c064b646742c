package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.carried.CarriedValues;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns accesses at a cursor that moves only when they happen into compressing and expanding ones.
 *
 * <pre>
 * if (c) out[n++] = x;   =>   store the x of the lanes where c, packed, at out + n;  n += their number
 * </pre>
 *
 * The cursor stays one scalar. Its bounds check fails in some lane exactly if it ends past the
 * array.
 */
final class PackedCursor {
    private final Draft draft;
    private final PlanValue phi;
    private final PlanValue moves;
    private final List<MemoryAccess> accesses = new ArrayList<>();
    private final List<PlanValue> checks = new ArrayList<>();

    private PackedCursor(Draft draft, PlanValue phi, PlanValue moves) {
        this.draft = draft;
        this.phi = phi;
        this.moves = moves;
    }

    /** False if the accumulator is not such a cursor, or the target cannot pack. */
    static boolean rewrite(Draft draft, PlanValue phi, CarriedValue.Updates<PlanValue> updates) {
        PlanValue first = Classification.firstValueOf(phi);
        if (updates.op() != ADD || updates.narrow() != null || first == null) {
            return false;
        }
        PlanValue moves = whenOne(draft, new LaneAccumulator(draft, phi, updates).term());
        if (moves == null) {
            return false;
        }
        PackedCursor cursor = new PackedCursor(draft, phi, moves);
        Set<PlanValue> chain = new HashSet<>(updates.chain());
        for (PlanValue value : CarriedValues.dependents(draft.view(), phi)) {
            if (!chain.contains(value) && !cursor.accepts(value)) {
                return false;
            }
        }
        PlanValue next = ((Carried) phi.recipe()).next();
        boolean isPrivate =
                draft.view().usersOf(next).equals(List.of(phi))
                        && draft.view().usersOf(phi).stream()
                                .noneMatch(it -> it.recipe() instanceof Carried);
        if (!isPrivate || cursor.accesses.isEmpty()) {
            return false;
        }
        cursor.rewrite(first);
        return true;
    }

    /** The condition under which a term is 1, if it is 0 otherwise. */
    private static @Nullable PlanValue whenOne(Draft draft, PlanValue term) {
        return switch (term.op()) {
            case Select(var condition, var a, var b) when a.is(1) && b.is(0) -> condition;
            case Select(var condition, var a, var b) when a.is(0) && b.is(1) ->
                    PlanEditor.before(draft.plan(), term).not(condition);
            case Cast(var op, var condition, _)
                    when op == CastOp.ZEXT && condition.type() == Scalar.I1 ->
                    condition;
            case null, default -> null;
        };
    }

    /** The cursor may be extended, indexed with, and checked. What it loads may go anywhere. */
    private boolean accepts(PlanValue value) {
        MemoryAccess access = MemoryAccess.of(value);
        if (access != null && isAtCursor(access)) {
            return happensWithMove(access.mask())
                    && !isCursor(access.data())
                    && canPack(access)
                    && accesses.add(access);
        }
        if (value.recipe() instanceof ExitIf(var condition, var mask) && isCheck(condition)) {
            return happensWithMove(mask) && checks.add(value);
        }
        if (isCursor(value) || isCheck(value) || value.op() instanceof Offset<PlanValue>) {
            return value.users().stream().allMatch(user -> mayUse(user, value));
        }
        return value.operands().stream().noneMatch(it -> isCursor(it) || isUpdate(it));
    }

    private boolean mayUse(PlanValue user, PlanValue value) {
        if (isCheck(value)) {
            return user.recipe() instanceof ExitIf(_, var mask) && !mask.equals(value);
        }
        return isCursor(value)
                ? user.op() instanceof Offset<PlanValue>
                : !isCursor(value.operands().getLast())
                        || (MemoryAccess.of(user) instanceof MemoryAccess it && isAtCursor(it));
    }

    private boolean isUpdate(PlanValue value) {
        return value.op() instanceof ElementWise<PlanValue>
                && value.type().equals(phi.type())
                && value.operands().contains(phi);
    }

    private boolean isCursor(@Nullable PlanValue value) {
        return phi.equals(value)
                || (value != null
                        && value.op() instanceof Cast(var op, var narrow, _)
                        && op == CastOp.SEXT
                        && narrow.equals(phi));
    }

    private boolean isAtCursor(MemoryAccess access) {
        return access.address().op() instanceof Offset(var array, var index, var scale, _)
                && array.loop() == null
                && isCursor(index)
                && scale == access.element().bytes();
    }

    private boolean isCheck(PlanValue value) {
        return value.op() instanceof Compare(var relation, var index, var length)
                && relation == Relation.UGE
                && index.equals(phi)
                && draft.pointees().isLength(length);
    }

    private boolean happensWithMove(@Nullable PlanValue mask) {
        return Conditions.implies(mask, moves) && Conditions.implies(moves, mask);
    }

    private boolean canPack(MemoryAccess access) {
        PlanEditor probe = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        Type.Vector type = draft.forBestRegisters().register(access.element());
        PlanValue address = probe.constant(Scalar.PTR, 0);
        PlanValue mask = probe.constant(type.condition(), 0);
        return draft.target()
                .supports(
                        access.writes()
                                ? new CompressStore<>(address, probe.constant(type, 0), mask)
                                : new ExpandLoad<>(type, address, mask));
    }

    private void rewrite(PlanValue first) {
        PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        PlanValue cursor =
                end.carry(
                        Sharing.SINGLE,
                        end.resize(((Carried) phi.recipe()).start(), Scalar.I64, true));
        PlanEditor.setNext(
                cursor.describedAs(phi.name(), phi.line()),
                end.add(cursor, end.add(new LanesWhere(moves))));
        for (PlanValue check : checks) {
            ExitIf exit = (ExitIf) check.recipe();
            PlanEditor out = PlanEditor.before(draft.plan(), check);
            PlanValue length = out.resize(exit.condition().operands().getLast(), Scalar.I64, true);
            PlanValue reached = out.add(cursor, out.add(new LanesWhere(exit.mask())));
            check.setRecipe(new ExitIf(out.compare(Relation.SGT, reached, length), out.always()));
            draft.guard(entry.compare(Relation.SGE, first, 0));
        }
        for (MemoryAccess access : accesses) {
            PlanValue array = access.address().operands().getFirst();
            PackedAddress address =
                    new PackedAddress(array, cursor, entry.resize(first, Scalar.I64, true));
            access.redirect(
                    PlanEditor.before(draft.plan(), access.value()).add(address), access.mask());
        }
        PlanEditor after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
        phi.replaceUses(
                after.resize(cursor, phi.type().element(), true),
                user -> !draft.loop().defines(user));
    }
}
