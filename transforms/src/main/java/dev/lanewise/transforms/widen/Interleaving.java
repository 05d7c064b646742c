package dev.lanewise.transforms.widen;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Computes the {@link Zip} of a <i>family</i>, one value for each field of a record, without first
 * taking the records apart. Where the members do the same work, the zip moves to their operands:
 *
 * <pre>
 * zip(unzip(a, 0) * c0, unzip(a, 1) * c1)   =>   a * zip(c0, c1)
 * </pre>
 */
final class Interleaving {
    private enum Kind {
        /** Every member is the same in all lanes, and like the others. */
        UNIFORM,
        /** The members are zipped once, ahead of the loop. */
        INVARIANT,
        /** The members are the fields of vectors that are at hand. */
        UNZIPPED,
        /** The members are the mask of active lanes. */
        ACTIVE,
        /** The members are one operation on the members of other families. */
        ALIKE,
        /** The members have to be shuffled together in each iteration. */
        UNLIKE
    }

    /** Each family's zip, by part. */
    private final Map<List<PlanValue>, List<PlanValue>> zipped = new HashMap<>();

    private final List<PlanValue> given;
    private final List<List<PlanValue>> families;

    /** The {@code given} family, if not empty, is one whose zip the caller will have. */
    Interleaving(List<List<PlanValue>> roots, List<PlanValue> given) {
        this.given = given;
        families = Graphs.postorder(roots, this::operandsOf);
    }

    /** Whether some unzipping is saved, for at most so many zips in the loop. */
    boolean paysWith(int zips) {
        List<List<PlanValue>> unlike = those(Kind.UNLIKE);
        return unlike.size() <= zips
                && unlike.stream().allMatch(it -> it.getFirst().type() instanceof Type.Vector)
                && (unlike.isEmpty() || !those(Kind.UNZIPPED).isEmpty());
    }

    private List<List<PlanValue>> those(Kind kind) {
        return families.stream().filter(it -> !it.equals(given) && kindOf(it) == kind).toList();
    }

    /** Emits every part of every family, given those of the family that the caller supplies. */
    void emit(PlanEditor out, List<PlanValue> givenParts) {
        zipped.put(given, givenParts);
        for (List<PlanValue> family : families) {
            if (!family.equals(given)) {
                IntStream parts = IntStream.range(0, family.size());
                zipped.put(family, parts.mapToObj(part -> emit(out, family, part)).toList());
            }
        }
    }

    /** One vector of a family's zip, once emitted. */
    PlanValue part(List<PlanValue> family, int part) {
        return Objects.requireNonNull(zipped.get(family)).get(part);
    }

    private PlanValue emit(PlanEditor out, List<PlanValue> family, int part) {
        PlanValue first = family.getFirst();
        return switch (kindOf(family)) {
            case UNIFORM -> first;
            case INVARIANT, UNLIKE -> out.emit(new Zip<>(family, part));
            case UNZIPPED -> first.operands().get(part);
            case ACTIVE ->
                    WideMemory.activeFields(
                            out, first.operands().getFirst(), family.size(), part, first.type());
            case ALIKE -> {
                List<PlanValue> operands = new ArrayList<>();
                operandsOf(family).forEach(operand -> operands.add(part(operand, part)));
                yield out.emit(Objects.requireNonNull(first.op()).map(_ -> operands.removeFirst()));
            }
        };
    }

    private List<List<PlanValue>> operandsOf(List<PlanValue> family) {
        if (family.equals(given) || kindOf(family) != Kind.ALIKE) {
            return List.of();
        }
        return IntStream.range(0, family.getFirst().operands().size())
                .mapToObj(i -> family.stream().map(member -> member.operands().get(i)).toList())
                .toList();
    }

    private static Kind kindOf(List<PlanValue> family) {
        PlanValue first = family.getFirst();
        boolean same = new HashSet<>(family).size() == 1;
        boolean isVector = first.type() instanceof Type.Vector;
        if (same && (first.isConstant() || first.op() instanceof Splat<PlanValue>)) {
            return Kind.UNIFORM;
        }
        if (same && first.op() instanceof ActiveLanes<PlanValue>) {
            return Kind.ACTIVE;
        }
        if (isVector && family.stream().allMatch(member -> member.loop() == null)) {
            return Kind.INVARIANT;
        }
        if (isUnzipped(family)) {
            return Kind.UNZIPPED;
        }
        if (!(same && isVector) && first.type() instanceof Type.Wide && isAlike(family)) {
            return Kind.ALIKE;
        }
        return Kind.UNLIKE;
    }

    private static boolean isUnzipped(List<PlanValue> family) {
        List<PlanValue> sources = family.getFirst().operands();
        return sources.size() == family.size()
                && IntStream.range(0, family.size())
                        .allMatch(i -> new Unzip<>(sources, i).equals(family.get(i).op()));
    }

    /** Whether the members' operations differ in nothing but their operands. */
    private static boolean isAlike(List<PlanValue> family) {
        PlanValue first = family.getFirst();
        if (!(first.op() instanceof ElementWise<PlanValue> model)) {
            return false;
        }
        Op<PlanValue> shape = model.map(_ -> first);
        return family.stream()
                .allMatch(
                        member ->
                                member.op() instanceof ElementWise<PlanValue> op
                                        && op.map(_ -> first).equals(shape)
                                        && typesOf(op).equals(typesOf(model)));
    }

    private static List<Type> typesOf(Op<PlanValue> op) {
        return op.operands().map(PlanValue::type);
    }
}
