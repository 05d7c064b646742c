package dev.lanewise.transforms.order;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Puts the body in an order that vector code can follow, changing as little as it can.
 *
 * <ul>
 *   <li>Every exit is tested before the first store, so a vector that leaves has had no effect.
 *   <li>What can fault stays behind the exits that protect it.
 *   <li>The users of a recurrence sink below its next value, which their lanes need.
 * </ul>
 *
 * This may move a load above a store; the dependence checks then see that order.
 */
final class Scheduling {
    private final Draft draft;
    private final Map<PlanValue, PlanValue> protectors = new HashMap<>();

    private final List<PlanValue> serial;

    private Scheduling(Draft draft) {
        this.draft = draft;
        serial = draft.loop().values().filter(it -> it.recipe() instanceof InTurn);
    }

    static Optional<Refusal> run(Draft draft) {
        Scheduling pass = new Scheduling(draft);
        pass.mergeExits();
        pass.findProtectors();
        return pass.reorder();
    }

    /** Two exits with nothing between them that needs the first are tested as one. */
    private void mergeExits() {
        PlanValue open = null;
        for (PlanValue value : draft.view().body()) {
            if (value.recipe() instanceof ExitIf(var condition, var mask)) {
                PlanEditor out = PlanEditor.before(draft.plan(), value);
                PlanValue taken = out.and(mask, condition);
                if (open != null) {
                    taken = out.or(open.operands().getFirst(), taken);
                    open.remove();
                }
                value.setRecipe(new ExitIf(taken, out.always()));
                open = value;
            } else if (canFault(value)) {
                open = null;
            }
        }
    }

    private void findProtectors() {
        PlanValue lastExit = null;
        List<PlanValue> body = draft.view().body();
        for (PlanValue value : body) {
            boolean exits = value.recipe() instanceof ExitIf;
            if (lastExit != null && (exits || canFault(value))) {
                protectors.put(value, lastExit);
            }
            lastExit = exits ? value : lastExit;
        }
        for (PlanValue value : body) {
            if (lastExit != null && value.recipe().writes()) {
                protectors.put(value, lastExit);
            }
        }
    }

    private static boolean canFault(PlanValue value) {
        MemoryAccess access = MemoryAccess.of(value);
        Op<PlanValue> op = value.op();
        return access != null
                ? !access.writes() && !access.isInBounds()
                : op != null && !op.isSpeculatable();
    }

    private Optional<Refusal> reorder() {
        Set<PlanValue> placed = new HashSet<>();
        List<PlanValue> roots = new ArrayList<>(draft.loop().values());
        roots.replaceAll(this::representative);
        for (PlanValue value : Graphs.postorder(roots, this::needs)) {
            for (PlanValue needed : needs(value)) {
                if (!placed.contains(needed)) {
                    return Optional.of(cycle());
                }
            }
            placed.add(value);
            if (!(value.recipe() instanceof HeaderPhi)) {
                draft.loop().header().insert(value, null);
            }
        }
        return Optional.empty();
    }

    /**
     * The serial part moves as one piece: after all that it needs, and before all that needs it.
     */
    private List<PlanValue> needs(PlanValue value) {
        int place = value.recipe() instanceof InTurn ? serial.indexOf(value) : -1;
        if (place > 0) {
            return List.of(serial.get(place - 1));
        }
        List<PlanValue> needs = new ArrayList<>();
        for (PlanValue member : place == 0 ? serial : List.of(value)) {
            needs.addAll(ownNeeds(member));
        }
        if (place == 0) {
            needs.removeIf(
                    needed ->
                            !representative(needed).equals(needed)
                                    || needed.recipe() instanceof InTurn);
        }
        needs.replaceAll(this::representative);
        return needs;
    }

    private PlanValue representative(PlanValue value) {
        boolean isSerial =
                value.recipe() instanceof InTurn
                        || (value.recipe() instanceof Carried it
                                && it.sharing() == Sharing.IN_TURN);
        return isSerial && !serial.isEmpty() ? serial.getLast() : value;
    }

    private List<PlanValue> ownNeeds(PlanValue value) {
        List<PlanValue> needs =
                new ArrayList<>(
                        switch (value.recipe()) {
                            case Carried(var sharing, _, var next)
                                    when sharing == Sharing.FROM_PREVIOUS_LANE ->
                                    List.of(next);
                            case HeaderPhi _ -> List.<PlanValue>of();
                            case Recipe other -> other.operands();
                        });
        PlanValue protector = protectors.get(value);
        if (protector != null) {
            needs.add(protector);
        }
        needs.removeIf(needed -> needed.loop() == null);
        return needs;
    }

    private Refusal cycle() {
        PlanValue phi =
                draft.loop().phis().stream()
                        .filter(
                                it ->
                                        it.recipe() instanceof Carried(var sharing, _, _)
                                                && sharing == Sharing.FROM_PREVIOUS_LANE)
                        .findFirst()
                        .orElse(draft.loop().phis().getLast());
        return new Refusal(
                Kind.CARRIED_VALUE,
                phi.line(),
                (phi.name().isEmpty() ? "a variable" : "`" + phi.name() + "`")
                        + " is needed to compute the value that it takes next");
    }
}
