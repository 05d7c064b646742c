package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** The meaning of the JVM's arithmetic and conversion instructions. */
final class Operators {
    private Operators() {}

    static @Nullable Operation of(int opcode) {
        return switch (opcode) {
            case IADD, LADD -> Operation.of(BinaryOp.ADD);
            case ISUB, LSUB -> Operation.of(BinaryOp.SUB);
            case IMUL, LMUL -> Operation.of(BinaryOp.MUL);
            case IDIV, LDIV -> Operation.of((ir, x, y) -> divide(ir, BinaryOp.SDIV, x, y));
            case IREM, LREM -> Operation.of((ir, x, y) -> divide(ir, BinaryOp.SREM, x, y));
            case INEG, LNEG -> Operation.of((ir, x) -> ir.negate(x));
            case ISHL, LSHL -> shift(BinaryOp.SHL);
            case ISHR, LSHR -> shift(BinaryOp.ASHR);
            case IUSHR, LUSHR -> shift(BinaryOp.LSHR);
            case IAND, LAND -> Operation.of(BinaryOp.AND);
            case IOR, LOR -> Operation.of(BinaryOp.OR);
            case IXOR, LXOR -> Operation.of(BinaryOp.XOR);
            case FADD, DADD -> Operation.of(BinaryOp.FADD);
            case FSUB, DSUB -> Operation.of(BinaryOp.FSUB);
            case FMUL, DMUL -> Operation.of(BinaryOp.FMUL);
            case FDIV, DDIV -> Operation.of(BinaryOp.FDIV);
            case FNEG, DNEG -> Operation.of(UnaryOp.FNEG);
            case I2L -> Operation.of(CastOp.SEXT, Scalar.I64);
            case L2I -> Operation.of(CastOp.TRUNC, Scalar.I32);
            case I2F, L2F -> Operation.of(CastOp.SITOFP, Scalar.F32);
            case I2D, L2D -> Operation.of(CastOp.SITOFP, Scalar.F64);
            case F2I, D2I -> Operation.of(CastOp.FPTOSI_SAT, Scalar.I32);
            case F2L, D2L -> Operation.of(CastOp.FPTOSI_SAT, Scalar.I64);
            case F2D -> Operation.of(CastOp.FPEXT, Scalar.F64);
            case D2F -> Operation.of(CastOp.FPTRUNC, Scalar.F32);
            case I2B -> extendLowBits(Scalar.I8, CastOp.SEXT, Scalar.I32);
            case I2S -> extendLowBits(Scalar.I16, CastOp.SEXT, Scalar.I32);
            case I2C -> extendLowBits(Scalar.I16, CastOp.ZEXT, Scalar.I32);
            default -> null;
        };
    }

    static Operation extendLowBits(Scalar kept, CastOp extension, Scalar result) {
        return Operation.of(CastOp.TRUNC, kept).then((ir, x) -> ir.cast(extension, x, result));
    }

    /** Java uses only the low bits of the count, which is always an {@code int}. */
    private static Operation shift(BinaryOp op) {
        return Operation.of(
                (ir, x, count) -> {
                    Scalar type = x.type().element();
                    Value masked = ir.binary(BinaryOp.AND, count, type.bits() - 1);
                    return ir.binary(op, x, ir.resize(masked, type, false));
                });
    }

    /**
     * Java throws on a zero divisor, and lets the least value divided by -1 wrap. The IR allows
     * neither, so -1 is replaced by 1 and the quotient negated.
     */
    static Value divide(Iteration ir, BinaryOp op, Value x, Value divisor) {
        if (!divisor.isConstant() || divisor.is(0)) {
            ir.exitUnless(ir.compare(Relation.NE, divisor, 0));
        }
        boolean unsigned = op == BinaryOp.UDIV || op == BinaryOp.UREM;
        if (unsigned || (divisor.isConstant() && !divisor.is(-1))) {
            return ir.binary(op, x, divisor);
        }
        Value isMinusOne = ir.compare(Relation.EQ, divisor, -1);
        Value result = ir.binary(op, x, ir.select(isMinusOne, ir.constant(x.type(), 1), divisor));
        return op == BinaryOp.SDIV ? ir.select(isMinusOne, ir.negate(x), result) : result;
    }
}
