package dev.lanewise.driver.loops;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An element-wise operation on bytes or shorts, in the IR and in Java.
 *
 * @param java an expression in the operands {@code a} and {@code b}, their unsigned values {@code
 *     ua} and {@code ub}, and their type's {@code BITS}, {@code MIN}, {@code MAX} and {@code UMAX}
 */
record NarrowOperation(
        String name, Scalar operand, Scalar result, Domain domain, Builder ir, String java) {
    /** Emits the operation. */
    interface Builder {
        Value emit(IrBuilder out, Value left, Value right);
    }

    /** The right operands that matter, and Java code that replaces those with no defined result. */
    enum Domain {
        UNARY(""),
        ANY(""),
        ROTATION(""),
        SHIFT("b &= BITS - 1;"),
        DIVISION("if (b == 0) b = 1; if (a == MIN && b == -1) a = 0;");

        final String repair;

        Domain(String repair) {
            this.repair = repair;
        }
    }

    private static final Map<Scalar, Class<?>> JAVA_TYPES =
            Map.of(
                    Scalar.I8,
                    byte.class,
                    Scalar.I16,
                    short.class,
                    Scalar.I32,
                    int.class,
                    Scalar.I64,
                    long.class);

    static List<NarrowOperation> all() {
        List<NarrowOperation> all = new ArrayList<>();
        for (Scalar type : List.of(Scalar.I8, Scalar.I16)) {
            for (UnaryOp op : UnaryOp.values()) {
                if (!op.isFloat() && (op != UnaryOp.BSWAP || type != Scalar.I8)) {
                    Builder ir = (out, a, _) -> out.unary(op, a);
                    all.add(
                            new NarrowOperation(
                                    op.name(), type, type, Domain.UNARY, ir, inJava(op)));
                }
            }
            for (BinaryOp op : BinaryOp.values()) {
                if (!op.isFloat()) {
                    Builder ir = (out, a, b) -> out.binary(op, a, b);
                    all.add(
                            new NarrowOperation(
                                    op.name(), type, type, domainOf(op), ir, inJava(op)));
                }
            }
            for (Relation relation : Relation.values()) {
                if (!relation.isFloat()) {
                    Builder ir =
                            (out, a, b) -> out.select(out.compare(relation, a, b), a, out.not(a));
                    String java = inJava(relation) + " ? a : ~a";
                    all.add(new NarrowOperation(relation.name(), type, type, Domain.ANY, ir, java));
                }
            }
            for (int bits = 2 * type.bits(); bits <= Long.SIZE; bits *= 2) {
                all.add(cast(CastOp.SEXT, type, Scalar.integer(bits), "a"));
                all.add(cast(CastOp.ZEXT, type, Scalar.integer(bits), "ua"));
            }
        }
        all.add(cast(CastOp.TRUNC, Scalar.I16, Scalar.I8, "a"));
        all.add(cast(CastOp.TRUNC_SAT_SIGNED, Scalar.I16, Scalar.I8, "Math.clamp(a, -128, 127)"));
        all.add(cast(CastOp.TRUNC_SAT_UNSIGNED, Scalar.I16, Scalar.I8, "Math.clamp(a, 0, 255)"));
        return all;
    }

    static Class<?> javaType(Scalar type) {
        return JAVA_TYPES.getOrDefault(type, void.class);
    }

    private static NarrowOperation cast(CastOp op, Scalar from, Scalar to, String java) {
        return new NarrowOperation(
                op.name(), from, to, Domain.UNARY, (out, a, _) -> out.cast(op, a, to), java);
    }

    private static Domain domainOf(BinaryOp op) {
        if (op.isShift()) {
            return Domain.SHIFT;
        }
        return op.isDivision()
                ? Domain.DIVISION
                : op == BinaryOp.ROTL ? Domain.ROTATION : Domain.ANY;
    }

    private static String inJava(UnaryOp op) {
        return switch (op) {
            case ABS -> "Math.abs(a)";
            case CTPOP -> "Integer.bitCount(ua)";
            case CTLZ -> "Integer.numberOfLeadingZeros(ua) - (32 - BITS)";
            case CTTZ -> "Integer.numberOfTrailingZeros(ua | 1 << BITS)";
            case BSWAP -> "Short.reverseBytes((short) a)";
            case BITREVERSE -> "Integer.reverse(ua) >>> 32 - BITS";
            case FNEG, FABS, SQRT, FLOOR, CEIL, ROUNDEVEN ->
                    throw new IllegalArgumentException(op.name());
        };
    }

    private static String inJava(BinaryOp op) {
        return switch (op) {
            case ADD -> "a + b";
            case SUB -> "a - b";
            case MUL -> "a * b";
            case SDIV -> "a / b";
            case UDIV -> "ua / ub";
            case SREM -> "a % b";
            case UREM -> "ua % ub";
            case SHL -> "a << b";
            case LSHR -> "ua >> b";
            case ASHR -> "a >> b";
            case AND -> "a & b";
            case OR -> "a | b";
            case XOR -> "a ^ b";
            case SMIN -> "Math.min(a, b)";
            case SMAX -> "Math.max(a, b)";
            case UMIN -> "Math.min(ua, ub)";
            case UMAX -> "Math.max(ua, ub)";
            case ROTL -> "ua << (b & BITS - 1) | ua >> BITS - (b & BITS - 1)";
            case SADD_SAT -> "Math.max(MIN, Math.min(a + b, MAX))";
            case UADD_SAT -> "Math.min(ua + ub, UMAX)";
            case SSUB_SAT -> "Math.max(MIN, Math.min(a - b, MAX))";
            case USUB_SAT -> "Math.max(ua - ub, 0)";
            case SMULH -> "a * b >> BITS";
            case UMULH -> "ua * ub >>> BITS";
            case UAVG -> "ua + ub + 1 >> 1";
            case UABD -> "Math.abs(ua - ub)";
            case FADD, FSUB, FMUL, FDIV, FMINIMUM, FMAXIMUM, FMINNUM, FMAXNUM ->
                    throw new IllegalArgumentException(op.name());
        };
    }

    private static String inJava(Relation relation) {
        return switch (relation) {
            case EQ -> "a == b";
            case NE -> "a != b";
            case SLT -> "a < b";
            case SLE -> "a <= b";
            case SGT -> "a > b";
            case SGE -> "a >= b";
            case ULT -> "ua < ub";
            case ULE -> "ua <= ub";
            case UGT -> "ua > ub";
            case UGE -> "ua >= ub";
            default -> throw new IllegalArgumentException(relation.name());
        };
    }

    /** Also a Java identifier. */
    String title() {
        return name + "_" + operand + (result == operand ? "" : "_" + result);
    }

    /** A method that repairs two arrays of operands, and fills a third with the results. */
    String oracle() {
        String repair =
                domain.repair.isEmpty()
                        ? ""
                        : "%s x[i] = (%2$s) a; y[i] = (%2$s) b;"
                                .formatted(domain.repair, javaType(operand));
        return """
                public static void %s(%s[] x, %2$s[] y, %s[] out) {
                    final int BITS = %d, MIN = -1 << BITS - 1, MAX = ~MIN, UMAX = (1 << BITS) - 1;
                    for (int i = 0; i < out.length; i++) {
                        int a = x[i], b = y[i];
                        %s
                        int ua = a & UMAX, ub = b & UMAX;
                        out[i] = (%3$s) (%s);
                    }
                }
                """
                .formatted(
                        title(), javaType(operand), javaType(result), operand.bits(), repair, java);
    }
}
