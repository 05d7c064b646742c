package dev.lanewise.codegen.select;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Row;
import java.util.ArrayList;
import java.util.List;

/** The instructions of one operation or constant, and the constants that must come first. */
final class Sequence<R extends Row> {
    final List<Instruction<R>> instructions = new ArrayList<>(2);
    final List<Sequence<R>> constants = new ArrayList<>(0);
    private boolean placed;

    /** Appends what has no place yet. Constants nest only as deep as a target's recipes do. */
    void placeIn(List<Instruction<R>> code) {
        if (!placed) {
            placed = true;
            constants.forEach(constant -> constant.placeIn(code));
            code.addAll(instructions);
        }
    }
}
