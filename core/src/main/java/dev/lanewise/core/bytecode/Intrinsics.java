package dev.lanewise.core.bytecode;

import static dev.lanewise.core.ir.BinaryOp.*;
import static dev.lanewise.core.ir.BinaryOp.FMUL;
import static dev.lanewise.core.ir.Type.Scalar.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** The static methods of the JDK whose specified result takes a few operations. */
final class Intrinsics {
    private static final Map<String, Operation> TABLE = new Intrinsics().table();

    private final Map<String, Operation> rows = new HashMap<>();

    private Intrinsics() {}

    static Set<String> keys() {
        return TABLE.keySet();
    }

    static String keyOf(MethodInsnNode call) {
        return call.owner + "." + call.name + call.desc;
    }

    static @Nullable Operation of(MethodInsnNode call) {
        return call.getOpcode() == Opcodes.INVOKESTATIC ? TABLE.get(keyOf(call)) : null;
    }

    private Map<String, Operation> table() {
        addIntegerMath();
        addCheckedMath();
        addFloatMath();
        addBitMethods();
        addConversions();
        return Map.copyOf(rows);
    }

    /** Adds a method of {@code Math} and {@code StrictMath} for each of the type letters. */
    private void math(String types, String name, String descriptor, Operation row) {
        for (String type : types.split("", 0)) {
            add("lang/Math", name, descriptor, type, row);
            add("lang/StrictMath", name, descriptor, type, row);
        }
    }

    /** Adds a method of the box of each of the type letters. */
    private void box(String types, String name, String descriptor, Operation row) {
        for (String type : types.split("", 0)) {
            add("lang/" + boxOf(type), name, descriptor, type, row);
        }
    }

    private void objects(String name, String descriptor, Operation row) {
        add("util/Objects", name, descriptor, "I", row);
        add("util/Objects", name, descriptor, "J", row);
    }

    /** The type takes the place of {@code T} in the descriptor. */
    private void add(String owner, String name, String descriptor, String type, Operation row) {
        rows.put("java/" + owner + "." + name + descriptor.replace("T", type), row);
    }

    private static String boxOf(String type) {
        return switch (type) {
            case "B" -> "Byte";
            case "S" -> "Short";
            case "C" -> "Character";
            case "I" -> "Integer";
            case "J" -> "Long";
            case "F" -> "Float";
            default -> "Double";
        };
    }

    private void addIntegerMath() {
        math("IJ", "min", "(TT)T", Operation.of(SMIN));
        math("IJ", "max", "(TT)T", Operation.of(SMAX));
        math("IJ", "abs", "(T)T", Operation.of(UnaryOp.ABS));
        math("IJ", "floorDiv", "(TT)T", Operation.of(Intrinsics::floorDiv));
        math("IJ", "floorMod", "(TT)T", Operation.of(Intrinsics::floorMod));
        math("IJ", "ceilDiv", "(TT)T", Operation.of(Intrinsics::ceilDiv));
        math("IJ", "ceilMod", "(TT)T", Operation.of(Intrinsics::ceilMod));
        math("J", "floorDiv", "(JI)J", onLongs(Intrinsics::floorDiv, I64));
        math("J", "floorMod", "(JI)I", onLongs(Intrinsics::floorMod, I32));
        math("J", "ceilDiv", "(JI)J", onLongs(Intrinsics::ceilDiv, I64));
        math("J", "ceilMod", "(JI)I", onLongs(Intrinsics::ceilMod, I32));
        math("I", "multiplyFull", "(II)J", onLongs(Iteration::mul, I64));
        math("J", "multiplyHigh", "(JJ)J", Operation.of(SMULH));
        math("J", "unsignedMultiplyHigh", "(JJ)J", Operation.of(UMULH));
        math("IJ", "clamp", "(JTT)T", new Operation(3, Intrinsics::clamp));
        box("IJ", "min", "(TT)T", Operation.of(SMIN));
        box("IJ", "max", "(TT)T", Operation.of(SMAX));
        box("IJ", "sum", "(TT)T", Operation.of(ADD));
        box("IJ", "signum", "(T)I", Operation.of(Intrinsics::integerSign));
        box("BSC", "compare", "(TT)I", Operation.of(SUB));
        box("B", "compareUnsigned", "(TT)I", differenceOfLowBits(I8));
        box("S", "compareUnsigned", "(TT)I", differenceOfLowBits(I16));
        box(
                "C",
                "isSurrogate",
                "(C)Z",
                isBetween(Character.MIN_SURROGATE, Character.MAX_SURROGATE));
        box(
                "C",
                "isHighSurrogate",
                "(C)Z",
                isBetween(Character.MIN_HIGH_SURROGATE, Character.MAX_HIGH_SURROGATE));
        box(
                "C",
                "isLowSurrogate",
                "(C)Z",
                isBetween(Character.MIN_LOW_SURROGATE, Character.MAX_LOW_SURROGATE));
        box(
                "IJ",
                "divideUnsigned",
                "(TT)T",
                Operation.of((ir, x, y) -> Operators.divide(ir, UDIV, x, y)));
        box(
                "IJ",
                "remainderUnsigned",
                "(TT)T",
                Operation.of((ir, x, y) -> Operators.divide(ir, UREM, x, y)));
    }

    private void addCheckedMath() {
        math("IJ", "addExact", "(TT)T", Operation.of(Checked::add));
        math("IJ", "subtractExact", "(TT)T", Operation.of(Checked::subtract));
        math("IJ", "multiplyExact", "(TT)T", Operation.of(Checked::multiply));
        math("J", "multiplyExact", "(JI)J", onLongs(Checked::multiply, I64));
        math("IJ", "incrementExact", "(T)T", Operation.of((ir, x) -> Checked.step(ir, x, 1)));
        math("IJ", "decrementExact", "(T)T", Operation.of((ir, x) -> Checked.step(ir, x, -1)));
        math("IJ", "negateExact", "(T)T", Operation.of(Checked::negatable).then(Iteration::negate));
        math(
                "IJ",
                "absExact",
                "(T)T",
                Operation.of(Checked::negatable).then((ir, x) -> ir.unary(UnaryOp.ABS, x)));
        math(
                "IJ",
                "divideExact",
                "(TT)T",
                Checked.quotient((ir, x, y) -> Operators.divide(ir, SDIV, x, y)));
        math("IJ", "floorDivExact", "(TT)T", Checked.quotient(Intrinsics::floorDiv));
        math("IJ", "ceilDivExact", "(TT)T", Checked.quotient(Intrinsics::ceilDiv));
        math("J", "toIntExact", "(J)I", Operation.of(Checked::toInt));
        objects("checkIndex", "(TT)T", Operation.of(Checked::index));
        objects("checkFromToIndex", "(TTT)T", new Operation(3, Checked::fromTo));
        objects("checkFromIndexSize", "(TTT)T", new Operation(3, Checked::fromSize));
    }

    private void addFloatMath() {
        math("FD", "clamp", "(TTT)T", new Operation(3, Intrinsics::floatClamp));
        math("D", "toRadians", "(D)D", times(Math.toRadians(1)));
        math("D", "toDegrees", "(D)D", times(Math.toDegrees(1)));
        add("lang/Math", "copySign", "(TT)T", "F", Operation.of(Intrinsics::copySign));
        add("lang/Math", "copySign", "(TT)T", "D", Operation.of(Intrinsics::copySign));
        box(
                "FD",
                "compare",
                "(TT)I",
                Operation.of((ir, x, y) -> ThreeWay.SIGNED.result(ir, rank(ir, x), rank(ir, y))));
        math("FD", "min", "(TT)T", Operation.of(FMINIMUM));
        math("FD", "max", "(TT)T", Operation.of(FMAXIMUM));
        math("FD", "abs", "(T)T", Operation.of(UnaryOp.FABS));
        math("FD", "signum", "(T)T", Operation.of(Intrinsics::floatSign));
        math("FD", "fma", "(TTT)T", new Operation(3, Intrinsics::fma));
        math("D", "sqrt", "(D)D", Operation.of(UnaryOp.SQRT));
        math("D", "floor", "(D)D", Operation.of(UnaryOp.FLOOR));
        math("D", "ceil", "(D)D", Operation.of(UnaryOp.CEIL));
        math("D", "rint", "(D)D", Operation.of(UnaryOp.ROUNDEVEN));
        math("F", "round", "(F)I", Operation.of(Intrinsics::round));
        math("D", "round", "(D)J", Operation.of(Intrinsics::round));
        box("FD", "min", "(TT)T", Operation.of(FMINIMUM));
        box("FD", "max", "(TT)T", Operation.of(FMAXIMUM));
        box("FD", "sum", "(TT)T", Operation.of(FADD));
        box("FD", "isNaN", "(T)Z", Operation.of(Intrinsics::isNaN).then(Intrinsics::toInt));
        box("FD", "isInfinite", "(T)Z", magnitudeToInfinity(Relation.FOEQ));
        box("FD", "isFinite", "(T)Z", magnitudeToInfinity(Relation.FOLT));
    }

    private void addBitMethods() {
        box("IJ", "bitCount", "(T)I", count(UnaryOp.CTPOP));
        box("IJ", "numberOfLeadingZeros", "(T)I", count(UnaryOp.CTLZ));
        box("IJ", "numberOfTrailingZeros", "(T)I", count(UnaryOp.CTTZ));
        box("IJ", "reverse", "(T)T", Operation.of(UnaryOp.BITREVERSE));
        box("IJ", "reverseBytes", "(T)T", Operation.of(UnaryOp.BSWAP));
        box("S", "reverseBytes", "(T)T", swapTwoBytes(CastOp.SEXT));
        box("C", "reverseBytes", "(T)T", swapTwoBytes(CastOp.ZEXT));
        box("IJ", "rotateLeft", "(TI)T", Operation.of(Intrinsics::rotateLeft));
        box(
                "IJ",
                "rotateRight",
                "(TI)T",
                Operation.of((ir, x, by) -> rotateLeft(ir, x, ir.negate(by))));
        box("IJ", "highestOneBit", "(T)T", Operation.of(Intrinsics::highestOneBit));
        box("IJ", "lowestOneBit", "(T)T", Operation.of((ir, x) -> ir.and(x, ir.negate(x))));
    }

    private void addConversions() {
        box("B", "toUnsignedInt", "(B)I", Operators.extendLowBits(I8, CastOp.ZEXT, I32));
        box("B", "toUnsignedLong", "(B)J", Operators.extendLowBits(I8, CastOp.ZEXT, I64));
        box("S", "toUnsignedInt", "(S)I", Operators.extendLowBits(I16, CastOp.ZEXT, I32));
        box("S", "toUnsignedLong", "(S)J", Operators.extendLowBits(I16, CastOp.ZEXT, I64));
        box("I", "toUnsignedLong", "(I)J", Operation.of(CastOp.ZEXT, I64));
        box("F", "floatToRawIntBits", "(F)I", Operation.of(CastOp.BITCAST, I32));
        box("F", "floatToIntBits", "(F)I", Operation.of(Intrinsics::canonicalBits));
        box("F", "intBitsToFloat", "(I)F", Operation.of(CastOp.BITCAST, F32));
        box("F", "float16ToFloat", "(S)F", Operation.of(Halves::toFloat));
        box("F", "floatToFloat16", "(F)S", Operation.of(Halves::fromFloat));
        box("D", "doubleToRawLongBits", "(D)J", Operation.of(CastOp.BITCAST, I64));
        box("D", "doubleToLongBits", "(D)J", Operation.of(Intrinsics::canonicalBits));
        box("D", "longBitsToDouble", "(J)D", Operation.of(CastOp.BITCAST, F64));
    }

    /** A truth value as the JVM holds it. */
    static Value toInt(Iteration ir, Value condition) {
        return ir.select(condition, ir.constant(I32, 1), ir.constant(I32, 0));
    }

    private static Value floorDiv(Iteration ir, Value x, Value y) {
        Value quotient = Operators.divide(ir, SDIV, x, y);
        Value remainder = ir.sub(x, ir.mul(quotient, y));
        return ir.select(wasRoundedUp(ir, remainder, y), ir.binary(ADD, quotient, -1), quotient);
    }

    private static Value floorMod(Iteration ir, Value x, Value y) {
        Value remainder = Operators.divide(ir, SREM, x, y);
        return ir.select(wasRoundedUp(ir, remainder, y), ir.add(remainder, y), remainder);
    }

    private static Value ceilDiv(Iteration ir, Value x, Value y) {
        Value quotient = Operators.divide(ir, SDIV, x, y);
        Value remainder = ir.sub(x, ir.mul(quotient, y));
        return ir.select(wasRoundedDown(ir, remainder, y), ir.binary(ADD, quotient, 1), quotient);
    }

    private static Value ceilMod(Iteration ir, Value x, Value y) {
        Value remainder = Operators.divide(ir, SREM, x, y);
        return ir.select(wasRoundedDown(ir, remainder, y), ir.sub(remainder, y), remainder);
    }

    private static Value wasRoundedDown(Iteration ir, Value remainder, Value divisor) {
        return ir.and(
                ir.compare(Relation.NE, remainder, 0),
                ir.compare(Relation.SGE, ir.xor(remainder, divisor), 0));
    }

    /** Whether a truncating division left a remainder whose sign is not the divisor's. */
    private static Value wasRoundedUp(Iteration ir, Value remainder, Value divisor) {
        return ir.and(
                ir.compare(Relation.NE, remainder, 0),
                ir.compare(Relation.SLT, ir.xor(remainder, divisor), 0));
    }

    private static Value clamp(Iteration ir, List<Value> operands) {
        Value min = operands.get(1);
        Value max = operands.get(2);
        ir.exitUnless(ir.compare(Relation.SLE, min, max));
        Value raised = ir.binary(SMAX, operands.get(0), ir.resize(min, I64, true));
        Value clamped = ir.binary(SMIN, raised, ir.resize(max, I64, true));
        return ir.resize(clamped, min.type().element(), true);
    }

    /** Java throws for a NaN bound, and for bounds out of order, where -0.0 is below 0.0. */
    private static Value floatClamp(Iteration ir, List<Value> operands) {
        Value min = operands.get(1);
        Value max = operands.get(2);
        ir.exitUnless(ir.compare(Relation.FOLE, min, max));
        ir.exitUnless(ir.compare(Relation.SLE, rank(ir, min), rank(ir, max)));
        return ir.binary(FMINIMUM, max, ir.binary(FMAXIMUM, operands.get(0), min));
    }

    /** An integer in the order of {@link Double#compare}. */
    private static Value rank(Iteration ir, Value x) {
        Value bits = canonicalBits(ir, x);
        return ir.xor(bits, ir.binary(LSHR, ir.binary(ASHR, bits, bits.type().laneBits() - 1), 1));
    }

    private static Value copySign(Iteration ir, Value magnitude, Value sign) {

        Scalar bits = Scalar.integer(sign.type().laneBits());
        Value low = ir.binary(AND, ir.cast(CastOp.BITCAST, magnitude, bits), bits.signedMax());
        Value high = ir.binary(AND, ir.cast(CastOp.BITCAST, sign, bits), bits.signedMin());
        return ir.cast(CastOp.BITCAST, ir.or(low, high), sign.type().element());
    }

    private static Operation times(double factor) {
        return Operation.of((ir, x) -> ir.binary(FMUL, x, ir.floatConstant(F64, factor)));
    }

    /** Widens both operands first. */
    private static Operation onLongs(Operation.OfTwo operation, Scalar result) {
        return Operation.of(
                        (ir, x, y) ->
                                operation.apply(
                                        ir, ir.resize(x, I64, true), ir.resize(y, I64, true)))
                .then((ir, x) -> ir.resize(x, result, true));
    }

    private static Operation differenceOfLowBits(Scalar kept) {
        long mask = kept.unsigned(-1);
        return Operation.of((ir, x, y) -> ir.sub(ir.binary(AND, x, mask), ir.binary(AND, y, mask)));
    }

    private static Operation isBetween(char first, char last) {
        return Operation.of(
                (ir, x) ->
                        toInt(
                                ir,
                                ir.compare(Relation.ULE, ir.binary(SUB, x, first), last - first)));
    }

    private static Value integerSign(Iteration ir, Value x) {
        return ir.resize(ir.binary(SMIN, ir.binary(SMAX, x, -1), 1), I32, true);
    }

    /** Zeros and NaNs are their own signs. */
    private static Value floatSign(Iteration ir, Value x) {
        Value rest = ir.select(ir.compare(Relation.FOLT, x, 0), ir.floatConstant(x.type(), -1), x);
        return ir.select(ir.compare(Relation.FOGT, x, 0), ir.floatConstant(x.type(), 1), rest);
    }

    private static Value fma(Iteration ir, List<Value> operands) {
        return ir.emit(new Op.Fma<>(operands.get(0), operands.get(1), operands.get(2)));
    }

    /** Adding a half first would round the number just below a half up. */
    private static Value round(Iteration ir, Value x) {
        Value floor = ir.unary(UnaryOp.FLOOR, x);
        Value fraction = ir.binary(FSUB, x, floor);
        Value goesUp = ir.compare(Relation.FOGE, fraction, ir.floatConstant(x.type(), 0.5));
        Value above = ir.binary(FADD, floor, ir.floatConstant(x.type(), 1));
        Scalar result = Scalar.integer(x.type().laneBits());
        return ir.cast(CastOp.FPTOSI_SAT, ir.select(goesUp, above, floor), result);
    }

    private static Value isNaN(Iteration ir, Value x) {
        return ir.compare(Relation.FUNO, x, x);
    }

    private static Operation magnitudeToInfinity(Relation relation) {
        return Operation.of(UnaryOp.FABS)
                .then(
                        (ir, x) ->
                                ir.compare(
                                        relation,
                                        x,
                                        ir.floatConstant(x.type(), Double.POSITIVE_INFINITY)))
                .then(Intrinsics::toInt);
    }

    private static Value canonicalBits(Iteration ir, Value x) {
        Scalar result = Scalar.integer(x.type().laneBits());
        long nan =
                result == I32
                        ? Float.floatToIntBits(Float.NaN)
                        : Double.doubleToLongBits(Double.NaN);
        return ir.select(
                isNaN(ir, x), ir.constant(result, nan), ir.cast(CastOp.BITCAST, x, result));
    }

    private static Operation count(UnaryOp op) {
        return Operation.of(op).then((ir, count) -> ir.resize(count, I32, false));
    }

    private static Operation swapTwoBytes(CastOp extension) {
        return Operation.of(CastOp.TRUNC, I16)
                .then((ir, x) -> ir.cast(extension, ir.unary(UnaryOp.BSWAP, x), I32));
    }

    private static Value rotateLeft(Iteration ir, Value x, Value count) {
        return ir.binary(ROTL, x, ir.resize(count, x.type().element(), false));
    }

    /**
     * Zero has as many leading zeros as bits, which the mask turns into a shift that is defined.
     */
    private static Value highestOneBit(Iteration ir, Value x) {
        Scalar type = x.type().element();
        Value zeros = ir.binary(AND, ir.unary(UnaryOp.CTLZ, x), type.bits() - 1);
        return ir.and(x, ir.binary(LSHR, ir.constant(type, type.signedMin()), zeros));
    }
}
