package dev.lanewise.core.text;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.TypeRules;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.Outline.Section;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of the function that is being read. It reads operands, and is the emitter that checks
 * each operation against the {@link TypeRules}.
 */
final class Scope implements Emitter<Value> {
    /** One value, or the fields of an intrinsic's result. A parameter has no section. */
    private record Binding(List<Value> fields, @Nullable Section home) {}

    private final IrParser module;
    private final Cursor in;
    private final IrBuilder builder;
    private final Map<String, Binding> names = new HashMap<>();
    private Predicate<Section> isAvailable = _ -> true;
    private Token instruction;

    Scope(IrParser module, IrBuilder builder) {
        this.module = module;
        this.builder = builder;
        in = module.in;
        instruction = in.peek();
    }

    /** From now on, only the values of these blocks may be used. */
    void restrictTo(Predicate<Section> dominators) {
        isAvailable = dominators;
    }

    /** Gives the operations that follow their line, and their place for errors. */
    void begin(Token start) {
        instruction = start;
        builder.atLine(start.line());
    }

    boolean isInEntry() {
        return builder.block().equals(builder.function().entry());
    }

    IrSyntaxException error(String problem) {
        return instruction.error(problem);
    }

    void define(Token name, List<Value> fields, @Nullable Section home) {
        if (names.put(name.key(), new Binding(fields, home)) != null) {
            throw name.error(name + " is defined twice");
        }
        fields.getFirst().named(name.sourceName());
    }

    @Override
    public Value emit(Op<Value> op) {
        Optional<String> problem = TypeRules.problem(op);
        if (problem.isPresent()) {
            throw error("cannot take this " + instruction + ": " + problem.get());
        }
        return builder.emit(op);
    }

    /** Gives a mask the width that its user needs. Any other value stays as it is. */
    Value fit(Value value, Type wanted) {
        if (!(value.type() instanceof Mask) || !isSpelledAlike(value.type(), wanted)) {
            return value;
        }
        return value.isConstant()
                ? constant(wanted, value.constant().orElseThrow())
                : maskFor(wanted, value);
    }

    static boolean isSpelledAlike(Type a, Type b) {
        return a.equals(b)
                || (a instanceof Mask x && b instanceof Mask y && x.lanes().equals(y.lanes()));
    }

    /** An operand after its type, which may have an {@link OddWidth}. */
    Value typedOfAnyWidth() {
        OddWidth odd = OddWidth.accept(in);
        return odd == null ? typed() : odd.operand(this);
    }

    /** An operand after its type. */
    Value typed() {
        return operand(module.types.type());
    }

    Value operand(Type type) {
        Token token = in.peek();
        if (type == Scalar.VOID) {
            throw token.error("no value is `void`");
        } else if (token.kind() != Kind.LOCAL) {
            return type instanceof Wide wide
                    ? vectorConstant(wide)
                    : scalarConstant(type.element());
        }
        List<Value> fields = fields();
        Type actual = fields.getFirst().type();
        if (fields.size() > 1 || !isSpelledAlike(actual, type)) {
            throw token.error(token + " does not have the type `" + type + "`");
        }
        return fields.getFirst();
    }

    /** Reads a name. */
    List<Value> fields() {
        Token name = in.next(Kind.LOCAL, "the name of a value");
        Binding binding = names.get(name.key());
        if (binding == null || (binding.home != null && !isAvailable.test(binding.home))) {
            throw name.error(name + " is not defined on every path to here");
        }
        return binding.fields;
    }

    private Value scalarConstant(Scalar type) {
        ConstantParser.Bits bits = module.constants.scalar(type);
        if (!(bits.base() instanceof Symbol symbol)) {
            return constant(type, bits.value());
        }
        Value address = emit(new Op.AddressOf<>(symbol)).named(symbol.name());
        if (bits.value() != 0) {
            address = offset(address, i64(bits.value()), 1);
        }
        return type == Scalar.PTR ? address : cast(CastOp.PTRTOINT, address, type);
    }

    private Value vectorConstant(Wide type) {
        if (module.constants.acceptZero()) {
            return constant(type, 0);
        }
        boolean isSplat = in.accept("splat");
        in.expect(isSplat ? "(" : "<");
        List<Long> lanes = new ArrayList<>();
        in.list(isSplat ? ")" : ">", () -> lanes.add(module.constants.number(type.element())));
        if (lanes.size() != (isSplat ? 1 : type.lanes().minimum())) {
            throw error("a constant has the wrong number of lanes for `" + type + "`");
        }
        Value vector = constant(type, lanes.getFirst());
        for (int lane = 1; lane < lanes.size(); lane++) {
            if (!lanes.get(lane).equals(lanes.getFirst())) {
                Value scalar = constant(type.element(), lanes.get(lane));
                vector = emit(new Op.InsertLane<>(vector, scalar, lane));
            }
        }
        return vector;
    }

    /** The value of an operand that must be a small constant. */
    int immediate(Value operand) {
        long value = operand.constant().orElse(Long.MAX_VALUE);
        if (value != (int) value) {
            throw error(instruction + " with a variable index is not supported");
        }
        return (int) value;
    }

    /** A result type. If it is a mask, the line's metadata or else an operand gives its width. */
    Type withWidth(Type type, List<Value> operands) {
        if (!(type instanceof Mask mask)) {
            return type;
        }
        for (int ahead = 0; !in.peek(ahead).startsLine() && in.peek(ahead).kind() != Kind.END; ) {
            Token token = in.peek(ahead++);
            if (token.kind() == Kind.METADATA && token.text().equals(IrPrinter.GOVERNS)) {
                // Three tokens, `!`, `{` and `i32`, precede the number.
                return governing(mask, in.at(in.position() + ahead + 3, in::count));
            }
        }
        for (Value operand : operands) {
            if (IrPrinter.impliesWidth(operand)) {
                return new Mask(operand.type().laneBits(), mask.lanes());
            }
        }
        return mask;
    }

    /** A type that, if it is a mask, governs lanes of the given width. */
    static Type governing(Type type, long bits) {
        boolean isWidth = Long.bitCount(bits) == 1 && bits >= Byte.SIZE && bits <= Long.SIZE;
        return type instanceof Mask mask && isWidth ? new Mask((int) bits, mask.lanes()) : type;
    }
}
