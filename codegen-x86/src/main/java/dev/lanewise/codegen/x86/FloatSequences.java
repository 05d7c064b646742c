package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byFloat;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Phi;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;

/** Floating-point operations, on vectors and scalars, that are more than a row of the table. */
record FloatSequences(Builder out, Comparisons comparisons) {
    /**
     * The truth table of "the intersection of two inputs where the third is set, else their union".
     */
    private static final int AND_WHERE_ELSE_OR = 0b1101_0100;

    /** Beyond every narrow integer, and well within an int. */
    private static final double NARROW_LIMIT = 0x1p30;

    Register changeSign(UnaryOp op, Value operand) {
        Type type = operand.type();
        boolean negate = op == UnaryOp.FNEG;
        long mask = negate ? type.element().signedMin() : type.element().signedMax();
        Opcode opcode = negate ? PXORD : PANDD;
        return out.commuting(opcode, bitsOf(type), out.register(operand), constant(type, mask));
    }

    private Register constant(Type type, long bits) {
        return out.splat(type.laneBits(), bitsOf(type), bits);
    }

    /** Overwrites the addend if it is an accumulator or dies here, and otherwise a factor. */
    Register fma(Value left, Value right, Value addend) {
        if (out.isInMemory(left) && !out.isInMemory(right)) {
            return fma(right, left, addend);
        }
        Type type = left.type();
        int bits = bitsOf(type);
        boolean dies = addend.op() instanceof Phi<Value> || out.selection.isFoldable(addend);
        if (dies && !addend.isConstant()) {
            Opcode opcode = byFloat(type, VFMADD231PS, VFMADD231PD, VFMADD231SS, VFMADD231SD);
            return out.overwrite(
                    opcode, bits, out.register(addend), out.operand(left), out.source(right));
        }
        Variant fma =
                new Variant(
                        byFloat(type, VFMADD132PS, VFMADD132PD, VFMADD132SS, VFMADD132SD), bits);
        Operand factor = out.source(right);
        Tied.Kind kind = factor instanceof Use ? Tied.Kind.COMMUTES : Tied.Kind.PLAIN;
        return out.overwrite(fma, kind, out.register(left), out.operand(addend), factor);
    }

    /**
     * Java's minimum or maximum. The instruction gives its second operand on a tie or a NaN, so in
     * the two orders it gives both operands then. Their union is a NaN if either is, and the lesser
     * of two zeros; their intersection is the greater.
     */
    Register extreme(boolean max, Value left, Value right) {
        Type type = left.type();
        int bits = bitsOf(type);
        Opcode opcode = LaneOpcodes.floatExtreme(type, max);
        Register a = out.register(left);
        Register b = out.register(right);
        if (!max) {
            return out.or(bits, out.binary(opcode, bits, a, b), out.binary(opcode, bits, b, a));
        }
        if (right.is(0)) {
            // Adding zero turns -0.0 into 0.0, and changes nothing else.
            Opcode add = requireNonNull(LaneOpcodes.of(BinaryOp.FADD, type));
            return out.binary(add, bits, out.binary(opcode, bits, b, a), b);
        }
        Register forward = out.binary(opcode, bits, a, b);
        Register backward = out.binary(opcode, bits, b, a);
        if (out.isa.hasAvx512()) {
            Register sign = constant(type, type.element().signedMin());
            // The later of the two can take over the register of an accumulator.
            return out.overwrite(
                    VPTERNLOGD, bits, backward, use(forward), use(sign), imm(AND_WHERE_ELSE_OR));
        }
        Register unordered = comparisons.floats(Relation.FUNO, type, a, b);
        return out.or(bits, out.and(bits, forward, backward), unordered);
    }

    /**
     * Java's cast to an integer. The instruction gives the least integer for all that is out of
     * range, so only a NaN and a value that is too great need mending.
     */
    Register saturatingCast(Value operand, Type type) {
        Type from = operand.type();
        Scalar to = type.element();
        Register value = out.register(operand);
        if (from instanceof Scalar scalar) {
            long tooGreat = scalar.encode(-(double) to.signedMin());
            Opcode convert = requireNonNull(LaneOpcodes.ofScalar(CastOp.FPTOSI, scalar, to));
            Register result = out.general(convert, to.bits(), use(value));
            out.effect(
                    scalar == Scalar.F32 ? UCOMISS : UCOMISD,
                    XMM,
                    use(value),
                    use(constant(from, tooGreat)));
            result = out.update(CMOVAE, to.bits(), result, use(out.integer(to.signedMax())));
            return out.update(CMOVP, to.bits(), result, use(out.integer(0)));
        }
        int bits = bitsOf(from);
        Opcode convert = requireNonNull(LaneOpcodes.of(CastOp.FPTOSI, from.laneBits(), to.bits()));
        Register ordered = comparisons.floats(Relation.FORD, from, value, value);
        if (to.bits() < from.laneBits()) {
            // A double holds the greatest int exactly.
            Register limit = constant(from, from.element().encode((double) to.signedMax()));
            return convertWhere(ordered, convert, bits, out.binary(MINPD, bits, value, limit));
        }
        return mendOverflow(from, value, convertWhere(ordered, convert, bits, value));
    }

    /**
     * Java's cast of floats to ints that are then narrowed, which hides some of what needs mending.
     * The least int, which a NaN gives, has low bits of zero and clamps to an unsigned zero.
     */
    Register saturatingCastFor(CastOp narrowing, Value operand) {
        Type from = operand.type();
        int bits = bitsOf(from);
        Register value = out.register(operand);
        if (narrowing == CastOp.TRUNC) {
            return mendOverflow(from, value, out.unary(CVTTPS2DQ, bits, use(value)));
        }
        Register bounded =
                out.binary(MINPS, bits, constant(from, Scalar.F32.encode(NARROW_LIMIT)), value);
        return narrowing == CastOp.TRUNC_SAT_UNSIGNED
                ? out.unary(CVTTPS2DQ, bits, use(bounded))
                : convertWhere(
                        comparisons.floats(Relation.FORD, from, value, value),
                        CVTTPS2DQ,
                        bits,
                        bounded);
    }

    /** Turns the least integer into the greatest where a float of the same width was too great. */
    private Register mendOverflow(Type from, Register value, Register converted) {
        Scalar element = from.element();
        int bits = bitsOf(from);
        Register limit = constant(from, element.encode(-(double) element.signedMin()));
        Register overflow = comparisons.floats(Relation.FOLE, from, limit, value);
        return out.isa.hasAvx512()
                ? out.blend(
                        element.bits(),
                        bits,
                        overflow,
                        use(constant(from, element.signedMax())),
                        converted)
                : out.xor(bits, converted, overflow);
    }

    private Register convertWhere(Register mask, Opcode convert, int bits, Register value) {
        return out.isa.hasAvx512()
                ? out.masked(
                        new Variant(convert, bits), new Builder.Predication(mask, null), use(value))
                : out.unary(convert, bits, use(out.and(bits, value, mask)));
    }
}
