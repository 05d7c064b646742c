package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An element-wise operation in vector registers that is one instruction, and so can take a memory
 * operand and an AVX-512 mask.
 *
 * @param first the source that the legacy encoding overwrites, if it overwrites one
 * @param last the source that may be memory, if there is one
 */
record SingleInstruction(
        Opcode opcode,
        @Nullable Value first,
        @Nullable Value last,
        @Nullable Immediate immediate,
        boolean commutes) {
    /** Bit 3 of a rounding mode keeps the instruction from signalling an inexact result. */
    private static final Map<UnaryOp, Immediate> ROUNDING =
            Map.of(UnaryOp.ROUNDEVEN, imm(8), UnaryOp.FLOOR, imm(9), UnaryOp.CEIL, imm(10));

    static @Nullable SingleInstruction match(Op<Value> op, InstructionSet isa) {
        SingleInstruction found =
                switch (op) {
                    case Binary<Value> binary -> binary(binary);
                    case Unary<Value> unary -> unary(unary);
                    case Select<Value> select -> extreme(select);
                    default -> null;
                };
        return found != null && isa.has(found.opcode, bitsOf(op.type())) ? found : null;
    }

    static SingleInstruction of(Opcode opcode, Value first, Value last, boolean commutes) {
        return new SingleInstruction(opcode, first, last, null, commutes);
    }

    private static @Nullable SingleInstruction unary(Unary<Value> op) {
        Opcode opcode = LaneOpcodes.of(op.op(), op.type());
        // A scalar instruction keeps the upper lanes of its first source: let that be the operand.
        Value first = op.type() instanceof Wide ? null : op.operand();
        return opcode == null
                ? null
                : new SingleInstruction(opcode, first, op.operand(), ROUNDING.get(op.op()), false);
    }

    private static @Nullable SingleInstruction binary(Binary<Value> op) {
        Value left = op.left();
        Value right = op.right();
        int lane = op.type().laneBits();
        Opcode shift = LaneOpcodes.uniformShift(op.op(), lane);
        if (shift != null && right.isConstant()) {
            Immediate count = imm(right.constant().orElseThrow() & (lane - 1));
            return new SingleInstruction(shift, left, null, count, false);
        }
        if (op.op() == BinaryOp.ROTL && lane == Short.SIZE && right.isConstant()) {
            Immediate count = imm(right.constant().orElseThrow() & (lane - 1));
            return new SingleInstruction(VPSHLDW, left, left, count, false);
        }
        if (op.op() == BinaryOp.FMINIMUM || op.op() == BinaryOp.FMAXIMUM) {
            return extreme(op);
        }
        Opcode opcode = op.op() == BinaryOp.MUL ? narrowProduct(left, right) : null;
        opcode = opcode != null ? opcode : LaneOpcodes.of(op.op(), op.type());
        return opcode == null ? null : of(opcode, left, right, op.op().isCommutative());
    }

    /** A cheaper multiplication that is exact because the factors are narrow. */
    private static @Nullable Opcode narrowProduct(Value a, Value b) {
        int half = a.type().laneBits() / 2;
        if (half == Integer.SIZE && Ranges.fitsUnsigned(a, half) && Ranges.fitsUnsigned(b, half)) {
            return PMULUDQ;
        }
        if (half < Short.SIZE || !Ranges.fitsSigned(a, half) || !Ranges.fitsSigned(b, half)) {
            return null;
        }
        if (half == Integer.SIZE) {
            return PMULDQ;
        }
        // The product of the high words must vanish.
        return Ranges.fitsUnsigned(a, half) || Ranges.fitsUnsigned(b, half) ? PMADDWD : null;
    }

    /** Against a constant that wins no tie, a minimum or maximum only has to pass a NaN on. */
    private static @Nullable SingleInstruction extreme(Binary<Value> op) {
        boolean max = op.op() == BinaryOp.FMAXIMUM;
        Opcode opcode = LaneOpcodes.floatExtreme(op.type(), max);
        if (op.flags().has(Flags.Flag.NNAN) && op.flags().has(Flags.Flag.NSZ)) {
            return of(opcode, op.left(), op.right(), true);
        }
        Value bound = op.left().isConstant() ? op.left() : op.right();
        Value other = op.left().isConstant() ? op.right() : op.left();
        boolean losesTies = bound.is(op.type().element().encode(max ? -0.0 : 0.0));
        return losesTies || isNonZeroNumber(bound) ? of(opcode, bound, other, false) : null;
    }

    /** {@code a < b ? a : b} is exactly {@code minps a, b}, for NaNs and zeros too. */
    private static @Nullable SingleInstruction extreme(Select<Value> op) {
        if (!(op.condition().op() instanceof Compare(var relation, var left, var right))
                || !relation.isFloat()) {
            return null;
        }
        boolean flip = relation.holdsIfUnordered();
        Value chosen = flip ? op.ifFalse() : op.ifTrue();
        Value other = flip ? op.ifTrue() : op.ifFalse();
        Relation test = flip ? relation.negated() : relation;
        if (chosen.equals(right) && other.equals(left)) {
            test = test.swapped();
        } else if (!chosen.equals(left) || !other.equals(right)) {
            return null;
        }
        // Equal operands differ in their bits only if they are zeros.
        boolean tiesMatter =
                test.holdsIfEqual() && !isNonZeroNumber(left) && !isNonZeroNumber(right);
        if (tiesMatter || test.holdsIfLess() == test.holdsIfGreater()) {
            return null;
        }
        return of(LaneOpcodes.floatExtreme(op.type(), test.holdsIfGreater()), chosen, other, false);
    }

    private static boolean isNonZeroNumber(Value value) {
        return Math.abs(value.type().element().decode(value.constant().orElse(0))) > 0;
    }

    /** Whether a mask of the type's lanes can govern the instruction. */
    boolean isMaskable(Type type) {
        return opcode.timing() != TimingClass.VECTOR_LOGIC || type.laneBits() >= Integer.SIZE;
    }

    Register emit(Builder out, Type type, Builder.@Nullable Predication under) {
        if (commutes && first != null && last != null && reads(out, first) && !reads(out, last)) {
            return of(opcode, /* first= */ last, /* last= */ first, true).emit(out, type, under);
        }
        Variant variant = new Variant(opcode, bitsOf(type));
        List<Operand> inputs = new ArrayList<>();
        if (last != null) {
            Value element = broadcastLoad(out, last);
            variant = variant.withBroadcast(element != null);
            inputs.add(
                    element != null
                            ? out.foldLoad(element)
                            : last.equals(first) ? out.operand(last) : out.source(last));
        }
        if (immediate != null) {
            inputs.add(immediate);
        }
        if (first != null && under == null) {
            boolean swaps = commutes && inputs.getFirst() instanceof Use;
            Tied.Kind kind = swaps ? Tied.Kind.COMMUTES : Tied.Kind.PLAIN;
            return out.binary(variant, kind, out.register(first), inputs.toArray(Operand[]::new));
        }
        if (first != null) {
            inputs.addFirst(out.operand(first));
        }
        Operand[] all = inputs.toArray(Operand[]::new);
        return under == null ? out.define(variant, all) : out.masked(variant, under, all);
    }

    private boolean reads(Builder out, Value value) {
        return out.isInMemory(value) || broadcastLoad(out, value) != null;
    }

    /** The load that a value spreads over its lanes, if the instruction can do both itself. */
    private @Nullable Value broadcastLoad(Builder out, Value value) {
        return out.isa.hasAvx512()
                        && value.type().laneBits() >= Integer.SIZE
                        && opcode != PMADDWD
                        && out.folded(value) instanceof Splat(var scalar, _)
                        && out.isPlainLoad(scalar)
                ? scalar
                : null;
    }
}
