package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.FlatList;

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

    FlatList<Access> accesses();

    /** An instruction, with one access for each operand that names a virtual register. */
    record Execute<R extends Row>(Instruction<R> instruction, FlatList<Access> accesses)
            implements Step<R> {}

    /** Between registers, or between a register and the stack. */
    record Copy<R extends Row>(FlatList<Access> accesses) implements Step<R> {
        Copy(Variable to, Variable from) {
            this(FlatList.of(new Access(Role.WRITE, to), new Access(Role.READ, from)));
        }

        Variable to() {
            return accesses.get(0).variable;
        }

        Variable from() {
            return accesses.get(1).variable;
        }
    }

    /** The caller's writing of the parameters, or its reading of the result. */
    record Boundary<R extends Row>(FlatList<Access> accesses) implements Step<R> {}
}
