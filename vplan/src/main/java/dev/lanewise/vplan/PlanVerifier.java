package dev.lanewise.vplan;

import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.TypeRules;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Checks a plan's graph, that every operand is available, and that types agree. */
public final class PlanVerifier {
    private final PlanDominance dominance;
    private final List<String> problems = new ArrayList<>();

    private PlanVerifier(Plan plan) {
        dominance = new PlanDominance(plan);
        checkGraph(plan.blocks());
        PlanValue stale = TypeInference.firstStale(plan);
        check(stale == null, stale + " keeps a type that its recipe does not have");
    }

    public static List<String> problems(Plan plan) {
        return new PlanVerifier(plan).problems;
    }

    /** Throws if the plan is broken, naming the stage that left it so. */
    public static void verify(Plan plan, String stage) {
        List<String> problems = problems(plan);
        if (!problems.isEmpty()) {
            throw new IllegalStateException(
                    "after " + stage + ": " + problems + "\n" + PlanPrinter.print(plan));
        }
    }

    private void checkGraph(List<PlanBlock> graph) {
        long ends = graph.stream().filter(block -> block.successors().isEmpty()).count();
        check(ends == 1, "the graph at " + graph.getFirst() + " has " + ends + " ends");
        for (PlanBlock block : graph) {
            boolean branches = block instanceof BasicBlock basic && basic.branch() != null;
            check(
                    branches ? block.successors().size() == 2 : block.successors().size() < 2,
                    block + " has successors that its recipes do not choose between");
            for (PlanBlock successor : block.successors()) {
                check(
                        Objects.equals(successor.region(), block.region()),
                        "an edge from " + block + " leaves its region");
            }
            switch (block) {
                case BasicBlock basic -> basic.values().forEach(value -> checkRecipe(value, basic));
                case Region region -> checkGraph(region.blocks());
            }
            if (block instanceof LoopRegion loop && loop.parent() == null) {
                check(
                        !loop.phis().isEmpty() && loop.counter().recipe() instanceof Counter,
                        loop + " does not start with its counter");
            }
        }
    }

    private void checkRecipe(PlanValue value, BasicBlock block) {
        switch (value.recipe()) {
            case HeaderPhi phi -> checkHeaderPhi(value, phi, block);
            case Phi(var incoming) -> {
                check(incoming.size() == block.predecessors().size(), value + " misses an edge");
                for (int i = 0; i < Math.min(incoming.size(), block.predecessors().size()); i++) {
                    PlanBlock from = block.predecessors().get(i);
                    checkReaches(
                            incoming.get(i),
                            from instanceof Region it
                                    ? it.lastBasicBlock()
                                    : from.firstBasicBlock());
                }
            }
            default -> {
                for (PlanValue operand : value.operands()) {
                    if (!dominance.reaches(operand, value)) {
                        problems.add(operand + " does not reach " + value);
                    }
                }
            }
        }
        if (!operandsAgree(value.recipe())) {
            problems.add("the operands of " + value + " disagree: " + value.recipe());
        }
    }

    private void checkHeaderPhi(PlanValue value, HeaderPhi phi, BasicBlock block) {
        if (block.region() instanceof Region region && region.phis().contains(value)) {
            BasicBlock ahead = region.predecessors().getFirst().firstBasicBlock();
            checkReaches(phi.start(), ahead);
            checkReaches(phi.next(), region.lastBasicBlock());
            if (phi instanceof Counter counter) {
                checkReaches(counter.last(), ahead);
            }
        } else {
            problems.add(value + " is not at the start of a region");
        }
    }

    private void checkReaches(PlanValue value, BasicBlock block) {
        check(dominance.reachesEndOf(value, block), value + " does not reach the end of " + block);
    }

    private static boolean operandsAgree(Recipe recipe) {
        return switch (recipe) {
            case Instruction(Op.Load(Scalar _, var at, var mask)) when mask != null ->
                    at.type() == Scalar.PTR && isTruth(mask);
            case Instruction(Op.Store(var at, var data, var mask))
                    when mask != null && data.type() instanceof Scalar ->
                    at.type() == Scalar.PTR && isTruth(mask);
            case Instruction(var op) -> TypeRules.problem(op).isEmpty();
            case Phi _, HeaderPhi _, Steps _, InOrder _ ->
                    recipe.operands().allMatch(it -> it.type().equals(recipe.type()));
            case Guard _, Branch _, ExitIf _, Undo _, LanesWhere _ ->
                    recipe.operands().allMatch(it -> isTruth(it));
            case Leave(var mask, _) -> mask.type().element() == Scalar.I1;
            case FromTable(var table, var index) ->
                    table.type() instanceof Type.Vector
                            && index.type().laneBits() == table.type().laneBits();
            case PackedAddress(var array, var cursor, var first) ->
                    array.type() == Scalar.PTR && cursor.type().equals(first.type());
            case Polynomial(var coefficients, var x) -> coefficients.type().element() == x.type();
            case UpToLane _, FromLane _, LaneIndex _, LanePower _ ->
                    recipe.type() instanceof Scalar;
            case InTurn(var op) -> operandsAgree(new Instruction(op));
            case SharedAddress(var array, var index) ->
                    array.type() == Scalar.PTR && index.type() == Scalar.I64;
            case Address address -> address.base().type() == Scalar.PTR;
            case LaneLimit(var lanes) -> lanes.type() == Scalar.I64;
            case Accumulate(var sum, var left, _, var right, _) ->
                    left.type().equals(right.type())
                            && sum.type().laneBits() > left.type().laneBits();
            case LoadGroup(_, var at, _, var mask) ->
                    at.recipe() instanceof Address && isTruth(mask);
            case StoreGroup(var at, _, var mask) -> at.recipe() instanceof Address && isTruth(mask);
            case Field(var group, var index) ->
                    group.recipe() instanceof LoadGroup it && it.fields().contains(index);
            case Lane _, LastActive _ -> recipe.operands().getFirst().type() instanceof Type.Wide;
            case Pack(var scalar, var type) -> scalar.type() == type.element();
            case LiveIn _, StateIn _, StateOut _, AcrossLanes _, LaneCount _, LaneNumber _ -> true;
        };
    }

    private static boolean isTruth(PlanValue value) {
        return value.type() == Scalar.I1;
    }

    private void check(boolean holds, String problem) {
        if (!holds) {
            problems.add(problem);
        }
    }
}
