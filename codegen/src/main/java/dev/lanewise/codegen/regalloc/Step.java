package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Row;
import java.util.List;

/** An instruction or a copy as the allocator sees it: a list of accesses to variables. */
sealed interface Step<R extends Row> {
    /** What a step does with a variable. */
    enum Role {
        READ,
        WRITE,
        /** A write that may precede the step's reads. */
        EARLY_WRITE,
        UPDATE;

        boolean reads() {
            return this == READ || this == UPDATE;
        }

        boolean writes() {
            return this != READ;
        }
    }

    /** One mention of a variable, which coalescing and spilling redirect. */
    final class Access {
        final Role role;
        Variable variable;

        Access(Role role, Variable variable) {
            this.role = role;
            this.variable = variable;
        }
    }

    List<Access> accesses();

    /** An instruction, with one access for each operand that names a virtual register. */
    record Execute<R extends Row>(Instruction<R> instruction, List<Access> accesses)
            implements Step<R> {}

    /** Between registers, or between a register and the stack. */
    record Copy<R extends Row>(List<Access> accesses) implements Step<R> {
        Copy(Variable to, Variable from) {
            this(List.of(new Access(Role.WRITE, to), new Access(Role.READ, from)));
        }

        Variable to() {
            return accesses.getFirst().variable;
        }

        Variable from() {
            return accesses.getLast().variable;
        }
    }

    /** The caller's writing of the parameters, or its reading of the result. */
    record Boundary<R extends Row>(List<Access> accesses) implements Step<R> {}
}
