package dev.lanewise.core.text;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the instructions between a block's phis and its terminator. */
final class InstructionParser {
    /** Flags that grant nothing that Lanewise uses. */
    private static final Set<String> IGNORED_FLAGS =
            Set.of("arcp", "contract", "afn", "disjoint", "samesign", "nusw");

    private static final Flags FAST = Flags.of(Flag.NNAN, Flag.NINF, Flag.NSZ, Flag.REASSOC);

    private final IrParser module;
    private final Cursor in;
    private final Scope out;
    private final CallParser calls;

    /** The IR keeps no flags on a compare; a select that follows may need them. */
    private final Map<Value, Flags> compareFlags = new HashMap<>();

    private long stackBytes;

    InstructionParser(IrParser module, Scope scope) {
        this.module = module;
        in = module.in;
        out = scope;
        calls = new CallParser(module, scope);
    }

    /** Reads what follows the opcode. The result is empty, a value, or a structure's fields. */
    List<Value> read(Token opcode) {
        if (opcode.is("tail") || opcode.is("notail")) {
            in.expect("call");
        }
        return switch (opcode.text()) {
            case "call", "tail", "notail" -> calls.read(flags());
            default -> List.of(single(opcode));
        };
    }

    private Value single(Token opcode) {
        for (BinaryOp op : BinaryOp.values()) {
            if (opcode.is(op.spelling())) {
                return binary(op);
            }
        }
        for (CastOp op : CastOp.values()) {
            if (opcode.is(op.spelling())) {
                return cast(op);
            }
        }
        return switch (opcode.text()) {
            case "fneg" -> {
                flags();
                yield out.unary(UnaryOp.FNEG, out.typed());
            }
            case "frem" -> {
                flags();
                Value left = out.typed();
                yield calls.mathematical("fmod", List.of(left, another(left.type())), List.of());
            }
            // No pass reasons from poison, so every value is as good as frozen.
            case "freeze" -> out.typedOfAnyWidth();
            case "icmp", "fcmp" -> compare(opcode.is("fcmp"));
            case "select" -> select();
            case "getelementptr" -> address();
            case "alloca" -> allocate();
            case "load" -> {
                refuseOrdering();
                Type type = module.types.type();
                yield out.load(type, nextTyped());
            }
            case "store" -> {
                refuseOrdering();
                Value data = out.typed();
                yield out.emit(new Op.Store<>(nextTyped(), data, null));
            }
            case "extractvalue" -> field();
            case "extractelement" -> {
                Value vector = out.typed();
                yield out.emit(new Op.ExtractLane<>(vector, out.immediate(nextTyped())));
            }
            case "insertelement" -> {
                Value vector = out.typed();
                yield out.emit(
                        new Op.InsertLane<>(vector, nextTyped(), out.immediate(nextTyped())));
            }
            case "shufflevector" -> shuffle();
            case "phi" -> throw opcode.error("a phi must come first in its block");
            default -> throw opcode.unsupported("the instruction");
        };
    }

    Flags flags() {
        Flags flags = Flags.NONE;
        for (; in.sees(Kind.WORD); in.next()) {
            Token word = in.peek();
            Optional<Flag> known =
                    Stream.of(Flag.values()).filter(it -> word.is(it.spelling())).findFirst();
            if (known.isPresent()) {
                flags = flags.with(known.get());
            } else if (word.is("fast")) {
                flags = FAST;
            } else if (!IGNORED_FLAGS.contains(word.text())) {
                break;
            }
        }
        return flags;
    }

    private Value nextTyped() {
        in.expect(",");
        return out.typed();
    }

    private Value another(Type type) {
        in.expect(",");
        return out.operand(type);
    }

    private void refuseOrdering() {
        if (in.peek().is("volatile") || in.peek().is("atomic")) {
            throw in.peek().unsupported("the keyword");
        }
    }

    private Value binary(BinaryOp op) {
        Flags flags = flags();
        if (OddWidth.accept(in) instanceof OddWidth odd) {
            Value first = odd.operand(out);
            in.expect(",");
            return odd.binary(op, first, odd.operand(out), out);
        }
        Value left = out.typed();
        Value right = another(left.type());
        if (left.type().element() != Scalar.I1) {
            return out.emit(new Op.Binary<>(op, left, right, flags));
        }
        Type type = out.withWidth(left.type(), List.of(left, right));
        BinaryOp logic =
                switch (op) {
                    case ADD, SUB -> BinaryOp.XOR;
                    case MUL -> BinaryOp.AND;
                    default -> op;
                };
        return out.binary(logic, out.fit(left, type), out.fit(right, type));
    }

    private Value cast(CastOp op) {
        boolean nonNegative = in.accept("nneg");
        flags();
        OddWidth from = OddWidth.accept(in);
        Value operand = from == null ? out.typed() : from.operand(out);
        if (from != null && (op == CastOp.ZEXT || op == CastOp.UITOFP)) {
            operand = from.unsigned(operand, out);
        }
        in.expect("to");
        if (op.isExtension() || op == CastOp.TRUNC) {
            OddWidth odd = OddWidth.accept(in);
            if (odd != null || from != null) {
                return resize(operand, op == CastOp.SEXT, odd);
            }
        }
        Type to = out.withWidth(module.types.type(), List.of());
        // Of two equal conversions, the signed one is the one that addresses and x86 have.
        if (nonNegative && op == CastOp.UITOFP) {
            op = CastOp.SITOFP;
        } else if (nonNegative && op == CastOp.ZEXT && operand.type() == Scalar.I32) {
            op = CastOp.SEXT;
        }
        return Conversions.convert(op, operand, to, out);
    }

    /** Converts to an odd width, or with null to the type that comes next. */
    private Value resize(Value operand, boolean signed, @Nullable OddWidth odd) {
        Type to = odd == null ? module.types.type() : odd.container();
        if (!(to instanceof Scalar scalar
                && scalar.isInteger()
                && operand.type() instanceof Scalar source
                && source.isInteger())) {
            throw out.error("the cast takes integers");
        }
        Value resized = out.resize(operand, scalar, signed);
        return odd == null ? resized : odd.wrap(resized, out);
    }

    private Value compare(boolean floating) {
        Flags flags = flags();
        Token predicate = in.next(Kind.WORD, "a predicate");
        OddWidth odd = OddWidth.accept(in);
        Value left = odd == null ? out.typed() : odd.operand(out);
        in.expect(",");
        Value right = odd == null ? out.operand(left.type()) : odd.operand(out);
        if (floating && (predicate.is("true") || predicate.is("false"))) {
            return out.constant(left.type().condition(), predicate.is("true") ? -1 : 0);
        }
        for (Relation relation : Relation.values()) {
            if (relation.isFloat() == floating && predicate.is(relation.spelling())) {
                Value result = out.compare(relation, left, right);
                compareFlags.put(result, flags);
                return result;
            }
        }
        throw predicate.expected("a predicate");
    }

    private Value select() {
        Flags flags = flags();
        Value test = out.typed();
        in.expect(",");
        Value a = out.typedOfAnyWidth();
        in.expect(",");
        Value b = out.typedOfAnyWidth();
        Type type = out.withWidth(a.type(), List.of(a, b, test));
        int granted = flags.bits() | compareFlags.getOrDefault(test, Flags.NONE).bits();
        // Only the select itself can say that the sign of its zero does not matter.
        if (flags.has(Flag.NSZ) && new Flags(granted).has(Flag.NNAN)) {
            Value extreme = extreme(test, a, b);
            if (extreme != null) {
                return extreme;
            }
        }
        Value condition =
                test.type() == Scalar.I1
                        ? out.maskFor(type, test)
                        : out.fit(test, type.condition());
        return out.emit(new Op.Select<>(condition, out.fit(a, type), out.fit(b, type)));
    }

    /** With no NaN and no signed zero, {@code a < b ? a : b} is a minimum, which reduces. */
    private @Nullable Value extreme(Value test, Value a, Value b) {
        if (!(test.op() instanceof Op.Compare(var relation, var x, var y))
                || !relation.isFloat()
                || relation.holdsIfLess() == relation.holdsIfGreater()
                || !((x.equals(a) && y.equals(b)) || (x.equals(b) && y.equals(a)))) {
            return null;
        }
        BinaryOp op = relation.holdsIfLess() == x.equals(a) ? BinaryOp.FMINNUM : BinaryOp.FMAXNUM;
        return out.emit(new Op.Binary<>(op, a, b, Flags.of(Flag.NNAN, Flag.NSZ)));
    }

    /** The variable indexes come first and the constants last, where an access can fold them. */
    private Value address() {
        Flags flags = flags().has(Flag.INBOUNDS) ? Flags.of(Flag.INBOUNDS) : Flags.NONE;
        ElementPath path = new ElementPath(module.types.stored());
        in.expect(",");
        in.expect("ptr");
        Value address = out.operand(Scalar.PTR);
        List<Op.Offset<Value>> steps = new ArrayList<>();
        long bytes = 0;
        while (in.peek(1).kind() != Kind.METADATA && in.accept(",")) {
            Token start = in.peek();
            Value index = out.typed();
            if (!(index.type() instanceof Scalar scalar && scalar.isInteger())) {
                throw start.error("an index of type `" + index.type() + "` is not supported");
            } else if (index.isConstant()) {
                bytes += path.offsetOf(index.constant().orElseThrow(), start);
                continue;
            }
            long stride = path.stride(start);
            Value wide = out.resize(index, Scalar.I64, true);
            boolean isScale = stride > 0 && stride <= Integer.MAX_VALUE;
            Value scaled = isScale ? wide : out.binary(BinaryOp.MUL, wide, stride);
            steps.add(new Op.Offset<>(address, scaled, isScale ? (int) stride : 1, flags));
        }
        if (bytes != 0) {
            steps.add(new Op.Offset<>(address, out.i64(bytes), 1, flags));
        }
        for (Op.Offset<Value> step : steps) {
            Flags kept = steps.size() == 1 ? flags : Flags.NONE;
            address = out.emit(new Op.Offset<>(address, step.index(), step.scale(), kept));
        }
        return address;
    }

    private Value allocate() {
        long bytes = module.types.stored().size();
        if (in.peek().is(",") && in.peek(1).is("align")) {
            in.expect(",");
            in.expect("align");
            if (in.count() > Place.OnStack.ALIGNMENT) {
                throw out.error("an `alloca` aligned to more than 16 bytes is not supported");
            }
        } else if (in.peek().is(",") && in.peek(1).kind() != Kind.METADATA) {
            throw out.error("an `alloca` with a count is not supported");
        }
        if (!out.isInEntry()) {
            throw out.error("an `alloca` outside the entry block is not supported");
        }
        Place.OnStack object = new Place.OnStack(stackBytes, bytes);
        stackBytes = object.end();
        return out.emit(new Op.AddressOf<>(object));
    }

    private Value field() {
        module.types.layout();
        List<Value> fields = out.fields();
        in.expect(",");
        long index = in.count();
        if (fields.size() < 2 || index >= fields.size()) {
            throw out.error("the value has no field " + index);
        }
        return fields.get((int) index);
    }

    /** A splat, or else a move for each lane. */
    private Value shuffle() {
        Value first = out.typed();
        Value second = nextTyped();
        in.expect(",");
        Type picksType = module.types.type();
        if (in.sees(Kind.LOCAL)) {
            throw in.peek().expected("a constant for the shuffle's mask");
        }
        Value picks = out.operand(picksType);
        if (!(first.type() instanceof Wide source && picks.type() instanceof Vector shape)) {
            throw out.error("a shuffle takes vectors");
        }
        Wide type = source.withLanes(shape.lanes());
        if (shape.lanes().scalable() && !picks.is(0)) {
            throw out.error("a shuffle of scalable vectors must be a splat");
        }
        int count = source.lanes().minimum();
        IntFunction<Value> picked =
                i -> {
                    int pick = out.immediate(lane(picks, i));
                    return pick < count ? lane(first, pick) : lane(second, pick - count);
                };
        if (picks.isConstant()) {
            return out.emit(new Op.Splat<>(picked.apply(0), type));
        }
        Value result = out.constant(type, 0);
        for (int i = 0; i < shape.lanes().minimum(); i++) {
            result = out.emit(new Op.InsertLane<>(result, picked.apply(i), i));
        }
        return result;
    }

    private Value lane(Value vector, int lane) {
        while (vector.op() instanceof Op.InsertLane(var rest, var scalar, int inserted)) {
            if (inserted == lane) {
                return scalar;
            }
            vector = rest;
        }
        return vector.isConstant()
                ? out.constant(vector.type().element(), vector.constant().orElseThrow())
                : out.emit(new Op.ExtractLane<>(vector, lane));
    }
}
