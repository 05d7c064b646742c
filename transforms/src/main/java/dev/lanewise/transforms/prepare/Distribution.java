package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.LoopView;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Splits off the statements that hold a loop back, and runs them one lane after the other while the
 * rest runs in vectors.
 *
 * <pre>
 * y = f(x[i]); h = (h ^ y) * p; counts[y]++;   =>   Y = f(X);  for each lane y of Y: { h = ...; counts[y]++; }
 * </pre>
 *
 * The serial part keeps the program's order. It is a cycle of carried values that fits no class, or
 * the reads and writes of an array at indexes that may collide, with all that lies between them.
 */
final class Distribution {
    /** With less vector work than this, moving lanes in and out would cost more than it saves. */
    private static final int LEAST_VECTOR_WORK = 8;

    private Distribution() {}

    /** False if the loop cannot be split so, or has too little else to do. */
    static boolean split(Draft draft, List<PlanValue> phis, List<MemoryAccess> colliding) {
        LoopView view = draft.view();
        List<PlanValue> seeds = new ArrayList<>(phis);
        colliding.forEach(access -> seeds.add(access.value()));
        List<PlanValue> ends = new ArrayList<>(seeds);
        phis.forEach(phi -> ends.add(((Carried) phi.recipe()).next()));

        Set<PlanValue> following = new HashSet<>(Graphs.postorder(seeds, view::usersOf));
        Set<PlanValue> serial =
                new HashSet<>(
                        Graphs.postorder(
                                ends,
                                it ->
                                        it.recipe() instanceof HeaderPhi
                                                ? List.of()
                                                : it.operands()));
        serial.retainAll(following);
        for (PlanValue value : following) {
            boolean isOtherCycle =
                    value.recipe() instanceof Carried
                            && !phis.contains(value)
                            && serial.contains(value);
            if (value.recipe() instanceof ExitIf
                    || isOtherCycle
                    || (serial.contains(value) && !canRunInTurn(value, colliding))) {
                return false;
            }
        }
        if (vectorWork(view.body(), serial) < LEAST_VECTOR_WORK || serial.size() == phis.size()) {
            return false;
        }
        phis.forEach(phi -> Classification.share(phi, Sharing.IN_TURN));
        for (PlanValue value : view.body()) {
            if (serial.contains(value)) {
                value.setRecipe(new InTurn(Objects.requireNonNull(value.op())));
            }
        }
        return true;
    }

    /** The accesses to arrays that the loop both writes at a computed index and touches again. */
    static List<MemoryAccess> colliding(Draft draft) {
        Map<PlanValue, List<MemoryAccess>> byArray = new LinkedHashMap<>();
        for (MemoryAccess access : MemoryAccess.among(draft.loop().values())) {
            byArray.computeIfAbsent(Pointees.rootOf(access.address()), _ -> new ArrayList<>())
                    .add(access);
        }
        return byArray.values().stream()
                .filter(it -> it.size() > 1 && it.stream().anyMatch(MemoryAccess::writes))
                .filter(it -> it.stream().allMatch(Distribution::isIndexed))
                .flatMap(List::stream)
                .toList();
    }

    private static boolean isIndexed(MemoryAccess access) {
        return access.address().op() instanceof Offset(var base, _, _, _) && base.loop() == null;
    }

    private static boolean canRunInTurn(PlanValue value, List<MemoryAccess> colliding) {
        if (value.recipe() instanceof Carried) {
            return value.type() != Scalar.I1;
        }
        boolean isPlain =
                value.op() instanceof ElementWise<PlanValue> op
                        && op.isSpeculatable()
                        && op.type() != Scalar.PTR;
        return isPlain || colliding.stream().anyMatch(access -> access.value().equals(value));
    }

    private static int vectorWork(List<PlanValue> body, Set<PlanValue> serial) {
        int work = 0;
        for (PlanValue value : body) {
            work +=
                    switch (serial.contains(value) ? null : value.op()) {
                        case Binary(var op, _, _, _) ->
                                op == FDIV || op.isDivision() ? LEAST_VECTOR_WORK : 1;
                        case Unary(var op, _) -> op == UnaryOp.SQRT ? LEAST_VECTOR_WORK : 1;
                        case Fma<PlanValue> _, Select<PlanValue> _ -> 1;
                        case Cast(var op, _, _) -> op.isExtension() || op == CastOp.TRUNC ? 0 : 1;
                        case null, default -> 0;
                    };
        }
        return work;
    }
}
