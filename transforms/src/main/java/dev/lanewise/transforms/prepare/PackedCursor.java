package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.LoopView;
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
        chain.add(phi);
        LoopView view = draft.view();
        if (!updates.chain().stream().allMatch(link -> chain.containsAll(view.usersOf(link)))
                || !view.usersOf(phi).stream()
                        .allMatch(use -> chain.contains(use) || cursor.accepts(use))
                || cursor.accesses.isEmpty()) {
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

    /** Besides being updated, the cursor may be checked against a length, and indexed with. */
    private boolean accepts(PlanValue use) {
        return switch (use.op()) {
            case Compare(var relation, var index, var length) ->
                    relation == Relation.UGE
                            && index.equals(phi)
                            && draft.pointees().isLength(length)
                            && use.users().stream().allMatch(exit -> acceptsExit(exit, use));
            case Cast(var op, _, _) ->
                    op == CastOp.SEXT && use.users().stream().allMatch(this::acceptsAddress);
            case Offset<PlanValue> _ -> acceptsAddress(use);
            case null, default -> false;
        };
    }

    private boolean acceptsExit(PlanValue exit, PlanValue check) {
        return exit.recipe() instanceof ExitIf(var condition, var mask)
                && condition.equals(check)
                && happensWithMove(mask)
                && checks.add(exit);
    }

    private boolean acceptsAddress(PlanValue address) {
        if (!(address.op() instanceof Offset(var array, _, var scale, _)) || array.loop() != null) {
            return false;
        }
        List<MemoryAccess> users = MemoryAccess.among(address.users());
        accesses.addAll(users);
        return users.size() == address.users().size()
                && users.stream()
                        .allMatch(
                                it ->
                                        it.element().bytes() == scale
                                                && happensWithMove(it.mask())
                                                && canPack(it));
    }

    private boolean happensWithMove(@Nullable PlanValue mask) {
        return Conditions.implies(mask, moves) && Conditions.implies(moves, mask);
    }

    /** Vectors of a fixed length can always be stored lane by lane. */
    private boolean canPack(MemoryAccess access) {
        if (access.writes() && draft.target().vectorBits(true) == 0) {
            return true;
        }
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
