package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Integers and addresses in general registers. Every 32-bit result has a zero upper half. */
record ScalarArithmetic(Builder out, FlagTests flags) {
    static boolean takes(BinaryOp op) {
        return switch (op) {
            case ADD, SUB, MUL, SMULH, UMULH, SHL, LSHR, ASHR, ROTL, AND, OR, XOR -> true;
            case SMIN, SMAX, UMIN, UMAX, SDIV, UDIV, SREM, UREM -> true;
            default -> false;
        };
    }

    static boolean takes(UnaryOp op) {
        return op != UnaryOp.BITREVERSE;
    }

    /** A constant as an immediate of 32 bits, if it fits one. */
    static @Nullable Immediate immediate(Value value) {
        if (value.op() instanceof Constant(var type, long bits) && bits == (int) bits) {
            return imm(type == Scalar.I1 ? bits & 1 : bits);
        }
        return null;
    }

    /** Zero too is a move, since an exclusive or would change the flags. */
    Register constant(Type type, long bits) {
        long value = type.element().unsigned(bits);
        return out.general(MOV, value >>> Integer.SIZE == 0 ? Integer.SIZE : Long.SIZE, imm(value));
    }

    Register binary(BinaryOp op, Value left, Value right) {
        if (op.isCommutative()
                && !right.isConstant()
                && (left.isConstant() || prefersLast(left, right))) {
            return binary(op, right, left);
        }
        int bits = bitsOf(left.type());
        return switch (op) {
            case ADD -> add(bits, left, right);
            case SUB -> subtract(bits, left, right);
            case MUL -> multiply(bits, left, right);
            case AND -> and(bits, left, right);
            case OR -> plain(OR, bits, left, right);
            case XOR ->
                    right.is(-1) && left.type() != Scalar.I1
                            ? out.update(NOT, bits, out.register(left))
                            : plain(XOR, bits, left, right);
            case SHL -> shift(SHL, SHLX, left, right);
            case LSHR -> shift(SHR, SHRX, left, right);
            case ASHR -> shift(SAR, SARX, left, right);
            case ROTL -> shift(ROL, null, left, right);
            case SMIN -> extreme(Condition.GREATER, left, right);
            case SMAX -> extreme(Condition.LESS, left, right);
            case UMIN -> extreme(Condition.ABOVE_OR_EQUAL, left, right);
            case UMAX -> extreme(Condition.BELOW, left, right);
            case SMULH -> multiplyHigh(IMUL_WIDE, left, right);
            case UMULH -> multiplyHigh(MUL, left, right);
            case SDIV, SREM -> divide(true, op == BinaryOp.SREM, left, right);
            case UDIV, UREM -> divide(false, op == BinaryOp.UREM, left, right);
            default -> throw new IllegalStateException("no scalar instruction does " + op);
        };
    }

    private boolean prefersLast(Value left, Value right) {
        return out.isInMemory(left) && !out.isInMemory(right);
    }

    private Register plain(Opcode opcode, int bits, Value left, Value right) {
        Immediate immediate = opcode == IMUL ? null : immediate(right);
        Operand source = immediate != null ? immediate : out.source(right);
        boolean commutes = opcode != SUB && source instanceof Use;
        Tied.Kind kind = commutes ? Tied.Kind.COMMUTES : Tied.Kind.PLAIN;
        return out.overwrite(new Variant(opcode, bits), kind, out.register(left), source);
    }

    private Register add(int bits, Value left, Value right) {
        if (out.isInMemory(right)) {
            return plain(ADD, bits, left, right);
        }
        Immediate addend = immediate(right);
        if (addend != null) {
            return out.general(LEA, bits, new Memory(out.register(left), addend.value()));
        }
        return scaleOf(left) > 1 ? addScaled(bits, right, left) : addScaled(bits, left, right);
    }

    private Register addScaled(int bits, Value base, Value addend) {
        int scale = scaleOf(addend);
        Value index = scale > 1 ? addend.op().operands().getFirst() : addend;
        return out.general(LEA, bits, new Memory(out.operand(base), out.operand(index), scale, 0));
    }

    /** The factor of a left shift that an address can absorb, or 1. */
    private int scaleOf(Value value) {
        return out.folded(value) instanceof Binary(var op, _, var count, _)
                        && op == BinaryOp.SHL
                        && (count.is(1) || count.is(2) || count.is(3))
                ? 1 << count.constant().orElseThrow()
                : 1;
    }

    private Register subtract(int bits, Value left, Value right) {
        if (left.is(0)) {
            return out.update(NEG, bits, out.register(right));
        }
        Immediate amount = immediate(right);
        return amount != null && Builder.isDisplacement(-amount.value())
                ? out.general(LEA, bits, new Memory(out.register(left), -amount.value()))
                : plain(SUB, bits, left, right);
    }

    private Register multiply(int bits, Value left, Value right) {
        Immediate factor = immediate(right);
        return factor == null ? plain(IMUL, bits, left, right) : times(bits, left, factor.value());
    }

    private Register times(int bits, Value value, long factor) {
        if (Builder.isScale(factor - 1)) {
            Use twice = out.operand(value);
            return out.general(LEA, bits, new Memory(twice, twice, (int) factor - 1, 0));
        }
        return factor > 1 && Long.bitCount(factor) == 1
                ? out.update(
                        SHL, bits, out.register(value), imm(Long.numberOfTrailingZeros(factor)))
                : out.general(IMUL, bits, out.source(value), imm(factor));
    }

    private Register and(int bits, Value left, Value right) {
        if (right.is(0xFF) || right.is(0xFFFF) || right.is(0xFFFF_FFFFL)) {
            Opcode extension = right.is(0xFF) ? MOVZXB : right.is(0xFFFF) ? MOVZXW : MOV;
            return out.general(extension, Integer.SIZE, out.operand(left));
        }
        if (out.isa.has(ANDN, bits) && left.type() != Scalar.I1) {
            for (List<Value> pair : List.of(List.of(left, right), List.of(right, left))) {
                Value inverted = Masks.negationOf(pair.getFirst());
                if (inverted != null && out.selection.isFoldable(pair.getFirst())) {
                    return out.general(
                            ANDN, bits, out.operand(inverted), out.source(pair.getLast()));
                }
            }
        }
        return plain(AND, bits, left, right);
    }

    private Register shift(Opcode byCl, @Nullable Opcode byAny, Value value, Value count) {
        int bits = bitsOf(value.type());
        if (count.op() instanceof Constant(_, long amount)) {
            return out.update(byCl, bits, out.register(value), imm(amount & (bits - 1)));
        }
        // The instruction masks the count as Java does.
        Value masked =
                count.op() instanceof Binary(var op, var whole, var mask, _)
                                && op == BinaryOp.AND
                                && mask.is(bits - 1)
                        ? whole
                        : count;
        if (byAny != null && out.isa.has(byAny, bits)) {
            return out.general(byAny, bits, out.source(value), out.operand(masked));
        }
        Use inCl = new Use(out.register(masked), SystemV.RCX.bit());
        return out.update(byCl, bits, out.register(value), inCl);
    }

    private Register extreme(Condition takeRight, Value left, Value right) {
        int bits = bitsOf(left.type());
        out.effect(CMP, bits, out.operand(left), out.operand(right));
        return out.update(takeRight.move, bits, out.register(left), out.operand(right));
    }

    private Register multiplyHigh(Opcode opcode, Value left, Value right) {
        Register high = out.selection.temporary(Scalar.I64);
        out.selection.emit(
                new Variant(opcode, bitsOf(left.type())).withImplicit(2),
                out.operand(right),
                tiedIn(SystemV.RAX, out.register(left)),
                new Def(high, SystemV.RDX.bit(), false));
        return high;
    }

    private Register divide(boolean signed, boolean remainder, Value left, Value right) {
        int bits = bitsOf(left.type());
        Register dividend = out.register(left);
        Register upper = signed ? out.update(SAR, bits, dividend, imm(bits - 1)) : out.integer(0);
        Tied quotient = tiedIn(SystemV.RAX, dividend);
        Tied rest = tiedIn(SystemV.RDX, upper);
        Variant division = new Variant(signed ? IDIV : DIV, bits).withImplicit(2);
        out.selection.emit(division, out.operand(right), quotient, rest);
        return (remainder ? rest : quotient).register();
    }

    private Tied tiedIn(Physical place, Register source) {
        return new Tied(out.selection.temporary(Scalar.I64), source, place.bit(), Tied.Kind.PLAIN);
    }

    Register unary(UnaryOp op, Value operand) {
        int bits = bitsOf(operand.type());
        return switch (op) {
            case ABS -> {
                Register negative = out.update(NEG, bits, out.register(operand));
                yield out.update(CMOVL, bits, negative, out.operand(operand));
            }
            case CTPOP -> out.general(POPCNT, bits, out.source(operand));
            case CTLZ ->
                    out.isa.has(LZCNT, bits)
                            ? out.general(LZCNT, bits, out.source(operand))
                            : out.update(
                                    XOR, bits, scan(BSR, operand, 2L * bits - 1), imm(bits - 1));
            case CTTZ ->
                    out.isa.has(TZCNT, bits)
                            ? out.general(TZCNT, bits, out.source(operand))
                            : scan(BSF, operand, bits);
            case BSWAP -> out.update(BSWAP, bits, out.register(operand));
            default -> throw new IllegalStateException("no scalar instruction does " + op);
        };
    }

    private Register scan(Opcode opcode, Value operand, long ifZero) {
        int bits = bitsOf(operand.type());
        Register position = out.general(opcode, bits, out.source(operand));
        return out.update(CMOVE, bits, position, use(out.integer(ifZero)));
    }

    Register select(Value condition, Value ifTrue, Value ifFalse) {
        Condition holds = flags.test(condition);
        int bits = bitsOf(ifTrue.type());
        // Overwrite the choice that is not needed afterwards.
        boolean flip =
                ifFalse.isConstant()
                        || out.selection.useCount(ifTrue) < out.selection.useCount(ifFalse);
        return flip
                ? out.update(holds.negated().move, bits, out.register(ifTrue), out.operand(ifFalse))
                : out.update(holds.move, bits, out.register(ifFalse), out.operand(ifTrue));
    }

    Register offset(Value base, Value index, int scale) {
        Immediate count = immediate(index);
        Memory sum;
        if (count != null && Builder.isDisplacement(count.value() * scale)) {
            sum = new Memory(out.register(base), count.value() * scale);
        } else if (Builder.isScale(scale)) {
            sum = new Memory(out.operand(base), out.operand(index), scale, 0);
        } else {
            int power = Math.min(Integer.lowestOneBit(scale), Long.BYTES);
            sum =
                    new Memory(
                            out.operand(base),
                            use(times(Long.SIZE, index, scale / power)),
                            power,
                            0);
        }
        return out.general(LEA, Long.SIZE, sum);
    }

    Register extend(Value operand, boolean signed) {
        int from = Math.max(Byte.SIZE, operand.type().laneBits());
        if (!signed && isZeroExtended(operand)) {
            return out.register(operand);
        }
        Operand source = out.isPlainLoad(operand) ? out.foldLoad(operand) : out.operand(operand);
        return signed
                ? out.general(byWidth(from, MOVSXB, MOVSXW, MOVSXD, MOV), Long.SIZE, source)
                : out.general(byWidth(from, MOVZXB, MOVZXW, MOV, MOV), Integer.SIZE, source);
    }

    private static boolean isZeroExtended(Value value) {
        return switch (value.op()) {
            case Load<Value> _ -> true;
            case Binary<Value> _, Unary<Value> _, Select<Value> _ -> value.type() == Scalar.I32;
            default -> false;
        };
    }
}
