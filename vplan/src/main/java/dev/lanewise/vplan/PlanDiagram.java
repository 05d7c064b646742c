package dev.lanewise.vplan;

import dev.lanewise.core.ir.Type;
import dev.lanewise.core.text.Diagram;
import dev.lanewise.core.text.Diagram.Role;
import java.util.List;

/** Describes a plan for drawing, with the names that its text has. */
public final class PlanDiagram {
    private final PlanPrinter printer = new PlanPrinter();

    private PlanDiagram() {}

    public static List<Diagram> of(Plan plan) {
        PlanDiagram diagram = new PlanDiagram();
        // Printing hands out the names.
        diagram.printer.printGraph(plan.blocks(), "");
        return diagram.parts(plan.blocks());
    }

    private List<Diagram> parts(List<PlanBlock> blocks) {
        return blocks.stream().map(this::part).toList();
    }

    private Diagram part(PlanBlock block) {
        String name = printer.labelOf(block);
        List<String> successors = block.successors().map(printer::labelOf);
        return switch (block) {
            case BasicBlock basic ->
                    new Diagram.Block(
                            name,
                            basic.values().stream().map(this::operation).toList(),
                            successors);
            case Region region ->
                    new Diagram.Region(
                            name,
                            printer.titleOf(region),
                            !(region instanceof LoopRegion loop) || loop.repeats(),
                            parts(region.blocks()),
                            successors);
        };
    }

    private Diagram.Operation operation(PlanValue value) {
        return new Diagram.Operation(
                printer.line(value), PlanPrinter.spell(value.type()), role(value), value.line());
    }

    private static Role role(PlanValue value) {
        Recipe recipe = value.recipe();
        if (recipe instanceof Recipe.HeaderPhi) {
            return Role.CARRIED;
        }
        if (recipe.touchesMemory()) {
            return Role.MEMORY;
        }
        if (value.hasSideEffect()) {
            return Role.CONTROL;
        }
        return value.type() instanceof Type.Wide ? Role.VECTOR : Role.SCALAR;
    }
}
