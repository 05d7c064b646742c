package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Moves variables out of registers, in two stages. A variable that reaches beyond a loop first
 * leaves a piece in each innermost loop that names it, loaded on the way in and stored on the way
 * out. Only a piece that still finds no register is loaded and stored at each mention.
 */
final class Spilling<R extends Row> {
    private final Program<R> program;
    private final Liveness<R> liveness;
    private final Set<Variable> divisible = new HashSet<>();
    private final Map<Loop, Map<Variable, Variable>> pieces = new HashMap<>();
    private final Set<Variable> writtenPieces = new HashSet<>();

    private Spilling(Program<R> program, Liveness<R> liveness) {
        this.program = program;
        this.liveness = liveness;
    }

    static <R extends Row> void run(
            Program<R> program, Liveness<R> liveness, List<Variable> variables) {
        Spilling<R> spilling = new Spilling<>(program, liveness);
        for (Variable variable : variables) {
            if (variable.state == Variable.State.WHOLE && !variable.activity.isConfinedToLoop()) {
                spilling.divisible.add(variable);
            }
            variable.state = Variable.State.SPILLED;
        }
        program.blocks().forEach(spilling::rename);
        program.blocks().forEach(spilling::connectPieces);
        program.blocks().forEach(spilling::reloadAndStore);
    }

    private void rename(MachineBlock<R> block) {
        Loop loop = block.innermostLoop();
        for (Step<R> step : program.stepsOf(block)) {
            for (Step.Access access : step.accesses()) {
                Variable variable = access.variable;
                if (variable.isSpilled() && variable.parent != null) {
                    access.variable = variable.parent;
                } else if (loop != null && variable.isSpilled() && divisible.contains(variable)) {
                    access.variable =
                            pieces.computeIfAbsent(loop, _ -> new LinkedHashMap<>())
                                    .computeIfAbsent(variable, this::newPiece);
                    if (access.role.writes()) {
                        writtenPieces.add(access.variable);
                    }
                }
            }
        }
    }

    private Variable newPiece(Variable whole) {
        Variable piece =
                program.newVariable(whole.storage, whole.allowed, Variable.State.LOOP_PIECE);
        piece.parent = whole;
        piece.constant = whole.constant;
        return piece;
    }

    /** A way into a loop is its block's only way out, and a way out its target's only way in. */
    private void connectPieces(MachineBlock<R> from) {
        for (MachineBlock<R> to : from.successors()) {
            if (Objects.equals(from.innermostLoop(), to.innermostLoop())) {
                continue;
            }
            piecesIn(to)
                    .forEach(
                            (whole, piece) -> {
                                if (liveness.isLiveIn(whole, to)) {
                                    program.stepsOf(from).add(new Step.Copy<>(piece, whole));
                                }
                            });
            piecesIn(from)
                    .forEach(
                            (whole, piece) -> {
                                if (liveness.isLiveIn(whole, to) && writtenPieces.contains(piece)) {
                                    program.stepsOf(to).addFirst(new Step.Copy<>(whole, piece));
                                }
                            });
        }
    }

    private Map<Variable, Variable> piecesIn(MachineBlock<R> block) {
        return pieces.getOrDefault(block.innermostLoop(), Map.of());
    }

    private void reloadAndStore(MachineBlock<R> block) {
        List<Step<R>> steps = program.stepsOf(block);
        FlatList<Step<R>> before = FlatList.copyOf(steps);
        steps.clear();
        for (Step<R> step : before) {
            if (!namesSpilled(step)) {
                steps.add(step);
            } else if (step instanceof Step.Copy<R> copy) {
                copy(copy.to(), copy.from(), steps);
            } else if (!makesSpilledConstant(step)) {
                execute(step, steps);
            }
        }
    }

    private boolean namesSpilled(Step<R> step) {
        for (Step.Access access : step.accesses()) {
            if (access.variable.isSpilled()) {
                return true;
            }
        }
        return false;
    }

    private boolean makesSpilledConstant(Step<R> step) {
        for (Step.Access access : step.accesses()) {
            if (access.role.writes() && isSpilledConstant(access.variable)) {
                return true;
            }
        }
        return false;
    }

    private void execute(Step<R> step, List<Step<R>> steps) {
        Map<Variable, Variable> standIns = new HashMap<>();
        Set<Variable> loaded = new HashSet<>();
        List<Step<R>> stores = new ArrayList<>(0);
        for (Step.Access access : step.accesses()) {
            Variable spilled = access.variable;
            if (spilled.isSpilled()) {
                access.variable = standIns.computeIfAbsent(spilled, this::momentary);
                if (access.role.reads() && loaded.add(spilled)) {
                    copy(access.variable, spilled, steps);
                }
                if (access.role.writes()) {
                    stores.add(new Step.Copy<>(spilled, access.variable));
                }
            }
        }
        steps.add(step);
        steps.addAll(stores);
    }

    private void copy(Variable to, Variable from, List<Step<R>> steps) {
        if (to.equals(from) || isSpilledConstant(to)) {
            return;
        }
        if (to.isSpilled() && from.isSpilled()) {
            Variable between = momentary(from);
            copy(between, from, steps);
            copy(to, between, steps);
        } else if (isSpilledConstant(from)) {
            remake(to, from, steps);
        } else {
            steps.add(new Step.Copy<>(to, from));
        }
    }

    private void remake(Variable to, Variable constant, List<Step<R>> steps) {
        Instruction<R> recipe = requireNonNull(program.function.constants().get(constant.constant));
        boolean direct = Objects.equals(to.constant, constant.constant);
        Variable made = direct ? to : momentary(constant);
        steps.add(new Step.Execute<>(recipe, FlatList.of(new Step.Access(Step.Role.WRITE, made))));
        if (!direct) {
            steps.add(new Step.Copy<>(to, made));
        }
    }

    private static boolean isSpilledConstant(Variable variable) {
        return variable.isSpilled() && variable.constant != null;
    }

    private Variable momentary(Variable spilled) {
        Variable standIn =
                program.newVariable(spilled.storage, spilled.allowed, Variable.State.MOMENTARY);
        standIn.constant = spilled.constant;
        return standIn;
    }
}
