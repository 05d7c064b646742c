package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Opcode.*;

/** A state of the flags, with the instructions that act on it. */
enum Condition {
    EQUAL(JE, SETE, CMOVE),
    NOT_EQUAL(JNE, SETNE, CMOVNE),
    LESS(JL, SETL, CMOVL),
    LESS_OR_EQUAL(JLE, SETLE, CMOVLE),
    GREATER(JG, SETG, CMOVG),
    GREATER_OR_EQUAL(JGE, SETGE, CMOVGE),
    BELOW(JB, SETB, CMOVB),
    BELOW_OR_EQUAL(JBE, SETBE, CMOVBE),
    ABOVE(JA, SETA, CMOVA),
    ABOVE_OR_EQUAL(JAE, SETAE, CMOVAE),
    PARITY(JP, SETP, CMOVP),
    NO_PARITY(JNP, SETNP, CMOVNP);

    final Opcode jump;
    final Opcode set;
    final Opcode move;

    Condition(Opcode jump, Opcode set, Opcode move) {
        this.jump = jump;
        this.set = set;
        this.move = move;
    }

    Condition negated() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
            case GREATER -> LESS_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case BELOW -> ABOVE_OR_EQUAL;
            case ABOVE_OR_EQUAL -> BELOW;
            case ABOVE -> BELOW_OR_EQUAL;
            case BELOW_OR_EQUAL -> ABOVE;
            case PARITY -> NO_PARITY;
            case NO_PARITY -> PARITY;
        };
    }
}
