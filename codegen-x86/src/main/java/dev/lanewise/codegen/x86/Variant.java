package dev.lanewise.codegen.x86;

import dev.lanewise.codegen.machine.Row;

/**
 * An opcode at one size. An instruction's operands are in Intel's order, the destination first;
 * then come the implicit ones, and last the mask.
 *
 * @param bits the size of the widest vector register, or else of the first general one
 * @param broadcast whether the memory operand is one element, for all lanes
 * @param implicit how many operands the encoding takes for granted, such as a division's rax
 * @param repeated whether the one operand fills every place, as in {@code xor a, a}
 */
record Variant(
        Opcode opcode, int bits, Masking masking, boolean broadcast, int implicit, boolean repeated)
        implements Row {
    /** What becomes of the lanes that an AVX-512 mask leaves out. */
    enum Masking {
        NONE,
        MERGE,
        ZERO
    }

    Variant(Opcode opcode, int bits) {
        this(opcode, bits, Masking.NONE, false, 0, false);
    }

    /** An opcode with no register operand, or with mask registers only. */
    Variant(Opcode opcode) {
        this(opcode, Long.SIZE);
    }

    Variant with(Masking other) {
        return new Variant(opcode, bits, other, broadcast, implicit, repeated);
    }

    Variant withBroadcast(boolean other) {
        return new Variant(opcode, bits, masking, other, implicit, repeated);
    }

    Variant withImplicit(int count) {
        return new Variant(opcode, bits, masking, broadcast, count, repeated);
    }

    Variant repeating() {
        return new Variant(opcode, bits, masking, broadcast, implicit, true);
    }

    boolean isMasked() {
        return masking != Masking.NONE;
    }

    @Override
    public boolean isPure() {
        return !readsFlags() && !writesFlags();
    }

    @Override
    public boolean readsFlags() {
        return opcode.encodings().getFirst().readsFlags();
    }

    @Override
    public boolean writesFlags() {
        return opcode.encodings().getFirst().writesFlags();
    }
}
