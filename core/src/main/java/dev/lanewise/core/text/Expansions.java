package dev.lanewise.core.text;

import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.SHL;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;

/** Spells the intrinsics that the IR lacks with the operations that it has. */
final class Expansions {
    private final Scope out;

    Expansions(Scope out) {
        this.out = out;
    }

    Value expand(IntrinsicCall call) {
        return switch (call.stem()) {
            case "llvm.fmuladd" -> {
                Flags flags = call.flags();
                Value product =
                        out.emit(
                                new Op.Binary<>(
                                        BinaryOp.FMUL, call.argument(0), call.argument(1), flags));
                yield out.emit(new Op.Binary<>(BinaryOp.FADD, product, call.argument(2), flags));
            }
            case "llvm.fshl", "llvm.fshr" -> funnelShift(call, call.stem().endsWith("l"));
            case "llvm.rint", "llvm.nearbyint" -> out.unary(UnaryOp.ROUNDEVEN, call.argument(0));
            case "llvm.trunc" -> {
                Value x = call.argument(0);
                yield out.select(
                        out.compare(Relation.FOLT, x, 0),
                        out.unary(UnaryOp.CEIL, x),
                        out.unary(UnaryOp.FLOOR, x));
            }
            case "llvm.copysign" -> copySign(call.argument(0), call.argument(1));
            case "llvm.scmp" -> order(call, Relation.SLT);
            case "llvm.ucmp" -> order(call, Relation.ULT);
            case "llvm.expect", "llvm.expect.with.probability" -> call.argument(0);
            default -> throw call.name().unsupported("the intrinsic");
        };
    }

    /** Shifting the other operand by one and then by the rest keeps both counts in range. */
    private Value funnelShift(IntrinsicCall call, boolean left) {
        Value high = call.argument(0);
        Value low = call.argument(1);
        Value count = call.argument(2);
        if (high.equals(low)) {
            return out.binary(BinaryOp.ROTL, high, left ? count : out.negate(count));
        }
        Value by = out.binary(AND, count, high.type().laneBits() - 1);
        Value rest = out.binary(BinaryOp.XOR, by, high.type().laneBits() - 1);
        return left
                ? out.or(
                        out.binary(SHL, high, by), out.binary(LSHR, out.binary(LSHR, low, 1), rest))
                : out.or(
                        out.binary(SHL, out.binary(SHL, high, 1), rest), out.binary(LSHR, low, by));
    }

    private Value copySign(Value magnitude, Value sign) {
        Scalar element = magnitude.type().element();
        Scalar integer = element == Scalar.F32 ? Scalar.I32 : Scalar.I64;
        Value rest =
                out.binary(AND, out.cast(CastOp.BITCAST, magnitude, integer), integer.signedMax());
        Value top = out.binary(AND, out.cast(CastOp.BITCAST, sign, integer), integer.signedMin());
        return out.cast(CastOp.BITCAST, out.or(rest, top), element);
    }

    private Value order(IntrinsicCall call, Relation less) {
        Value below = out.compare(less, call.argument(0), call.argument(1));
        Value above = out.compare(less, call.argument(1), call.argument(0));
        return out.add(
                Conversions.convert(CastOp.SEXT, below, call.type(), out),
                Conversions.convert(CastOp.ZEXT, above, call.type(), out));
    }

    /** The wrapped result and whether it overflowed, as two values that lanes can compute. */
    List<Value> withOverflow(Token name, String stem, List<Value> arguments) {
        Value a = arguments.getFirst();
        Value b = arguments.getLast();
        BinaryOp op =
                switch (stem.replaceFirst("^llvm\\.[su](...)\\.with\\.overflow$", "$1")) {
                    case "add" -> BinaryOp.ADD;
                    case "sub" -> BinaryOp.SUB;
                    case "mul" -> BinaryOp.MUL;
                    default -> throw name.unsupported("the intrinsic");
                };
        Value result = out.binary(op, a, b);
        if (stem.startsWith("llvm.u")) {
            return List.of(
                    result,
                    op == BinaryOp.MUL
                            ? out.compare(Relation.NE, out.binary(BinaryOp.UMULH, a, b), 0)
                            : out.compare(Relation.ULT, op == BinaryOp.ADD ? result : a, b));
        }
        if (op == BinaryOp.MUL) {
            Value sign = out.binary(BinaryOp.ASHR, result, a.type().laneBits() - 1);
            return List.of(
                    result, out.compare(Relation.NE, out.binary(BinaryOp.SMULH, a, b), sign));
        }
        Value signs = out.and(out.xor(a, result), out.xor(b, op == BinaryOp.ADD ? result : a));
        return List.of(result, out.compare(Relation.SLT, signs, 0));
    }
}
