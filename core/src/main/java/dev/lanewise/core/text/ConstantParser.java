package dev.lanewise.core.text;

import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.text.Token.Kind;
import java.math.BigInteger;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads constants, as operands and as the contents of variables. */
final class ConstantParser {
    /** A number, or with a base an address. */
    record Bits(@Nullable Symbol base, long value) {}

    /** {@code poison} and {@code undef} may be any value, so zero will do. */
    private static final Set<String> ZEROS = Set.of("zeroinitializer", "undef", "poison");

    private static final Set<String> VALUE_WORDS =
            Set.of(
                    ("true false null splat c getelementptr inttoptr ptrtoint bitcast trunc add sub"
                                    + " xor blockaddress dso_local_equivalent no_cfi ptrauth asm")
                            .split(" "));
    private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,20}");
    private static final Pattern DECIMAL = Pattern.compile("-?[0-9]+\\.[0-9]*([eE][-+]?[0-9]+)?");
    private static final Pattern HEXADECIMAL = Pattern.compile("0x[0-9a-fA-F]{1,16}");

    private final Cursor in;
    private final TypeParser types;
    private final Map<String, Symbol> symbols;

    ConstantParser(Cursor in, TypeParser types, Map<String, Symbol> symbols) {
        this.in = in;
        this.types = types;
        this.symbols = symbols;
    }

    static boolean isValueWord(Token token) {
        return ZEROS.contains(token.text()) || VALUE_WORDS.contains(token.text());
    }

    /** Takes a word that stands for zeros of any type. */
    boolean acceptZero() {
        return ZEROS.stream().anyMatch(in::accept);
    }

    Symbol symbol(Token name) {
        Symbol symbol = symbols.get(name.text());
        if (symbol == null) {
            throw name.error(name + " is not declared");
        }
        return symbol;
    }

    Bits scalar(Scalar type) {
        Token token = in.peek();
        if (acceptZero() || (type == Scalar.PTR && in.accept("null"))) {
            return new Bits(null, 0);
        } else if (type == Scalar.I1 && (in.accept("true") || in.accept("false"))) {
            return new Bits(null, token.is("true") ? -1 : 0);
        } else if (type == Scalar.PTR && token.kind() == Kind.GLOBAL) {
            return new Bits(symbol(in.next()), 0);
        } else if (type != Scalar.PTR && token.kind() == Kind.NUMBER) {
            return new Bits(null, type.isFloat() ? floating(type) : integer(type));
        } else if (type == Scalar.PTR && in.accept("getelementptr")) {
            return in.nested(this::address);
        } else if ((type == Scalar.PTR && in.accept("inttoptr"))
                || (type == Scalar.I64 && in.accept("ptrtoint"))) {
            return in.nested(() -> conversion(type));
        }
        throw token.kind() == Kind.WORD && in.peek(1).is("(")
                ? token.unsupported("the constant expression")
                : token.expected("a value of type `" + type + "`");
    }

    /** A number, after its type. */
    long number(Scalar type) {
        Token start = in.peek();
        in.expect(type.toString());
        Bits bits = scalar(type);
        if (bits.base() != null) {
            throw start.error("an address is not supported here");
        }
        return bits.value();
    }

    private long integer(Scalar type) {
        Token token = in.next();
        BigInteger value =
                INTEGER.matcher(token.text()).matches() ? new BigInteger(token.text()) : null;
        if (value == null || value.bitLength() > type.bits() - (value.signum() < 0 ? 1 : 0)) {
            throw token.expected("a value of type `" + type + "`");
        }
        return type.wrap(value.longValue());
    }

    /** A float is written as the equal double. Narrowing by hand keeps a NaN's bits. */
    private long floating(Scalar type) {
        Token token = in.next();
        long bits;
        if (HEXADECIMAL.matcher(token.text()).matches()) {
            bits = Long.parseUnsignedLong(token.text().substring(2), 16);
        } else if (DECIMAL.matcher(token.text()).matches()) {
            bits = Double.doubleToRawLongBits(Double.parseDouble(token.text()));
        } else {
            throw token.expected("a value of type `" + type + "`");
        }
        double value = Double.longBitsToDouble(bits);
        if (type == Scalar.F64) {
            return bits;
        } else if (Double.isNaN(value)) {
            return type.wrap((bits >>> 63 << 31) | 0x7F80_0000 | ((bits >>> 29) & 0x7F_FFFF));
        } else if ((float) value != value) {
            throw token.error("no float equals " + token);
        }
        return type.encode(value);
    }

    private Bits conversion(Scalar to) {
        in.expect("(");
        Scalar from = to == Scalar.PTR ? Scalar.I64 : Scalar.PTR;
        in.expect(from.toString());
        Bits bits = scalar(from);
        in.expect("to");
        in.expect(to.toString());
        in.expect(")");
        return bits;
    }

    private Bits address() {
        while (in.sees(Kind.WORD)) {
            if (in.next().is("inrange")) {
                in.skipBalanced();
            }
        }
        in.expect("(");
        ElementPath path = new ElementPath(types.stored());
        in.expect(",");
        in.expect("ptr");
        Bits base = scalar(Scalar.PTR);
        long offset = base.value();
        while (in.accept(",")) {
            Token start = in.peek();
            long index = number(start.is("i32") ? Scalar.I32 : Scalar.I64);
            offset += path.offsetOf(index, start);
        }
        in.expect(")");
        return new Bits(base.base(), offset);
    }
}
