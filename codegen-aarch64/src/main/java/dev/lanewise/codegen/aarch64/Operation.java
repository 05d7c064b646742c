package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.machine.Row;

/** An opcode at one of its shapes. */
record Operation(Opcode opcode, Shape shape) implements Row {
    Operation {
        if (!opcode.takes(shape)) {
            throw new IllegalArgumentException(opcode + " does not take the shape " + shape);
        }
    }

    /** The instruction word, given a register number or a value for each field. */
    int encode(long... operands) {
        Form form = opcode.facts().form();
        return opcode.facts().word()
                ^ form.sizing.bits(shape)
                ^ form.template.encode(shape, operands);
    }

    /** The assembly text, with {@code target} for an operand that is a distance. */
    String print(String target, long... operands) {
        return opcode.facts().form().template.print(opcode.mnemonic(), shape, operands, target);
    }

    /** Scalar work is left alone, since repeating it is cheaper than holding its result. */
    @Override
    public boolean isPure() {
        return !(opcode instanceof Base) && !opcode.facts().form().template.hasAddress();
    }

    @Override
    public boolean readsFlags() {
        return switch (opcode.facts().form()) {
            case JUMP_IF, JUMP_UNLESS, R_SELECT, R_SET, F_SELECT -> true;
            default -> false;
        };
    }

    @Override
    public boolean writesFlags() {
        return opcode.facts().timing().writesFlags();
    }
}
