package dev.lanewise.transforms.order;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.dependence.Access;
import dev.lanewise.core.dependence.Dependences;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Settles the order in which vector code touches memory, and checks that against the program's.
 * What constants cannot decide becomes a guard, or a limit on the lanes that is computed at run
 * time.
 */
public final class MemoryOrder {
    /** Past this many, the checks would cost more than most loops gain. */
    private static final int MOST_CHECKS = 96;

    /** A larger range of bytes would too often seem to overlap another object. */
    private static final long LONGEST_REACH = 1 << 20;

    private final Draft draft;
    private final ScalarEvolution<PlanValue> evolution;
    private final ScevAlgebra<PlanValue> algebra;
    private final Map<PlanValue, Integer> programOrder;

    private MemoryOrder(Draft draft) {
        this.draft = draft;
        evolution = new ScalarEvolution<>(draft.view());
        algebra = evolution.algebra();
        programOrder = positions();
    }

    public static Optional<Refusal> run(Draft draft) {
        MemoryOrder pass = new MemoryOrder(draft);
        return draft.loop().inner() != null
                ? pass.groupAndCheck()
                : Scheduling.run(draft).or(pass::groupAndCheck);
    }

    private Optional<Refusal> groupAndCheck() {
        List<InterleaveGroup> groups = InterleaveGroup.find(draft, false);
        Dependences<PlanValue> dependences = dependences(groups);
        if (dependences.maxLanes() < 2 && !groups.isEmpty()) {
            groups = InterleaveGroup.find(draft, true);
            dependences = dependences(groups);
        }
        Dependences.Conflict<PlanValue> conflict = dependences.tightest();
        if (dependences.maxLanes() < 2 && conflict != null) {
            return Optional.of(explain(conflict, dependences.maxLanes()));
        }
        if (dependences.runTimeChecks() > MOST_CHECKS) {
            return Optional.of(
                    new Refusal(
                            Kind.LIMIT,
                            0,
                            "it needs more than "
                                    + MOST_CHECKS
                                    + " checks that its arrays do not overlap"));
        }
        PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        Expander<PlanValue> expander = new Expander<>(entry);
        dependences.guards().forEach(guard -> draft.guard(expander.expand(guard)));
        if (!dependences.safeLanes().isConstant()) {
            entry.add(new LaneLimit(expander.expand(dependences.safeLanes())));
        }
        draft.setLaneBounds(
                new Draft.LaneBounds(dependences.maxLanes(), dependences.lanesWithoutStalls()));
        if (groups.stream().anyMatch(InterleaveGroup::readsAhead)) {
            draft.setLastIteration(entry.binary(SUB, draft.lastIteration(), 1));
        }
        groups.forEach(group -> group.rewrite(draft.plan()));
        return Optional.empty();
    }

    private Dependences<PlanValue> dependences(List<InterleaveGroup> groups) {
        Map<PlanValue, Integer> places = positions();
        for (InterleaveGroup group : groups) {
            Integer place = Objects.requireNonNull(places.get(group.leader().value()));
            group.members().values().forEach(member -> places.put(member.value(), place));
        }
        List<MemoryAccess> accesses = MemoryAccess.among(draft.plan().values());
        accesses.sort(Comparator.comparing(access -> places.getOrDefault(access.value(), 0)));
        List<Access<PlanValue>> described = accesses.stream().map(this::describe).toList();

        Scev<PlanValue> count = algebra.binary(ADD, evolution.of(draft.lastIteration()), 1);
        Dependences<PlanValue> dependences = new Dependences<>(algebra, count);
        for (int second = 0;
                second < accesses.size() && dependences.runTimeChecks() <= MOST_CHECKS;
                second++) {
            for (int first = 0; first < second; first++) {
                if (mayConflict(accesses.get(first), accesses.get(second))) {
                    dependences.add(described.get(first), described.get(second));
                }
            }
        }
        return dependences;
    }

    private boolean mayConflict(MemoryAccess a, MemoryAccess b) {
        boolean isOneCell =
                a.value().loop() == null
                        && b.value().loop() == null
                        && a.address().equals(b.address());
        return (a.writes() || b.writes())
                && !isOneCell
                && !keepsItsOrder(a, b)
                && draft.pointees().mayAlias(a.address(), b.address());
    }

    /** Two accesses of the serial part, or the read and the write of one shared word. */
    private static boolean keepsItsOrder(MemoryAccess a, MemoryAccess b) {
        return (a.value().recipe() instanceof InTurn && b.value().recipe() instanceof InTurn)
                || (a.address().equals(b.address())
                        && a.address().recipe() instanceof SharedAddress);
    }

    private Access<PlanValue> describe(MemoryAccess access) {
        return new Access<>(
                access.value(),
                access.writes(),
                access.value().type() instanceof Type.Vector table
                        ? table.minimumBits() / Byte.SIZE
                        : access.element().bytes(),
                patternOf(access),
                programOrder.getOrDefault(access.value(), 0));
    }

    private Access.Pattern<PlanValue> patternOf(MemoryAccess access) {
        if (access.strided() instanceof Address(var base, var stride, var displacement, _)
                && draft.loop().equals(access.value().loop())) {
            return new Access.Strided<>(
                    algebra.binary(ADD, evolution.of(base), displacement), stride);
        }
        if (access.value().loop() == null) {
            return new Access.Strided<>(evolution.of(access.address()), 0);
        }
        PlanValue root = Pointees.rootOf(access.address());
        Pointees.Extent extent = draft.pointees().extentOf(draft.plan(), root);
        if (extent == null) {
            return reachOf(access, root);
        }
        Scev<PlanValue> elements = algebra.resize(evolution.of(extent.length()), Scalar.I64, true);
        Scev<PlanValue> start = evolution.of(root);
        int size = access.element().bytes();
        Access.Within<PlanValue> array =
                new Access.Within<>(
                        start,
                        algebra.add(
                                start, algebra.binary(MUL, elements, extent.memory().unitBytes())));
        return access.address().recipe() instanceof PackedAddress(_, _, var first)
                ? new Access.Packed<>(
                        algebra.add(start, algebra.binary(MUL, evolution.of(first), size)), array)
                : array;
    }

    /** With no length to go by, an index of few bits still bounds what an access can touch. */
    private Access.Pattern<PlanValue> reachOf(MemoryAccess access, PlanValue root) {
        Scev<PlanValue> start = evolution.of(root);
        if (root.block() == null
                && access.address().recipe() instanceof PackedAddress(_, _, var first)) {
            // A cursor moves by at most one element in each iteration.
            int size = access.element().bytes();
            Scev<PlanValue> from =
                    algebra.add(start, algebra.binary(MUL, evolution.of(first), size));
            Scev<PlanValue> count = algebra.binary(ADD, evolution.of(draft.lastIteration()), 1);
            return new Access.Packed<>(
                    from,
                    new Access.Within<>(from, algebra.add(from, algebra.binary(MUL, count, size))));
        }
        KnownBits offset = algebra.rangeOf(algebra.sub(evolution.of(access.address()), start));
        if (root.block() != null || !offset.isWithin(-LONGEST_REACH, LONGEST_REACH)) {
            return new Access.Anywhere<>();
        }
        return new Access.Within<>(
                algebra.binary(ADD, start, offset.min()),
                algebra.binary(ADD, start, offset.max() + access.element().bytes()));
    }

    private Map<PlanValue, Integer> positions() {
        Map<PlanValue, Integer> positions = new HashMap<>();
        for (MemoryAccess access : MemoryAccess.among(draft.plan().values())) {
            positions.put(access.value(), positions.size());
        }
        return positions;
    }

    private static Refusal explain(Dependences.Conflict<PlanValue> conflict, int lanes) {
        Access<PlanValue> store = conflict.second().writes() ? conflict.second() : conflict.first();
        Access<PlanValue> other = conflict.second().writes() ? conflict.first() : conflict.second();
        String array = Objects.requireNonNull(MemoryAccess.of(store.value())).array();
        String touches = other.writes() ? "writes" : "reads";
        return new Refusal(
                Kind.DEPENDENCE,
                store.value().line(),
                lanes == 1
                        ? "an iteration writes an element of "
                                + array
                                + " that the next or the previous one "
                                + touches
                        : "an iteration may write an element of "
                                + array
                                + " that another one "
                                + touches);
    }
}
