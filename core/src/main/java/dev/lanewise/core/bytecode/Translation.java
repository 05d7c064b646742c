package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import java.util.Set;
import java.util.TreeSet;

/** What the methods that are read in one attempt at a loop share. */
final class Translation {
    /** The most instructions that inlining may add to a loop. */
    private static final int MAX_INLINED = 2000;

    final Linkage linkage;
    final Callees callees;
    final Survey survey;
    final IrBuilder builder;
    final Iteration ir;
    final Invariants invariants;
    final FieldAccesses fields;

    /** The lines of the loop at which some path is left to Java, although it would go on. */
    final Set<Integer> handOffLines = new TreeSet<>();

    private int inlined;
    private int line;

    Translation(
            Function function,
            Linkage linkage,
            Callees callees,
            Survey survey,
            boolean reassociates) {
        this.linkage = linkage;
        this.callees = callees;
        this.survey = survey;
        builder = new IrBuilder(function);
        ir = new Iteration(builder, reassociates);
        invariants = new Invariants(function);
        fields = new FieldAccesses(linkage, survey, ir, invariants);
    }

    /** The line of the loop's own method that is being read. */
    int line() {
        return line;
    }

    void moveTo(Instruction instruction) {
        line = instruction.line();
        builder.atLine(line);
    }

    void countInlined(int instructions) throws Untranslatable {
        inlined += instructions;
        if (inlined > MAX_INLINED) {
            throw new Untranslatable(
                    Kind.LIMIT, "the loop would add over " + MAX_INLINED + " instructions in all");
        }
    }
}
