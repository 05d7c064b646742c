package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.TypeRules;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Every element-wise operation, on variables, constants and splats. */
final class ArithmeticCases {
    private static final long[] DIVISORS = {1, -1, 2, 3, 7, -7, 8, -8, 10, 100, 641, 1_000_003};

    private final Widths widths;
    private final List<Case> cases = new ArrayList<>();

    ArithmeticCases(Widths widths) {
        this.widths = widths;
    }

    List<Case> all() {
        for (Type type : widths.types(Widths.NUMBERS)) {
            boolean real = type.element().isFloat();
            for (UnaryOp op : UnaryOp.values()) {
                if (op.isFloat() == real && (op != UnaryOp.BSWAP || type.laneBits() > Byte.SIZE)) {
                    add(op + " " + type, b -> b.computed(b.unary(op, b.input(type))));
                }
            }
            for (BinaryOp op : BinaryOp.values()) {
                if (op.isFloat() == real) {
                    add(op + " " + type, b -> binary(b, op, type));
                    add(op + " constants " + type, b -> binaryWithConstants(b, op, type));
                }
            }
            for (Relation relation : Relation.values()) {
                if (relation.isFloat() == real) {
                    add(relation + " " + type, b -> compare(b, relation, type));
                }
            }
            add("logic on conditions " + type, b -> logic(b, type));
            if (real) {
                add(
                        "fma " + type,
                        b ->
                                b.computed(
                                        b.emit(
                                                new Op.Fma<>(
                                                        b.input(type),
                                                        b.input(type),
                                                        b.input(type)))));
            }
        }
        for (Scalar from : Widths.NUMBERS) {
            for (Scalar to : Widths.NUMBERS) {
                widths.withScalar(from, widths.mixed(from, to)).forEach(type -> casts(type, to));
            }
        }
        if (!widths.scalable()) {
            Widths.INTEGERS.forEach(type -> add("truth values " + type, b -> truthValues(b, type)));
        }
        return cases;
    }

    private static void binary(Body b, BinaryOp op, Type type) {
        Value left = operand(b, op, type);
        b.computed(b.binary(op, left, rightOperand(b, op, type)));
        if (type instanceof Wide wide) {
            Value uniform = b.splat(rightOperand(b, op, type.element()), wide.lanes());
            b.computed(b.binary(op, left, uniform));
        }
        if (op.isDivision() && type.laneBits() == Integer.SIZE) {
            Value narrow = b.resize(b.input(type.withElement(Scalar.I16)), Scalar.I32, true);
            b.computed(b.binary(op, narrow, rightOperand(b, op, type)));
        }
        if (!op.isShift() && !op.isDivision()) {
            b.computed(b.binary(op, left, left));
        }
    }

    private static void binaryWithConstants(Body b, BinaryOp op, Type type) {
        Scalar element = type.element();
        int bits = element.bits();
        Value left =
                op.isDivision()
                        ? b.inputWhere(type, x -> x != element.signedMin())
                        : operand(b, op, type);
        long[] constants;
        if (op.isFloat()) {
            constants = new long[] {element.encode(1), element.encode(-0.3), element.encode(0)};
        } else if (op.isShift()) {
            constants = new long[] {1, 3, bits / 2, bits - 1};
        } else {
            constants =
                    op.isDivision() ? DIVISORS : new long[] {1, -1, 8, 13, 255, 0x1234_5678_9ABCL};
        }
        for (long constant : constants) {
            b.computed(b.binary(op, left, constant));
        }
        if (!op.isShift() && !op.isFloat()) {
            Value any = b.input(type);
            for (long constant : List.of(element.signedMin(), element.signedMax(), 6L, -3L)) {
                b.computed(b.binary(op, any, constant));
            }
        }
        b.computed(b.binary(op, b.constant(type, constants[1] + 8), rightOperand(b, op, type)));
    }

    /** The minimum of C may give either zero. */
    private static Value operand(Body b, BinaryOp op, Type type) {
        boolean oneZero = op == BinaryOp.FMINNUM || op == BinaryOp.FMAXNUM;
        return b.inputWhere(type, x -> !oneZero || x != type.element().signedMin());
    }

    private static Value rightOperand(Body b, BinaryOp op, Type type) {
        if (op.isShift()) {
            return b.input(type, () -> b.random.nextInt(type.laneBits()));
        }
        return op.isDivision() ? b.inputWhere(type, x -> x != 0 && x != -1) : operand(b, op, type);
    }

    private static void compare(Body b, Relation relation, Type type) {
        Value left = b.input(type);
        Value right = b.select(b.condition(type, 4), left, b.input(type));
        b.output(b.compare(relation, left, right));
        b.output(b.compare(relation, left, 0));
        b.output(b.select(b.compare(relation, left, b.input(type)), b.input(type), b.input(type)));
        b.output(b.select(b.compare(relation, right, left), right, left));
        Value constant = b.constant(type, relation.isFloat() ? type.element().encode(1.5) : 127);
        b.output(b.select(b.compare(relation, constant, left), left, b.constant(type, 0)));
    }

    private static void logic(Body b, Type type) {
        Value p = b.condition(type, 2);
        Value q = b.condition(type, 2);
        for (Value mask :
                List.of(b.and(p, q), b.or(p, q), b.xor(p, q), b.not(p), b.and(b.not(q), p))) {
            b.output(mask);
        }
        b.output(b.select(b.condition(type, 2), p, q));
        b.output(b.select(b.not(b.condition(type, 2)), b.input(type), b.input(type)));
        b.output(b.select(b.condition(Scalar.I32, 2), b.input(type), b.input(type)));
    }

    private static void truthValues(Body b, Scalar type) {
        Value p = b.cast(CastOp.TRUNC, b.input(type), Scalar.I1);
        Value q = b.load(Scalar.I1, b.slot(Scalar.I8, 1, () -> b.random.nextInt(2)));
        b.output(b.cast(CastOp.SEXT, p, type));
        b.output(b.cast(CastOp.ZEXT, q, type));
        b.output(b.compare(Relation.SLT, p, q));
        b.output(b.compare(Relation.ULT, p, q));
        b.store(b.slot(Scalar.I8), b.xor(p, q));
    }

    private void casts(Type from, Scalar to) {
        for (CastOp op : CastOp.values()) {
            Value probe = new Function("probe", Scalar.VOID).addParameter(from);
            if (TypeRules.problem(new Op.Cast<>(op, probe, from.withElement(to))).isEmpty()) {
                add(op + " " + from + " to " + to, b -> cast(b, op, from, to));
            }
        }
        if (from instanceof Vector && from.element().isInteger() && to.isInteger()) {
            add(
                    "RESIZE_MASK " + from + " to " + to,
                    b -> b.output(b.maskFor(from.withElement(to), b.condition(from, 2))));
        }
    }

    /** Once between a load and a store, which may fold, and once between registers. */
    private static void cast(Body b, CastOp op, Type from, Scalar to) {
        double limit = -(double) Scalar.integer(to.bits()).signedMin();
        LongPredicate inRange =
                bits -> {
                    double x = from.element().decode(bits);
                    return switch (op) {
                        case FPTOSI -> x >= -limit && x < limit;
                        case FPTOUI -> x >= 0 && x < 2 * limit;
                        default -> true;
                    };
                };
        b.computed(b.cast(op, b.inputWhere(from, inRange), to));
        Value operand = b.inputWhere(from, inRange);
        Value result = b.cast(op, operand, to);
        b.output(operand);
        b.computed(result);
        b.computed(b.binary(to.isFloat() ? BinaryOp.FADD : BinaryOp.ADD, result, result));
    }

    private void add(String name, Consumer<Body> recipe) {
        cases.add(new Case(name, recipe));
    }
}
