package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;
import static dev.lanewise.codegen.x86.InstructionSet.ZMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.x86.Builder.Predication;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;

/**
 * Compressing stores and expanding loads, as a permutation in registers and a masked access to the
 * first lanes. The forms of {@code vpcompress} that write memory are microcoded on AMD processors.
 * They and {@code vpexpand} also wait for their destination even when they zero, so these merge.
 *
 * <p>AVX2 looks the permutation up by the mask's bits. A row has a byte for each double word: the
 * low bits say where it comes from, and the sign whether memory is accessed at its place.
 */
record PackedAccesses(Builder out, Masks masks) {
    private static final int DWORDS = YMM / Integer.SIZE;
    private static final PoolConstant COMPRESSIONS = permutations(true);
    private static final PoolConstant EXPANSIONS = permutations(false);

    /**
     * Bytes and words that have no instruction of their own must fit a register as double words.
     */
    static boolean takes(Type data, InstructionSet isa) {
        return workingBits(data, isa) * lanesOf(data) <= ZMM;
    }

    private static int workingBits(Type data, InstructionSet isa) {
        return isa.has(VPCOMPRESSB, XMM)
                ? data.laneBits()
                : Math.max(Integer.SIZE, data.laneBits());
    }

    void compressStore(Value pointer, Value data, Value mask) {
        Memory address = out.address(pointer);
        if (!out.isa.hasAvx512()) {
            Register row = rowOf(COMPRESSIONS, mask);
            Register packed = out.unary(VPERMD, YMM, use(row), out.operand(data));
            out.effect(VMASKMOVPS, YMM, address, use(row), use(packed));
            return;
        }
        Type type = data.type();
        int lane = workingBits(type, out.isa);
        int bits = Math.max(XMM, lane * lanesOf(type));
        Register lanes = resize(CastOp.ZEXT, out.register(data), type.laneBits(), lane, bits);
        Opcode compress = byWidth(lane, VPCOMPRESSB, VPCOMPRESSW, VPCOMPRESSD, VPCOMPRESSQ);
        var under = new Predication(out.register(mask), lanes);
        Register packed = out.masked(new Variant(compress, bits), under, use(lanes));
        Register narrow = resize(CastOp.TRUNC, packed, lane, type.laneBits(), bits);
        Variant store = move(type).with(Variant.Masking.MERGE);
        out.selection.emit(store, address, use(narrow), use(firstLanes(mask)));
    }

    Register expandLoad(Type type, Value pointer, Value mask) {
        Memory address = out.address(pointer);
        if (!out.isa.hasAvx512()) {
            Register row = rowOf(EXPANSIONS, mask);
            Register packed = out.unary(VMASKMOVPS, YMM, use(row), address);
            Register spread = out.unary(VPERMD, YMM, use(row), use(packed));
            return out.and(bitsOf(type), spread, out.register(mask));
        }
        int lane = workingBits(type, out.isa);
        int bits = Math.max(XMM, lane * lanesOf(type));
        Register packed = out.masked(move(type), new Predication(firstLanes(mask), null), address);
        Register lanes = resize(CastOp.ZEXT, packed, type.laneBits(), lane, bits);
        Opcode expand = byWidth(lane, VPEXPANDB, VPEXPANDW, VPEXPANDD, VPEXPANDQ);
        var under = new Predication(out.register(mask), out.zero(bits));
        Register spread = out.masked(new Variant(expand, bits), under, use(lanes));
        return resize(CastOp.TRUNC, spread, lane, type.laneBits(), bits);
    }

    private static Variant move(Type type) {
        return new Variant(LaneOpcodes.maskedMove(type.laneBits()), bitsOf(type));
    }

    private Register resize(CastOp op, Register vector, int from, int to, int bits) {
        return from == to
                ? vector
                : out.unary(requireNonNull(LaneOpcodes.of(op, from, to)), bits, use(vector));
    }

    /** As many of the first lanes as a mask has set. */
    private Register firstLanes(Value mask) {
        Register bits = masks.exactBits(mask);
        return out.predicate(
                KMOVQ, use(out.general(PEXT, Long.SIZE, use(out.integer(-1)), use(bits))));
    }

    /** A lane of 64 bits counts as two double words. */
    private Register rowOf(PoolConstant permutations, Value mask) {
        Type type = mask.type();
        Register bits = out.general(MOVMSKPS, bitsOf(type), out.operand(mask));
        if (!Builder.fillsRegister(type)) {
            long present = Builder.lowBits(lanesOf(type) * type.laneBits() / Integer.SIZE);
            bits = out.update(AND, Integer.SIZE, bits, imm(present));
        }
        Register table = out.selection.invariant(Scalar.PTR, new Variant(LEA), permutations);
        return out.unary(PMOVSXBD, YMM, new Memory(use(table), use(bits), DWORDS, 0));
    }

    private static PoolConstant permutations(boolean compress) {
        long[] rows = new long[1 << DWORDS];
        for (int mask = 0; mask < rows.length; mask++) {
            int rank = 0;
            for (int lane = 0; lane < DWORDS; lane++) {
                if ((mask >> lane & 1) != 0) {
                    long source = compress ? lane : rank;
                    rows[mask] |= source << (Byte.SIZE * (compress ? rank : lane));
                    rows[mask] |= 0x80L << (Byte.SIZE * rank++);
                }
            }
        }
        return PoolConstant.ofLanes(Long.BYTES, rows);
    }
}
