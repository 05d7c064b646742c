package dev.lanewise.vplan;

import dev.lanewise.core.ir.Type;
import dev.lanewise.core.text.OpPrinter;
import dev.lanewise.core.text.Syntax;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a plan as text. Instructions look as they do in the IR; regions are in braces. */
public final class PlanPrinter {
    private final Map<PlanValue, String> names = new HashMap<>();
    private final Map<PlanBlock, String> labels = new HashMap<>();
    private final Map<String, Integer> taken = new HashMap<>();
    private final OpPrinter<PlanValue> ops = new OpPrinter<>(this::nameOf, PlanPrinter::spell);
    private final StringBuilder text = new StringBuilder();

    PlanPrinter() {}

    public static String print(Plan plan) {
        PlanPrinter printer = new PlanPrinter();
        printer.printGraph(plan.blocks(), "");
        return printer.text.toString();
    }

    void printGraph(List<PlanBlock> graph, String indent) {
        for (int i = 0; i < graph.size(); i++) {
            PlanBlock block = graph.get(i);
            text.append(indent).append(titleOf(block));
            switch (block) {
                case BasicBlock basic -> {
                    text.append(":\n");
                    basic.values().forEach(it -> text.append(indent + "  " + line(it) + "\n"));
                }
                case Region region -> {
                    text.append(" {\n");
                    printGraph(region.blocks(), indent + "  ");
                    text.append(indent).append("}\n");
                }
            }
            List<PlanBlock> next = block.successors();
            if (!next.isEmpty() && !next.equals(graph.subList(i + 1, i + 2))) {
                List<String> targets = next.stream().map(this::labelOf).toList();
                text.append(indent + "  -> " + String.join(", ", targets) + "\n");
            }
        }
    }

    String titleOf(PlanBlock block) {
        return switch (block) {
            case BasicBlock _ -> labelOf(block);
            case LoopRegion loop -> (loop.repeats() ? "loop " : "once ") + labelOf(block);
            case ReplicateRegion region ->
                    labelOf(block)
                            + " x "
                            + (Plan.isUnbound(region.lanes()) ? "VF" : region.lanes().toString());
        };
    }

    String line(PlanValue value) {
        String result = value.type() == Type.Scalar.VOID ? "" : nameOf(value) + " = ";
        return result + describe(value.recipe());
    }

    private String describe(Recipe recipe) {
        List<PlanValue> operands = recipe.operands();
        String list = operands.stream().map(ops::typed).collect(Collectors.joining(", "));
        return switch (recipe) {
            case Instruction(var op) when isPredicatedScalar(recipe) ->
                    (op.hasSideEffect() ? "store " : "load " + op.type() + ", ") + list;
            case Instruction(var op) -> ops.print(op);
            case LiveIn _ -> "live-in";
            case StateIn(var index, _) -> "state-in #" + index + ", " + list;
            case StateOut(var index, _, _) -> "state-out #" + index + ", " + list;
            case Guard _ -> "guard " + list;
            case LaneLimit _ -> "lane-limit " + list;
            case LastActive _ -> "last-active " + list;
            case Branch _ -> "branch " + list;
            case Phi _ -> "phi " + list;
            case Counter _ -> "counter " + list;
            case Carried(var sharing, _, _) -> "carried " + word(sharing) + " " + list;
            case ExitIf _ -> "exit-if " + list;
            case Leave(_, var countsLanes) -> (countsLanes ? "leave-at-lane " : "leave ") + list;
            case Steps _ -> "steps " + list;
            case Address(_, var stride, var displacement, var inBounds) ->
                    (inBounds ? "address inbounds " : "address ")
                            + list
                            + ", stride "
                            + stride
                            + ", plus "
                            + displacement;
            case AcrossLanes(var op, _) -> "across-lanes " + word(op) + " " + list;
            case UpToLane(var op, _) -> "up-to-lane " + word(op) + " " + list;
            case FromLane(_, var lane) -> "from-lane " + lane + ", " + list;
            case LanesWhere _ -> "lanes-where " + list;
            case LaneIndex(var type) -> "lane-index " + type;
            case FromTable _ -> "from-table " + list;
            case PackedAddress _ -> "packed-address " + list;
            case LanePower _ -> "lane-power " + list;
            case Polynomial _ -> "polynomial " + list;
            case Undo _ -> "undo-if " + list;
            case InTurn(var op) -> "in-turn " + describe(new Instruction(op));
            case SharedAddress _ -> "shared-address " + list;
            case InOrder _ -> "add-in-order " + list;
            case Accumulate(_, _, var left, _, var right) ->
                    "accumulate " + (left ? "s" : "u") + (right ? "s " : "u ") + list;
            case LoadGroup(var type, _, var fields, _) ->
                    "load-group " + type + " " + fields + ", " + list;
            case Field(_, var index) -> "field " + index + ", " + list;
            case StoreGroup(_, var fields, _) -> "store-group " + fields.keySet() + ", " + list;
            case LaneCount count -> "lanes " + word(count);
            case LaneNumber _ -> "lane-number";
            case Lane _ -> "lane " + list;
            case Pack(_, var type) -> "pack " + list + " to " + spell(type);
        };
    }

    private static boolean isPredicatedScalar(Recipe recipe) {
        return recipe.touchesMemory() && recipe.operands().getLast().type() == Type.Scalar.I1;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String spell(Type type) {
        if (type instanceof Type.Wide wide && Plan.isUnbound(wide.lanes())) {
            int ratio = Plan.VF.minimum() / wide.lanes().minimum();
            return "<VF" + (ratio == 1 ? "" : "/" + ratio) + " x " + type.element() + ">";
        }
        return type.toString();
    }

    private String nameOf(PlanValue value) {
        return names.computeIfAbsent(
                value,
                _ -> "%" + Syntax.identifier(unique(value.name().isEmpty() ? "v" : value.name())));
    }

    String labelOf(PlanBlock block) {
        return labels.computeIfAbsent(block, _ -> Syntax.identifier(unique(block.name())));
    }

    private String unique(String name) {
        int copy = taken.merge(name, 1, Integer::sum);
        return copy == 1 ? name : name + "." + copy;
    }
}
