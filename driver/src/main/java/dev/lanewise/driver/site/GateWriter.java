package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Translates a kernel's gate to a method, so that a call that would not pay costs a few inlined
 * instructions. Every value is a {@code long} in the form of {@link Scalar#wrap}. An operation that
 * bytecode lacks is left to {@link Arithmetic}.
 */
final class GateWriter {
    private static final Type MATH = Type.getType(Math.class);
    private static final Type ARITHMETIC = Type.getType(Arithmetic.class);
    private static final Type SCALAR = Type.getType(Scalar.class);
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

    private void writeBody() {
        for (Value value : gate.entry().body()) {
            compute(value);
            locals[value.id()] = code.newLocal(J);
            code.storeLocal(locals[value.id()]);
        }
        push(gate.entry().terminator().operands().getFirst());
        code.visitInsn(L2I);
        code.returnValue();
        code.endMethod();
    }

    private void compute(Value value) {
        Scalar type = value.type().element();
        switch (value.op()) {
            case Op.Binary(var op, var left, var right, _) -> binary(op, type, left, right);
            case Op.Unary(var op, var operand) -> {
                pushConstants(op, type);
                push(operand);
                callArithmetic("unary", Type.getType(UnaryOp.class), SCALAR, J);
            }
            case Op.Cast(var op, var operand, _) -> cast(op, operand, type);
            case Op.Compare(var relation, var left, var right) -> compare(relation, left, right);
            case Op.Select(var condition, var ifTrue, var ifFalse) -> {
                push(condition);
                code.visitInsn(L2I);
                choose(IFNE, () -> push(ifTrue), () -> push(ifFalse));
            }
            default -> throw new IllegalArgumentException("a gate cannot hold " + value.op());
        }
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
                code.invokeStatic(MATH, new Method(op == BinaryOp.SMIN ? "min" : "max", "(JJ)J"));
            }
            case UMIN, UMAX -> {
                order(Relation.Domain.UNSIGNED, left, right);
                choose(op == BinaryOp.UMIN ? IFLT : IFGT, () -> push(left), () -> push(right));
            }
            default -> {
                pushConstants(op, type);
                push(left);
                push(right);
                callArithmetic("binary", Type.getType(BinaryOp.class), SCALAR, J, J);
            }
        }
        if (!op.isBitwise()) {
            wrap(type);
        }
    }

    private void cast(CastOp op, Value operand, Scalar to) {
        Scalar from = operand.type().element();
        switch (op) {
            case SEXT -> push(operand);
            case ZEXT -> {
                push(operand);
                zeroExtend(from);
            }
            case TRUNC -> {
                push(operand);
                wrap(to);
            }
            default -> {
                pushConstants(op, from, to);
                push(operand);
                callArithmetic("cast", Type.getType(CastOp.class), SCALAR, SCALAR, J);
            }
        }
    }

    private void compare(Relation relation, Value left, Value right) {
        order(relation.domain(), left, right);
        boolean orEqual = relation.holdsIfEqual();
        int jump;
        if (relation.holdsIfLess() == relation.holdsIfGreater()) {
            jump = orEqual ? IFEQ : IFNE;
        } else if (relation.holdsIfLess()) {
            jump = orEqual ? IFLE : IFLT;
        } else {
            jump = orEqual ? IFGE : IFGT;
        }
        choose(jump, () -> code.push(-1L), () -> code.push(0L));
    }

    /** Pushes an {@code int} with the sign of {@code left - right}. Extension keeps both orders. */
    private void order(Relation.Domain domain, Value left, Value right) {
        push(left);
        push(right);
        if (domain == Relation.Domain.UNSIGNED) {
            code.invokeStatic(Type.getType(Long.class), new Method("compareUnsigned", "(JJ)I"));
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
            code.push(Long.SIZE - type.bits());
            code.visitInsn(LSHL);
            code.push(Long.SIZE - type.bits());
            code.visitInsn(LSHR);
        }
    }

    private void zeroExtend(Scalar type) {
        code.push(type.unsigned(-1));
        code.visitInsn(LAND);
    }

    private void pushConstants(Enum<?>... constants) {
        for (Enum<?> constant : constants) {
            Type type = Type.getType(constant.getDeclaringClass());
            code.getStatic(type, constant.name(), type);
        }
    }

    private void callArithmetic(String name, Type... parameterTypes) {
        code.invokeStatic(ARITHMETIC, new Method(name, J, parameterTypes));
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
