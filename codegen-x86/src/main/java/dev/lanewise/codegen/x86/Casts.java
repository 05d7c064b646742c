package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions, and the pairs of narrowing conversions that one pack or shuffle does together. */
record Casts(Builder out, ScalarArithmetic scalars, FloatSequences floats) {
    static boolean takes(Cast<Value> cast, InstructionSet isa) {
        Type from = cast.operand().type();
        int fromBits = from.laneBits();
        int toBits = cast.type().laneBits();
        return switch (cast.op()) {
            case TRUNC, ZEXT, SEXT, FPTRUNC, FPEXT, BITCAST, PTRTOINT, INTTOPTR, RESIZE_MASK ->
                    true;
            case TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED ->
                    from instanceof Wide && (isa.hasAvx512() || isPack(fromBits, toBits));
            case SITOFP, UITOFP, FPTOSI, FPTOUI, FPTOSI_SAT -> {
                if (from instanceof Scalar scalar) {
                    yield isa.has(
                            LaneOpcodes.ofScalar(cast.op(), scalar, cast.type().element()), XMM);
                }
                boolean widensLimits = cast.op() == CastOp.FPTOSI_SAT && toBits > fromBits;
                yield !widensLimits && isa.has(LaneOpcodes.of(cast.op(), fromBits, toBits), XMM);
            }
        };
    }

    private static boolean isPack(int from, int to) {
        return from == 2 * to && from <= Integer.SIZE;
    }

    Register cast(CastOp op, Value operand, Type type) {
        if (op == CastOp.FPTOSI_SAT) {
            return floats.saturatingCast(operand, type);
        }
        return type instanceof Scalar scalar
                ? scalar(op, operand, scalar)
                : lanes(op, operand, type);
    }

    private Register scalar(CastOp op, Value operand, Scalar to) {
        Scalar from = operand.type().element();
        return switch (op) {
            case TRUNC, PTRTOINT, INTTOPTR -> out.register(operand);
            case ZEXT, SEXT -> scalars.extend(operand, op == CastOp.SEXT);
            case BITCAST -> {
                Opcode move = to.bits() == Long.SIZE ? MOVQ : MOVD;
                yield to.isFloat()
                        ? out.unary(move, to.bits(), out.source(operand))
                        : out.general(move, to.bits(), out.operand(operand));
            }
            case FPEXT, FPTRUNC -> {
                Register value = out.register(operand);
                yield out.binary(op == CastOp.FPEXT ? CVTSS2SD : CVTSD2SS, XMM, value, value);
            }
            default -> {
                Opcode convert = requireNonNull(LaneOpcodes.ofScalar(op, from, to));
                // Merging into zero spares the wait for whatever the register held before.
                yield to.isFloat()
                        ? out.binary(convert, from.bits(), out.zero(XMM), out.source(operand))
                        : out.general(convert, to.bits(), out.source(operand));
            }
        };
    }

    private Register lanes(CastOp op, Value operand, Type type) {
        int from = operand.type().laneBits();
        int to = type.laneBits();
        if (op == CastOp.BITCAST
                || (op == CastOp.RESIZE_MASK && (from == to || out.isa.hasAvx512()))) {
            return out.register(operand);
        }
        if (to > from) {
            return widen(op == CastOp.RESIZE_MASK ? CastOp.SEXT : op, operand, type);
        }
        if (isTruncation(op)) {
            return truncate(op, operand, to);
        }
        Opcode convert = requireNonNull(LaneOpcodes.of(op, from, to));
        return out.unary(convert, bitsOf(operand.type()), out.source(operand));
    }

    static boolean isTruncation(CastOp op) {
        return isPlainTruncation(op)
                || op == CastOp.TRUNC_SAT_SIGNED
                || op == CastOp.TRUNC_SAT_UNSIGNED;
    }

    private static boolean isPlainTruncation(CastOp op) {
        return op == CastOp.TRUNC || op == CastOp.RESIZE_MASK;
    }

    private Register widen(CastOp op, Value operand, Type type) {
        Register field =
                type instanceof Mask ? null : new ShuffledCasts(out).extend(op, operand, type);
        if (field != null) {
            return field;
        }
        int from = operand.type().laneBits();
        if (operand.op() instanceof Slice(var whole, int index, _)
                && index == 1
                && ((Wide) whole.type()).minimumBits() == XMM
                && ((Wide) operand.type()).minimumBits() == XMM / 2
                && type.laneBits() == 2 * from
                && (op == CastOp.ZEXT || type instanceof Mask)) {
            Register upper = type instanceof Mask ? out.register(whole) : out.zero(XMM);
            return out.binary(LaneOpcodes.unpack(from, true), XMM, out.register(whole), upper);
        }
        // These instructions read less than a register, and so need no alignment.
        boolean inMemory = Builder.fillsRegister(type) && out.isPlainLoad(operand);
        Opcode opcode = requireNonNull(LaneOpcodes.of(op, from, type.laneBits()));
        return out.unary(
                opcode, bitsOf(type), inMemory ? out.foldLoad(operand) : out.operand(operand));
    }

    private Register truncate(CastOp op, Value operand, int to) {
        Type type = operand.type();
        int bits = bitsOf(type);
        boolean plain = isPlainTruncation(op);
        if (out.isa.hasAvx512() && (bits > XMM || !(plain || isPack(type.laneBits(), to)))) {
            Opcode opcode = requireNonNull(LaneOpcodes.of(op, type.laneBits(), to));
            return out.unary(opcode, bits, use(readyToNarrow(op, operand)));
        }
        if (plain) {
            return lowParts(List.of(operand), to);
        }
        Register low = toNarrow(op, operand);
        Register high = bits == XMM ? low : out.unary(VEXTRACTI128, bits, use(low), imm(1));
        return out.binary(
                LaneOpcodes.pack(type.laneBits(), op == CastOp.TRUNC_SAT_SIGNED), XMM, low, high);
    }

    /** A vector that narrows as the operand does, and may be cheaper to compute. */
    private Register toNarrow(CastOp op, Value operand) {
        return out.folded(operand) instanceof Cast(var inner, var real, var type)
                        && inner == CastOp.FPTOSI_SAT
                        && real.type().element() == Scalar.F32
                        && type.element() == Scalar.I32
                ? floats.saturatingCastFor(op, real)
                : out.register(operand);
    }

    /** The source for an AVX-512 truncation, whose unsigned form takes no negative number. */
    Register readyToNarrow(CastOp op, Value operand) {
        Type type = operand.type();
        Register source = toNarrow(op, operand);
        if (op != CastOp.TRUNC_SAT_UNSIGNED || Ranges.fitsUnsigned(operand, type.laneBits() - 1)) {
            return source;
        }
        Opcode max = LaneOpcodes.signedMax(type.laneBits());
        return out.commuting(max, bitsOf(type), source, out.zero(bitsOf(type)));
    }

    /** Two vectors narrowed and joined at once, or null if these are no such halves. */
    @Nullable Register narrowPair(Value low, Value high) {
        if (!(out.folded(low) instanceof Cast(var op, var a, var type))
                || !(out.folded(high) instanceof Cast(var otherOp, var b, _))
                || op != otherOp
                || !isTruncation(op)
                || !a.type().equals(b.type())
                || a.type().laneBits() <= type.laneBits()) {
            return null;
        }
        int to = type.laneBits();
        boolean packs = isPack(a.type().laneBits(), to) && Builder.fillsRegister(a.type());
        if (!isPlainTruncation(op)) {
            return packs ? pack(op, a, b) : null;
        }
        // Where nothing saturates, a pack is a truncation; but a wide one needs a second shuffle.
        if (packs && (bitsOf(a.type()) == XMM || !out.isa.has(VPERMT2B, XMM))) {
            if (Ranges.fitsUnsigned(a, to) && Ranges.fitsUnsigned(b, to)) {
                return pack(CastOp.TRUNC_SAT_UNSIGNED, a, b);
            } else if (Ranges.fitsSigned(a, to) && Ranges.fitsSigned(b, to)) {
                return pack(CastOp.TRUNC_SAT_SIGNED, a, b);
            }
        }
        return lowParts(List.of(a, b), to);
    }

    /** A pack alternates between its sources every 64 bits, which a shuffle then undoes. */
    private Register pack(CastOp op, Value a, Value b) {
        int bits = bitsOf(a.type());
        int pieces = bits / XMM;
        Opcode opcode = LaneOpcodes.pack(a.type().laneBits(), op == CastOp.TRUNC_SAT_SIGNED);
        Operand second = out.isInMemory(b) ? out.foldLoad(b) : use(toNarrow(op, b));
        Register packed = out.binary(opcode, bits, toNarrow(op, a), second);
        IntUnaryOperator inOrder = piece -> piece % pieces * 2 + piece / pieces;
        return Shuffle.ofLanes(List.of(packed), bits, Long.SIZE, 2 * pieces, inOrder).emit(out);
    }

    private Register lowParts(List<Value> vectors, int to) {
        Type type = vectors.getFirst().type();
        int bits = bitsOf(type);
        int lanes = lanesOf(type);
        int factor = type.laneBits() / to;
        IntUnaryOperator pick = lane -> lane / lanes * (bits / to) + lane % lanes * factor;
        List<Register> sources =
                vectors.stream().map(vector -> toNarrow(CastOp.TRUNC, vector)).toList();
        return Shuffle.ofLanes(sources, bits, to, vectors.size() * lanes, pick).emit(out);
    }
}
