package dev.lanewise.codegen.object;

import dev.lanewise.core.ir.IrModule;

/** The sections that hold a program's own bytes. */
enum SectionKind {
    TEXT(".text", "ax"),
    READ_ONLY(".rodata", "a"),
    /** Constants with addresses in them, which the loader writes once. */
    RELOCATED(".data.rel.ro", "aw"),
    DATA(".data", "aw"),
    ZEROS(".bss", "aw"),
    /** Empty. Without it, a linker would make the stack executable. */
    STACK_NOTE(".note.GNU-stack", "");

    final String title;

    /** As assemblers spell them: allocated, writable, executable. */
    final String flags;

    SectionKind(String title, String flags) {
        this.title = title;
        this.flags = flags;
    }

    static SectionKind of(IrModule.Variable variable) {
        if (variable.constant() && !variable.isZero()) {
            return variable.pointers().isEmpty() ? READ_ONLY : RELOCATED;
        }
        return variable.isZero() ? ZEROS : DATA;
    }
}
