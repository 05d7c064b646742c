package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Operations that move whole lanes, in vector registers. */
record LaneMoves(Builder out) {
    private static final int XMM_BYTES = XMM / Byte.SIZE;

    Register constant(Type type, long value) {
        int bits = bitsOf(type);
        if (value == 0) {
            // Zeroing the low part zeroes all of a register, and is the shortest.
            return out.selection.define(type, new Variant(PXORD, XMM).repeating());
        }
        int lane = type.laneBits();
        int size = !out.isa.hasAvx2() ? XMM : Math.max(Integer.SIZE, lane);
        Opcode load = size == XMM ? MOVUPS : size == Long.SIZE ? VPBROADCASTQ : VPBROADCASTD;
        PoolConstant lanes = PoolConstant.repeating(lane / Byte.SIZE, value, size / lane);
        return out.unary(load, bits, lanes);
    }

    Register splat(Value scalar, Type type) {
        int lane = type.laneBits();
        if (scalar.op() instanceof ExtractLane(var vector, int index)) {
            int from = Math.floorMod(index, lanesOf(vector.type()));
            int bits = Math.max(bitsOf(type), bitsOf(vector.type()));
            return from == 0
                    ? broadcast(lane, bitsOf(type), out.register(vector))
                    : Shuffle.ofLanes(
                                    List.of(out.register(vector)),
                                    bits,
                                    lane,
                                    lanesOf(type),
                                    _ -> from)
                            .emit(out);
        }
        return out.isa.hasAvx2() && out.isPlainLoad(scalar)
                ? out.unary(broadcastOf(lane), bitsOf(type), out.foldLoad(scalar))
                : broadcast(lane, bitsOf(type), out.register(scalar));
    }

    /** Spreads a general register, or the first lane of a vector register. */
    Register broadcast(int laneBits, int bits, Register scalar) {
        Register source = out.isa.hasAvx512() ? scalar : inVector(laneBits, scalar);
        return out.isa.hasAvx2()
                ? out.unary(broadcastOf(laneBits), bits, use(source))
                : Shuffle.ofLanes(List.of(source), bits, laneBits, bits / laneBits, _ -> 0)
                        .emit(out);
    }

    private static Opcode broadcastOf(int laneBits) {
        return byWidth(laneBits, VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ);
    }

    private Register inVector(int laneBits, Register scalar) {
        return scalar.registerClass() == RegisterClass.GENERAL
                ? out.unary(laneBits == Long.SIZE ? MOVQ : MOVD, XMM, use(scalar))
                : scalar;
    }

    Register extract(Value vector, int lane) {
        Type type = vector.type();
        int laneBits = type.laneBits();
        int offset = lane * laneBits / Byte.SIZE;
        if (type.element().isFloat()) {
            return bytesFrom(vector, offset, laneBits);
        }
        Register piece = bytesFrom(vector, offset - offset % XMM_BYTES, XMM);
        int within = lane % (XMM / laneBits);
        return within == 0
                ? out.general(laneBits == Long.SIZE ? MOVQ : MOVD, XMM, use(piece))
                : out.general(
                        byWidth(laneBits, PEXTRB, PEXTRW, PEXTRD, PEXTRQ),
                        XMM,
                        use(piece),
                        imm(within));
    }

    /**
     * An integer lane with others above it. Neighbours share the slow move to a general register.
     */
    Register extractUnmasked(Value vector, int lane) {
        int offset = lane * vector.type().laneBits() / Byte.SIZE;
        Register piece = bytesFrom(vector, offset - offset % XMM_BYTES, XMM);
        Register word =
                offset % XMM_BYTES < Long.BYTES
                        ? out.general(MOVQ, XMM, use(piece))
                        : out.general(PEXTRQ, XMM, use(piece), imm(1));
        int shift = offset % Long.BYTES * Byte.SIZE;
        return shift == 0 ? word : out.update(SHR, Long.SIZE, word, imm(shift));
    }

    /** A piece of a vector in the low part of a register. */
    Register bytesFrom(Value vector, int offset, int pieceBits) {
        Register piece = out.register(vector);
        if (offset >= XMM_BYTES) {
            Opcode extract = pieceBits == YMM ? VEXTRACTI64X4 : VEXTRACTI128;
            int index = offset * Byte.SIZE / Math.max(XMM, pieceBits);
            piece = out.unary(extract, bitsOf(vector.type()), use(piece), imm(index));
        }
        int rest = offset % XMM_BYTES;
        if (rest == 0) {
            return piece;
        }
        // Unlike the byte shift, pshufd leaves its source alone even in the legacy encoding.
        return rest % Integer.BYTES == 0
                ? out.unary(PSHUFD, XMM, use(piece), imm(0b11_10_01_00 >>> (rest / 2)))
                : out.binary(PSRLDQ, XMM, piece, imm(rest));
    }

    /** Replaces one lane of a vector of at most 128 bits. */
    Register insert(Value vector, Value scalar, int lane) {
        Scalar element = vector.type().element();
        Register into = out.register(vector);
        if (element == Scalar.F64) {
            List<Register> sources = List.of(into, out.register(scalar));
            return Shuffle.ofLanes(sources, XMM, Double.SIZE, 2, at -> at == lane ? 2 : at)
                    .emit(out);
        }
        Operand value = out.isPlainLoad(scalar) ? out.foldLoad(scalar) : out.operand(scalar);
        return element == Scalar.F32
                ? out.binary(INSERTPS, XMM, into, value, imm((long) lane << 4))
                : out.binary(
                        byWidth(element.bits(), PINSRB, PINSRW, PINSRD, PINSRQ),
                        XMM,
                        into,
                        value,
                        imm(lane));
    }

    Register concat(Value low, Value high) {
        int half = ((Wide) low.type()).minimumBits();
        if (half < XMM) {
            return out.binary(
                    LaneOpcodes.unpack(half, false), XMM, out.register(low), out.register(high));
        }
        Opcode insert = half == XMM ? VINSERTI128 : VINSERTI64X4;
        return out.binary(insert, 2 * half, out.register(low), out.source(high), imm(1));
    }

    Register reverse(Type type, Register vector) {
        return permute(type, List.of(vector), lane -> lanesOf(type) - 1 - lane);
    }

    Register splice(Value previous, Value next) {
        return permute(List.of(previous, next), lane -> lanesOf(next.type()) - 1 + lane);
    }

    Register unzip(List<Value> sources, int field) {
        return permute(sources, lane -> lane * sources.size() + field);
    }

    Register zip(List<Value> fields, int part) {
        int lanes = lanesOf(fields.getFirst().type());
        return permute(
                fields,
                lane -> {
                    int element = part * lanes + lane;
                    return element % fields.size() * lanes + element / fields.size();
                });
    }

    private Register permute(List<Value> sources, IntUnaryOperator pick) {
        return permute(
                sources.getFirst().type(), sources.stream().map(out::register).toList(), pick);
    }

    /** Picks lanes by their numbers in the sources laid end to end. */
    private Register permute(Type type, List<Register> sources, IntUnaryOperator pick) {
        int lanes = lanesOf(type);
        int capacity = bitsOf(type) / type.laneBits();
        IntUnaryOperator inRegisters = pick.andThen(at -> at / lanes * capacity + at % lanes);
        return Shuffle.ofLanes(sources, bitsOf(type), type.laneBits(), lanes, inRegisters)
                .emit(out);
    }
}
