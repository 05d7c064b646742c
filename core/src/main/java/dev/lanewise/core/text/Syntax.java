package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** LLVM's spelling of constants and names. */
public final class Syntax {
    private static final Pattern BARE = Pattern.compile("[-a-zA-Z$._][-a-zA-Z$._0-9]*");
    private static final Pattern ESCAPED =
            Pattern.compile("[\"\\\\\\t]|" + Printable.UNPRINTABLE.pattern());
    private static final HexFormat BYTES = HexFormat.of().withUpperCase().withPrefix("\\");
    private static final long DOUBLE_EXPONENT = 0x7FFL << 52;
    private static final long FLOAT_FRACTION = (1 << 23) - 1;

    private Syntax() {}

    /** A constant with the same bits in every lane, without its type. */
    public static String literal(Type type, long bits) {
        Scalar element = type.element();
        if (type instanceof Wide) {
            return bits == 0
                    ? "zeroinitializer"
                    : "splat (" + element + " " + literal(element, bits) + ")";
        }
        return switch (element) {
            case I1 -> Boolean.toString(bits != 0);
            case I8, I16, I32, I64 -> Long.toString(bits);
            case F32, F64 -> floatLiteral(element, bits);
            case PTR -> bits == 0 ? "null" : "inttoptr (i64 " + bits + " to ptr)";
            case VOID -> throw new IllegalArgumentException("no constant is void");
        };
    }

    /** A float is written as the equal double. Widening by hand keeps a NaN from turning quiet. */
    private static String floatLiteral(Scalar type, long bits) {
        double value = type.decode(bits);
        if (Double.isFinite(value)) {
            return Double.toString(value);
        }
        long widened = (bits & Long.MIN_VALUE) | DOUBLE_EXPONENT | (bits & FLOAT_FRACTION) << 29;
        return "0x%016X".formatted(type == Scalar.F64 ? bits : widened);
    }

    /** A name without its sigil, in quotes if it needs them. */
    public static String identifier(String name) {
        if (BARE.matcher(name).matches()) {
            return name;
        }
        return '"'
                + ESCAPED.matcher(name)
                        .replaceAll(
                                found ->
                                        Matcher.quoteReplacement(
                                                BYTES.formatHex(found.group().getBytes(UTF_8))))
                + '"';
    }

    static String global(Symbol symbol) {
        return "@" + identifier(symbol.name());
    }

    /** Bytes in quotes, as the contents of an array. */
    static String string(byte[] bytes) {
        StringBuilder text = new StringBuilder("c\"");
        for (byte each : bytes) {
            if (each < ' ' || each > '~' || each == '"' || each == '\\') {
                text.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(each));
            } else {
                text.append((char) each);
            }
        }
        return text.append('"').toString();
    }

    /** A type as it appears in the name of an overloaded intrinsic. */
    static String mangle(Type type) {
        if (type instanceof Wide wide) {
            String prefix = wide.lanes().scalable() ? "nxv" : "v";
            return prefix + wide.lanes().minimum() + mangle(wide.element());
        }
        Scalar scalar = type.element();
        return scalar == Scalar.PTR ? "p0" : (scalar.isFloat() ? "f" : "i") + scalar.bits();
    }
}
