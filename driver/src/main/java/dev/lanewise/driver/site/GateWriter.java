package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Translates a kernel's gate to a method, so that a call that would not pay costs a few inlined
 * instructions. Every value is a {@code long} in the form of {@link Scalar#wrap}.
 */
final class GateWriter {
    private static final Type MATH = Type.getType(Math.class);
    private static final Type LONG = Type.getType(Long.class);
    private static final Type J = Type.LONG_TYPE;

    private final Function gate;
    private final List<Value> parameters;
    private final Method method;
    private final GeneratorAdapter code;
    private final int[] locals;

    private GateWriter(Function gate, SiteClass owner) {
        this.gate = gate;
        parameters =
                Stream.concat(
                                gate.entry().body().stream()
                                        .flatMap(v -> v.op().operands().stream()),
                                gate.entry().terminator().operands().stream())
                        .filter(operand -> operand.op() instanceof Op.Parameter<Value>)
                        .distinct()
                        .toList();
        Type[] types = parameters.stream().map(GateWriter::typeOf).toArray(Type[]::new);
        method = new Method("gate", Type.BOOLEAN_TYPE, types);
        code = owner.begin(method);
        locals = new int[gate.valueCount()];
    }

    /** A gate's method, and the numbers of the gate's parameters that it takes. */
    record Written(Method method, List<Integer> parameters) {}

    static Written write(Function gate, SiteClass owner) {
        GateWriter writer = new GateWriter(gate, owner);
        writer.writeBody();
        return new Written(
                writer.method, writer.parameters.stream().map(gate.parameters()::indexOf).toList());
    }

    private static Type typeOf(Value parameter) {
        return parameter.type() == Scalar.I64 ? J : Type.INT_TYPE;
    }

    /** Tests one condition after another, so that a short loop is turned away by the first. */
    private void writeBody() {
        Label fails = new Label();
        BitSet computed = new BitSet();
        for (Value condition :
                Graphs.postorder(gate.entry().terminator().operands(), GateWriter::conjuncts)) {
            if (conjuncts(condition).isEmpty()) {
                require(condition, computed, fails);
            }
        }
        code.push(true);
        code.returnValue();
        code.mark(fails);
        code.push(false);
        code.returnValue();
        code.endMethod();
    }

    private static List<Value> conjuncts(Value value) {
        return value.op() instanceof Op.Binary(var op, var left, var right, _) && op == BinaryOp.AND
                ? List.of(left, right)
                : List.of();
    }

    private void require(Value condition, BitSet computed, Label fails) {
        Label holds = new Label();
        if (condition.op() instanceof Op.Compare(var relation, var left, var right)) {
            computeAll(List.of(left, right), computed);
            order(relation.domain(), left, right);
            code.visitJumpInsn(jumpIf(relation), holds);
        } else {
            computeAll(List.of(condition), computed);
            push(condition);
            code.visitInsn(L2I);
            code.visitJumpInsn(IFNE, holds);
        }
        code.goTo(fails);
        code.mark(holds);
    }

    private void computeAll(List<Value> roots, BitSet computed) {
        for (Value value :
                Graphs.postorder(
                        roots, it -> computed.get(it.id()) ? List.of() : it.op().operands())) {
            if (!value.op().operands().isEmpty() && !computed.get(value.id())) {
                compute(value);
                locals[value.id()] = code.newLocal(J);
                code.storeLocal(locals[value.id()]);
                computed.set(value.id());
            }
        }
    }

    private void compute(Value value) {
        Scalar type = value.type().element();
        switch (value.op()) {
            case Op.Binary(var op, var left, var right, _) -> binary(op, type, left, right);
            case Op.Unary(var op, var operand) -> unary(op, type, operand);
            case Op.Cast(var op, var operand, _) -> cast(op, operand, type);
            case Op.Compare(var relation, var left, var right) -> compare(relation, left, right);
            case Op.Select(var condition, var ifTrue, var ifFalse) -> {
                push(condition);
                code.visitInsn(L2I);
                choose(IFNE, () -> push(ifTrue), () -> push(ifFalse));
            }
            default -> throw cannotHold(value.op());
        }
    }

    private static IllegalArgumentException cannotHold(Object op) {
        return new IllegalArgumentException("a gate cannot hold " + op);
    }

    private void unary(UnaryOp op, Scalar type, Value operand) {
        int padding = Long.SIZE - type.bits();
        switch (op) {
            case ABS -> {
                push(operand);
                code.invokeStatic(MATH, new Method("abs", "(J)J"));
            }
            case CTPOP -> count("bitCount", operand);
            case CTLZ -> {
                count("numberOfLeadingZeros", operand);
                combine(LSUB, padding);
            }
            case CTTZ -> {
                count("numberOfTrailingZeros", operand);
                limit("min", type.bits());
            }
            case BSWAP, BITREVERSE -> {
                push(operand);
                code.invokeStatic(
                        LONG, new Method(op == UnaryOp.BSWAP ? "reverseBytes" : "reverse", "(J)J"));
                shift(LSHR, padding);
            }
            default -> throw cannotHold(op);
        }
        wrap(type);
    }

    private void count(String method, Value operand) {
        pushUnsigned(operand);
        code.invokeStatic(LONG, new Method(method, "(J)I"));
        code.visitInsn(I2L);
    }

    private void binary(BinaryOp op, Scalar type, Value left, Value right) {
        switch (op) {
            case ADD -> apply(LADD, left, right);
            case SUB -> apply(LSUB, left, right);
            case MUL -> apply(LMUL, left, right);
            case SDIV -> apply(LDIV, left, right);
            case SREM -> apply(LREM, left, right);
            case AND -> apply(LAND, left, right);
            case OR -> apply(LOR, left, right);
            case XOR -> apply(LXOR, left, right);
            case SHL, ASHR, LSHR -> {
                push(left);
                if (op == BinaryOp.LSHR) {
                    zeroExtend(type);
                }
                push(right);
                code.visitInsn(L2I);
                code.visitInsn(op == BinaryOp.SHL ? LSHL : op == BinaryOp.ASHR ? LSHR : LUSHR);
            }
            case SMIN, SMAX -> {
                push(left);
                push(right);
                call(MATH, op == BinaryOp.SMIN ? "min" : "max");
            }
            case UMIN, UMAX -> {
                order(Relation.Domain.UNSIGNED, left, right);
                choose(op == BinaryOp.UMIN ? IFLT : IFGT, () -> push(left), () -> push(right));
            }
            case UDIV, UREM -> {
                pushUnsigned(left);
                pushUnsigned(right);
                call(LONG, op == BinaryOp.UDIV ? "divideUnsigned" : "remainderUnsigned");
            }
            case ROTL -> rotate(type, left, right);
            case SADD_SAT, SSUB_SAT -> saturate(op == BinaryOp.SADD_SAT, type, left, right);
            case UADD_SAT -> {
                push(left);
                combine(LXOR, -1);
                push(right);
                compareUnsigned();
                choose(IFLT, () -> code.push(-1L), () -> apply(LADD, left, right));
            }
            case USUB_SAT -> {
                order(Relation.Domain.UNSIGNED, left, right);
                choose(IFLT, () -> code.push(0L), () -> apply(LSUB, left, right));
            }
            case UABD -> {
                order(Relation.Domain.UNSIGNED, left, right);
                choose(IFLT, () -> apply(LSUB, right, left), () -> apply(LSUB, left, right));
            }
            case SMULH -> {
                push(left);
                shift(LSHL, Long.SIZE - type.bits());
                push(right);
                call(MATH, "multiplyHigh");
            }
            case UMULH -> {
                push(left);
                shift(LSHL, Long.SIZE - type.bits());
                pushUnsigned(right);
                call(MATH, "unsignedMultiplyHigh");
            }
            case UAVG -> {
                apply(LOR, left, right);
                apply(LXOR, left, right);
                zeroExtend(type);
                shift(LUSHR, 1);
                code.visitInsn(LSUB);
            }
            default -> throw cannotHold(op);
        }
        if (!op.isBitwise()) {
            wrap(type);
        }
    }

    /** {@code x << (n & mask) | x >>> (-n & mask)} */
    private void rotate(Scalar type, Value bits, Value count) {
        for (int direction : new int[] {LSHL, LUSHR}) {
            pushUnsigned(bits);
            push(count);
            combine(LMUL, direction == LSHL ? 1 : -1);
            combine(LAND, type.bits() - 1);
            code.visitInsn(L2I);
            code.visitInsn(direction);
        }
        code.visitInsn(LOR);
    }

    /** Clamps the left operand to the range in which the result fits. */
    private void saturate(boolean adds, Scalar type, Value left, Value right) {
        push(left);
        for (boolean upper : new boolean[] {true, false}) {
            code.push(upper ? type.signedMax() : type.signedMin());
            push(right);
            limit(upper == adds ? "max" : "min", 0);
            code.visitInsn(adds ? LSUB : LADD);
            call(MATH, upper ? "min" : "max");
        }
        push(right);
        code.visitInsn(adds ? LADD : LSUB);
    }

    private void cast(CastOp op, Value operand, Scalar to) {
        switch (op) {
            case SEXT -> push(operand);
            case ZEXT -> pushUnsigned(operand);
            case TRUNC -> {
                push(operand);
                wrap(to);
            }
            case TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED -> {
                boolean signed = op == CastOp.TRUNC_SAT_SIGNED;
                push(operand);
                limit("max", signed ? to.signedMin() : 0);
                limit("min", signed ? to.signedMax() : to.unsigned(-1));
                wrap(to);
            }
            default -> throw cannotHold(op);
        }
    }

    private void compare(Relation relation, Value left, Value right) {
        order(relation.domain(), left, right);
        choose(jumpIf(relation), () -> code.push(-1L), () -> code.push(0L));
    }

    /** The jump that follows {@link #order} and is taken if a relation holds. */
    private static int jumpIf(Relation relation) {
        boolean orEqual = relation.holdsIfEqual();
        if (relation.holdsIfLess() == relation.holdsIfGreater()) {
            return orEqual ? IFEQ : IFNE;
        } else if (relation.holdsIfLess()) {
            return orEqual ? IFLE : IFLT;
        }
        return orEqual ? IFGE : IFGT;
    }

    /** Pushes an {@code int} with the sign of {@code left - right}. Extension keeps both orders. */
    private void order(Relation.Domain domain, Value left, Value right) {
        push(left);
        push(right);
        if (domain == Relation.Domain.UNSIGNED) {
            compareUnsigned();
        } else {
            code.visitInsn(LCMP);
        }
    }

    private void choose(int jump, Runnable ifTaken, Runnable otherwise) {
        Label taken = new Label();
        Label end = new Label();
        code.visitJumpInsn(jump, taken);
        otherwise.run();
        code.goTo(end);
        code.mark(taken);
        ifTaken.run();
        code.mark(end);
    }

    private void apply(int opcode, Value left, Value right) {
        push(left);
        push(right);
        code.visitInsn(opcode);
    }

    private void wrap(Scalar type) {
        if (type == Scalar.I32) {
            code.visitInsn(L2I);
            code.visitInsn(I2L);
        } else if (type != Scalar.I64) {
            shift(LSHL, Long.SIZE - type.bits());
            shift(LSHR, Long.SIZE - type.bits());
        }
    }

    private void zeroExtend(Scalar type) {
        combine(LAND, type.unsigned(-1));
    }

    private void combine(int opcode, long constant) {
        code.push(constant);
        code.visitInsn(opcode);
    }

    private void shift(int opcode, int count) {
        code.push(count);
        code.visitInsn(opcode);
    }

    private void limit(String minOrMax, long bound) {
        code.push(bound);
        call(MATH, minOrMax);
    }

    private void call(Type owner, String name) {
        code.invokeStatic(owner, new Method(name, "(JJ)J"));
    }

    private void compareUnsigned() {
        code.invokeStatic(LONG, new Method("compareUnsigned", "(JJ)I"));
    }

    private void pushUnsigned(Value value) {
        push(value);
        zeroExtend(value.type().element());
    }

    private void push(Value value) {
        switch (value.op()) {
            case Op.Constant(_, long bits) -> code.push(bits);
            case Op.Parameter<Value> _ -> {
                code.loadArg(parameters.indexOf(value));
                code.cast(typeOf(value), J);
            }
            default -> code.loadLocal(locals[value.id()]);
        }
    }
}
