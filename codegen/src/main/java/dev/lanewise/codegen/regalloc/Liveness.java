package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Clobber;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.analysis.Loop;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds each variable's live range and weight. A step has two points: it reads at the first and
 * writes at the second, so a result can take the register of an input that dies.
 */
final class Liveness<R extends Row> {
    /** Registers that are destroyed at a point. */
    record Hazard(Clobber clobber, int point) {}

    private final Program<R> program;
    private final BitSet[] liveIn;
    private final BitSet[] liveOut;
    private final List<Hazard> hazards = new ArrayList<>();

    /** Sets what each variable knows of its own life, and returns the rest. */
    static <R extends Row> Liveness<R> analyze(Program<R> program) {
        return new Liveness<>(program);
    }

    private Liveness(Program<R> program) {
        this.program = program;
        liveIn = new BitSet[program.blocks().size()];
        liveOut = new BitSet[liveIn.length];
        for (Variable variable : program.variables) {
            variable.range.clear();
            variable.partners.clear();
            variable.activity = new Activity();
        }
        solve();
        int end = 0;
        for (MachineBlock<R> block : program.blocks()) {
            end += pointsIn(block);
        }
        for (MachineBlock<R> block : program.blocks().reversed()) {
            buildRanges(block, end - pointsIn(block), end);
            end -= pointsIn(block);
        }
    }

    List<Hazard> hazards() {
        return hazards;
    }

    boolean isLiveIn(Variable variable, MachineBlock<R> block) {
        return liveIn[block.id()].get(variable.id());
    }

    /** One spare step keeps the segments of an empty block from vanishing. */
    private int pointsIn(MachineBlock<R> block) {
        return 2 * (program.stepsOf(block).size() + 1);
    }

    private void solve() {
        BitSet[] written = new BitSet[liveIn.length];
        for (MachineBlock<R> block : program.blocks()) {
            BitSet exposed = noVariables();
            BitSet writes = noVariables();
            for (Step<R> step : program.stepsOf(block)) {
                for (Step.Access access : step.accesses()) {
                    if (access.role.reads() && !writes.get(access.variable.id())) {
                        exposed.set(access.variable.id());
                    }
                }
                for (Step.Access access : step.accesses()) {
                    if (access.role.writes()) {
                        writes.set(access.variable.id());
                    }
                }
            }
            liveIn[block.id()] = exposed;
            liveOut[block.id()] = noVariables();
            written[block.id()] = writes;
        }
        BitSet added = noVariables();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = liveIn.length - 1; i >= 0; i--) {
                MachineBlock<R> block = program.blocks().get(i);
                for (MachineBlock<R> successor : block.successors()) {
                    liveOut[block.id()].or(liveIn[successor.id()]);
                }
                added.clear();
                added.or(liveOut[block.id()]);
                added.andNot(written[block.id()]);
                added.andNot(liveIn[block.id()]);
                liveIn[block.id()].or(added);
                changed |= !added.isEmpty();
            }
        }
    }

    private BitSet noVariables() {
        return new BitSet(program.variables.size());
    }

    private void buildRanges(MachineBlock<R> block, int start, int end) {
        Loop loop = block.innermostLoop();
        double frequency = block.frequency();
        BitSet live = liveOut[block.id()];
        for (int id = live.nextSetBit(0); id >= 0; id = live.nextSetBit(id + 1)) {
            program.variables.get(id).activity.outlives(loop, end - start);
            program.variables.get(id).range.prepend(start, end);
        }
        int point = end - 2;
        List<Step<R>> steps = program.stepsOf(block);
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step<R> step = steps.get(i);
            point -= 2;
            for (Step.Access access : step.accesses()) {
                Variable variable = access.variable;
                variable.activity.isNamed(loop, frequency);
                if (access.role.writes()) {
                    variable.range.prepend(point + 1, point + 2);
                    variable.range.startAt(access.role == Step.Role.WRITE ? point + 1 : point);
                }
            }
            for (Step.Access access : step.accesses()) {
                if (access.role.reads()) {
                    access.variable.range.prepend(start, point + 1);
                }
            }
            noteNeighbours(step, point);
        }
    }

    private void noteNeighbours(Step<R> step, int point) {
        if (step instanceof Step.Copy<R> copy) {
            copy.to().partners.add(copy.from());
            copy.from().partners.add(copy.to());
        } else if (step instanceof Step.Execute(var instruction, _)) {
            for (Operand operand : instruction.operands()) {
                if (operand instanceof Clobber clobber) {
                    hazards.add(new Hazard(clobber, point + 1));
                }
            }
        }
    }
}
