package dev.lanewise.transforms.widen;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Drops the shuffles of a body that does the same to each field of a record, as one does that was
 * unrolled by hand or that treats a pixel's colours alike. Its vectors then hold elements as they
 * lie in memory. {@link Interleaving} does the work, for each of these:
 *
 * <pre>
 * b[i] = f(a[i]); b[i + 1] = f(a[i + 1]);   the stored zip
 * s += f(a[i]); t += f(a[i + 1]);           accumulators, which are unzipped after the loop
 * s += f(a[i]) + f(a[i + 1]);               terms, since any lane may take any of them
 * </pre>
 */
public final class Rerolling {
    private final Draft draft;
    private final Plan plan;

    private Rerolling(Draft draft) {
        this.draft = draft;
        plan = draft.plan();
    }

    public static void run(Draft draft) {
        List<PlanValue> values = draft.loop().values();
        if (values.stream().noneMatch(value -> value.op() instanceof Unzip<PlanValue>)) {
            return;
        }
        Rerolling pass = new Rerolling(draft);
        values.forEach(pass::rerollStore);
        List<PlanValue> phis = draft.loop().phis().filter(pass::isAccumulator);
        phis.forEach(pass::rerollTerms);
        phis.forEach(pass::rerollProducts);
        familiesAmong(phis, Rerolling::nextOf).forEach(pass::rerollAccumulators);
    }

    private void rerollStore(PlanValue value) {
        if (value.block() == null || !(value.op() instanceof Zip(var fields, _))) {
            return;
        }
        Interleaving zip = new Interleaving(List.of(fields), List.of());
        if (zip.paysWith(1)) {
            zip.emit(PlanEditor.before(plan, value), List.of());
            for (PlanValue other : draft.loop().values()) {
                if (other.op() instanceof Zip(var same, int part) && same.equals(fields)) {
                    other.replaceWith(zip.part(fields, part));
                }
            }
        }
    }

    private boolean isAccumulator(PlanValue phi) {
        return phi.recipe() instanceof Carried && phi.type() instanceof Type.Vector;
    }

    private void rerollAccumulators(List<PlanValue> phis) {
        List<PlanValue> nexts = phis.stream().map(Rerolling::nextOf).toList();
        Interleaving zip = new Interleaving(List.of(nexts), phis);
        if (!zip.paysWith(0) || !phis.stream().allMatch(this::feedsOnlyItself)) {
            return;
        }
        PlanEditor ahead = PlanEditor.atEnd(plan, draft.loop().preheader());
        PlanEditor end = PlanEditor.atEnd(plan, draft.loop().latch());
        PlanEditor after = PlanEditor.atStart(plan, draft.loop().exit());
        List<PlanValue> starts =
                phis.stream().map(phi -> ((Carried) phi.recipe()).start()).toList();
        List<PlanValue> parts = new ArrayList<>();
        for (PlanValue start : WideMemory.zip(ahead, starts)) {
            parts.add(end.carry(Sharing.SINGLE, start));
        }
        zip.emit(end, parts);
        for (int i = 0; i < phis.size(); i++) {
            PlanEditor.setNext(parts.get(i), zip.part(nexts, i));
            phis.get(i).replaceUses(after.emit(new Unzip<>(parts, i)), user -> user.loop() == null);
        }
    }

    /** Whether nothing in the loop but its own next value depends on a phi. */
    private boolean feedsOnlyItself(PlanValue phi) {
        return Graphs.postorder(List.of(phi), Rerolling::usersInLoop).stream()
                .allMatch(it -> it.equals(phi) || it.op() instanceof ElementWise<PlanValue>);
    }

    private static List<PlanValue> usersInLoop(PlanValue value) {
        return value.users().stream().filter(user -> user.loop() != null).toList();
    }

    /** Matches {@code phi = active ? phi op terms : phi}. */
    private void rerollTerms(PlanValue phi) {
        if (!(nextOf(phi).op() instanceof Select(var active, var sum, var unchanged))
                || !unchanged.equals(phi)
                || !(active.op() instanceof ActiveLanes<PlanValue>)
                || !(sum.op() instanceof Binary(var op, _, _, var flags))
                || !isOnlyReduced(phi, op)) {
            return;
        }
        List<PlanValue> terms = new ArrayList<>(leavesOf(sum, op));
        if (!terms.remove(phi)) {
            return;
        }
        List<List<PlanValue>> families = familiesAmong(terms, term -> term);
        if (families.stream().mapToInt(List::size).sum() != terms.size() || families.isEmpty()) {
            return;
        }
        List<List<PlanValue>> roots = new ArrayList<>(families);
        families.forEach(family -> roots.add(Collections.nCopies(family.size(), active)));
        Interleaving zip = new Interleaving(roots, List.of());
        if (zip.paysWith(0)) {
            PlanEditor end = PlanEditor.atEnd(plan, draft.loop().latch());
            zip.emit(end, List.of());
            PlanValue none = end.constant(phi.type(), op.identity(phi.type().element()));
            PlanValue total = none;
            for (List<PlanValue> family : families) {
                for (int part = 0; part < family.size(); part++) {
                    PlanValue mask = zip.part(Collections.nCopies(family.size(), active), part);
                    PlanValue term = end.select(mask, zip.part(family, part), none);
                    total =
                            total.equals(none)
                                    ? term
                                    : end.emit(new Binary<>(op, total, term, flags));
                }
            }
            PlanEditor.setNext(phi, end.emit(new Binary<>(op, phi, total, flags)));
        }
    }

    /** Matches a chain of dot products that starts at the phi, one for each field. */
    private void rerollProducts(PlanValue phi) {
        List<PlanValue> chain = new ArrayList<>();
        PlanValue link = nextOf(phi);
        for (; link.op() instanceof DotProduct<PlanValue> dot; link = dot.accumulator()) {
            chain.add(link);
        }
        if (!link.equals(phi)) {
            return;
        }
        for (List<PlanValue> family : familiesAmong(chain, it -> dotOf(it).left())) {
            DotProduct<PlanValue> first = dotOf(family.getFirst());
            List<PlanValue> lefts = family.stream().map(it -> dotOf(it).left()).toList();
            List<PlanValue> rights = family.stream().map(it -> dotOf(it).right()).toList();
            Interleaving zip = new Interleaving(List.of(lefts, rights), List.of());
            boolean signedAlike =
                    family.stream()
                            .allMatch(it -> dotOf(it).map(_ -> phi).equals(first.map(_ -> phi)));
            if (signedAlike && zip.paysWith(0)) {
                zip.emit(PlanEditor.before(plan, chain.getLast()), List.of());
                for (int part = 0; part < family.size(); part++) {
                    family.get(part)
                            .setRecipe(
                                    new Instruction(
                                            new DotProduct<>(
                                                    dotOf(family.get(part)).accumulator(),
                                                    zip.part(lefts, part),
                                                    first.leftSigned(),
                                                    zip.part(rights, part),
                                                    first.rightSigned())));
                }
            }
        }
    }

    private static DotProduct<PlanValue> dotOf(PlanValue value) {
        return (DotProduct<PlanValue>) Objects.requireNonNull(value.op());
    }

    /** Whether a phi's lanes matter only as combined by one operation after the loop. */
    private boolean isOnlyReduced(PlanValue phi, BinaryOp op) {
        return feedsOnlyItself(phi)
                && usersInLoop(phi).size() == 2
                && phi.users().stream()
                        .allMatch(
                                user ->
                                        user.loop() != null
                                                || new Reduce<>(op, phi).equals(user.op()));
    }

    /** The operands of a tree of one operation. */
    private static List<PlanValue> leavesOf(PlanValue root, BinaryOp op) {
        List<PlanValue> leaves = new ArrayList<>();
        List<PlanValue> pending = new ArrayList<>(List.of(root));
        while (!pending.isEmpty()) {
            PlanValue value = pending.removeLast();
            boolean isInner =
                    value.op() instanceof Binary(var kind, _, _, _)
                            && kind == op
                            && value.users().size() == 1;
            if (isInner) {
                pending.addAll(value.operands());
            } else {
                leaves.add(value);
            }
        }
        return leaves;
    }

    /** Sorts values into families by the first field that each is computed from. */
    private static List<List<PlanValue>> familiesAmong(
            List<PlanValue> values, UnaryOperator<PlanValue> computation) {
        record Origin(List<PlanValue> sources, Type type, int occurrence) {}
        Map<Origin, SortedMap<Integer, PlanValue>> found = new LinkedHashMap<>();
        for (PlanValue value : values) {
            if (firstField(computation.apply(value)) instanceof Unzip(var sources, int field)) {
                int occurrence = 0;
                while (found.computeIfAbsent(
                                        new Origin(sources, value.type(), occurrence),
                                        _ -> new TreeMap<>())
                                .putIfAbsent(field, value)
                        != null) {
                    occurrence++;
                }
            }
        }
        return found.entrySet().stream()
                .filter(entry -> entry.getValue().size() == entry.getKey().sources.size())
                .map(entry -> List.copyOf(entry.getValue().values()))
                .toList();
    }

    private static @Nullable Unzip<PlanValue> firstField(PlanValue root) {
        for (PlanValue value : Graphs.postorder(List.of(root), Rerolling::laneWiseOperands)) {
            if (value.op() instanceof Unzip<PlanValue> field) {
                return field;
            }
        }
        return null;
    }

    private static List<PlanValue> laneWiseOperands(PlanValue value) {
        return value.op() instanceof ElementWise<PlanValue> ? value.operands() : List.of();
    }

    private static PlanValue nextOf(PlanValue phi) {
        return ((Carried) phi.recipe()).next();
    }
}
