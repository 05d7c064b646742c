package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Row;

/** Merges the two ends of each copy whose live ranges do not overlap, the hottest copies first. */
final class Coalescing {
    private Coalescing() {}

    /** The variables' ranges are up to date. */
    static <R extends Row> void run(Program<R> program) {
        for (Step.Copy<R> copy : program.copies()) {
            Variable to = representative(copy.to());
            Variable from = representative(copy.from());
            if (canMerge(to, from)) {
                from.range.absorb(to.range);
                from.allowed &= to.allowed;
                from.constant = null;
                to.parent = from;
            }
        }
        for (MachineBlock<R> block : program.blocks()) {
            for (Step<R> step : program.stepsOf(block)) {
                for (Step.Access access : step.accesses()) {
                    access.variable = representative(access.variable);
                }
            }
            program.stepsOf(block)
                    .removeIf(
                            step ->
                                    step instanceof Step.Copy<R> copy
                                            && copy.to().equals(copy.from()));
        }
    }

    private static boolean canMerge(Variable a, Variable b) {
        return !a.equals(b)
                && isFree(a)
                && isFree(b)
                && Long.bitCount(a.allowed & b.allowed) > 1
                && !a.range.overlaps(b.range);
    }

    /** A stack parameter already has its place, which is not ours to overwrite. */
    private static boolean isFree(Variable variable) {
        return variable.state == Variable.State.WHOLE && variable.location == null;
    }

    private static Variable representative(Variable variable) {
        Variable root = variable;
        while (root.parent != null) {
            root = root.parent;
        }
        if (!root.equals(variable)) {
            variable.parent = root;
        }
        return root;
    }
}
