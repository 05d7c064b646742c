package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;
import static dev.lanewise.codegen.x86.Opcode.*;
import static dev.lanewise.codegen.x86.Shuffle.ANY;
import static dev.lanewise.codegen.x86.Shuffle.BLOCK;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The permutations that one instruction does. Each method gives null for any other. */
record ShuffleInstructions(Builder out) {
    @Nullable Register ofOne(Shuffle shuffle) {
        Register source = shuffle.sources().getFirst();
        int bits = shuffle.bits();
        int[] pattern = shuffle.blockPattern();
        int[] dwords = pattern == null ? null : Shuffle.group(pattern, Integer.BYTES);
        if (dwords != null) {
            return out.unary(PSHUFD, bits, use(source), selectors(dwords));
        }
        if (shuffle.staysWithin(BLOCK)) {
            return pickBytes(shuffle, 0);
        }
        int grain = Math.min(shuffle.grain(), Long.BYTES);
        if (grain == Short.BYTES && out.isa.has(VPERMB, bits)) {
            grain = 1;
        }
        int[] units = requireNonNull(shuffle.units(grain));
        if (grain == Long.BYTES && bits == YMM) {
            return out.unary(VPERMQ, bits, use(source), selectors(units));
        }
        Opcode permute = LaneOpcodes.permute(grain * Byte.SIZE);
        return out.isa.has(permute, bits)
                ? out.unary(permute, bits, indexes(units, bits), use(source))
                : null;
    }

    /** The bytes that one source supplies, within blocks, and zeros for all others. */
    Register pickBytes(Shuffle shuffle, int source) {
        Register indexes =
                out.table(
                        Byte.SIZE,
                        shuffle.bits(),
                        at -> shuffle.sourceAt(at) == source ? shuffle.pick(at) % BLOCK : -1);
        return out.binary(PSHUFB, shuffle.bits(), shuffle.sources().get(source), indexes);
    }

    @Nullable Register ofTwo(Shuffle shuffle) {
        Register first = shuffle.sources().getFirst();
        Register second = shuffle.sources().getLast();
        int bits = shuffle.bits();
        int[] pattern = shuffle.blockPattern();
        Register result = pattern == null ? null : withinBlocks(pattern, bits, first, second);
        if (result != null) {
            return result;
        }
        int grain = shuffle.grain();
        if (grain == BLOCK && out.isa.has(VPERM2I128, bits)) {
            int[] blocks = requireNonNull(shuffle.units(BLOCK));
            return out.binary(
                    VPERM2I128, bits, first, use(second), imm(blocks[0] | (blocks[1] << 4)));
        }
        int[] dwords = shuffle.units(Integer.BYTES);
        if (dwords != null && out.isa.has(VALIGND, bits) && isWindow(dwords)) {
            return out.binary(VALIGND, bits, second, use(first), imm(dwords[0]));
        }
        Opcode permute = twoSourcePermute(shuffle);
        if (permute == null) {
            return null;
        }
        int[] units = requireNonNull(shuffle.units(Math.min(grain, Long.BYTES)));
        return out.overwrite(permute, bits, first, indexes(units, bits), use(second));
    }

    /** The instruction that does any permutation of two sources at this grain, if there is one. */
    @Nullable Opcode twoSourcePermute(Shuffle shuffle) {
        Opcode permute = LaneOpcodes.permuteTwo(shuffle.grain() * Byte.SIZE);
        return out.isa.has(permute, shuffle.bits()) ? permute : null;
    }

    private @Nullable Register withinBlocks(
            int[] pattern, int bits, Register first, Register second) {
        for (int size = 1; size < BLOCK; size *= 2) {
            int grain = size;
            for (int half : new int[] {0, BLOCK / 2}) {
                IntUnaryOperator interleaved =
                        at -> at / grain % 2 * BLOCK + half + at / (2 * grain) * grain + at % grain;
                if (Shuffle.matches(pattern, interleaved)) {
                    return out.binary(
                            LaneOpcodes.unpack(grain * Byte.SIZE, half != 0), bits, first, second);
                }
            }
        }
        if (isWindow(pattern)) {
            return out.binary(PALIGNR, bits, second, use(first), imm(pattern[0]));
        }
        int[] dwords = Shuffle.group(pattern, Integer.BYTES);
        // The low half must come from the first source, and the high half from the second.
        if (dwords != null && Shuffle.matches(dwords, at -> at / 2 * 4 + dwords[at] % 4)) {
            return out.binary(SHUFPS, bits, first, use(second), selectors(dwords));
        }
        return null;
    }

    private static boolean isWindow(int[] picks) {
        return picks[0] != ANY && Shuffle.matches(picks, at -> picks[0] + at);
    }

    /** Two bits for each of four units. */
    private static Immediate selectors(int[] units) {
        int fields = 0;
        for (int at = 0; at < units.length; at++) {
            fields |= (units[at] & 3) << (2 * at);
        }
        return imm(fields);
    }

    private Use indexes(int[] units, int bits) {
        return use(out.table(bits / units.length, bits, at -> units[at]));
    }

    /** Whether a blend at this grain is as cheap as a logical operation. */
    boolean blendsCheaply(int grain, int bits) {
        return out.isa.hasAvx512()
                || grain >= Integer.BYTES
                || (grain == Short.BYTES && bits == XMM);
    }

    /**
     * The units whose bits are set in {@code chosen} come from {@code with}, the rest from {@code
     * into}.
     */
    Register blend(int grain, int bits, Register into, Register with, long chosen) {
        int laneBits = grain * Byte.SIZE;
        if (out.isa.hasAvx512() || !blendsCheaply(grain, bits)) {
            return out.blend(
                    laneBits, bits, out.constantMask(laneBits, bits, chosen), use(with), into);
        }
        return out.binary(
                grain == Short.BYTES ? PBLENDW : BLENDPS, bits, into, use(with), imm(chosen));
    }
}
