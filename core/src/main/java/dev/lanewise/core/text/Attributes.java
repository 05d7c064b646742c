package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.Token.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words that qualify a definition, a parameter or a call. Most are promises, which are safe to
 * ignore; those that change the meaning in a way that Lanewise lacks are errors.
 */
final class Attributes {
    private static final Set<String> UNSUPPORTED =
            Set.of(
                    ("addrspace alias appending byref byval cc gc ifunc inalloca inreg musttail naked"
                                    + " nest preallocated prefix prologue returns_twice section sret"
                                    + " strictfp swiftasync swifterror swiftself thread_local")
                            .split(" "));

    /** Only functions of the module itself use the last two, so both sides can follow C. */
    private static final Set<String> CONVENTIONS = Set.of("ccc", "fastcc", "coldcc");

    private final Map<String, String> values = new HashMap<>();
    private @Nullable Token unsupported;

    /** Reads up to a type, a value or the end of the line. */
    static Attributes read(Cursor in, Map<String, Attributes> groups) {
        Attributes attributes = new Attributes();
        while (!in.peek().startsLine() && startsAttribute(in.peek())) {
            attributes.readOne(in, groups);
        }
        return attributes;
    }

    private static boolean startsAttribute(Token token) {
        return switch (token.kind()) {
            case STRING, GROUP -> true;
            case WORD -> !TypeParser.isTypeWord(token) && !ConstantParser.isValueWord(token);
            default -> false;
        };
    }

    private void readOne(Cursor in, Map<String, Attributes> groups) {
        Token name = in.next();
        if (name.kind() == Kind.GROUP) {
            Attributes group = groups.get(name.text());
            if (group == null) {
                throw name.error("the attribute group " + name + " is not defined");
            }
            addAll(group);
            return;
        }
        String word = name.text();
        boolean isOtherConvention = word.endsWith("cc") && !CONVENTIONS.contains(word);
        if (name.kind() == Kind.WORD && (UNSUPPORTED.contains(word) || isOtherConvention)) {
            unsupported = name;
        }
        String value = "";
        if (in.accept("=") || (in.sees(Kind.NUMBER) && (name.is("align") || name.is("cc")))) {
            value = new String(in.next().text().getBytes(ISO_8859_1), UTF_8);
        } else if (in.peek().is("(")) {
            value = in.peek(2).is(")") ? in.peek(1).text() : "";
            in.skipBalanced();
        }
        values.put(word, value);
    }

    /** Takes over what another set says, except where this one says something else. */
    Attributes addAll(Attributes other) {
        other.values.forEach(values::putIfAbsent);
        unsupported = unsupported != null ? unsupported : other.unsupported;
        return this;
    }

    /** Fails if Lanewise cannot honour them all. */
    Attributes checked() {
        if (unsupported != null) {
            throw unsupported.unsupported("the keyword");
        }
        return this;
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    /** The empty string, unless the attribute has one word for an argument. */
    String value(String name) {
        return values.getOrDefault(name, "");
    }

    long number(String name, long otherwise) {
        return value(name).matches("[0-9]{1,18}") ? Long.parseLong(value(name)) : otherwise;
    }

    /** The type in which the C calling convention passes a value with these attributes. */
    Type passedAs(Type type) {
        boolean isNarrow = type == Scalar.I1 || type == Scalar.I8 || type == Scalar.I16;
        return isNarrow && (has("signext") || has("zeroext")) ? Scalar.I32 : type;
    }

    /** Extends a value as {@link #passedAs} says. */
    Value extend(Value value, Emitter<Value> out) {
        return passedAs(value.type()).equals(value.type())
                ? value
                : out.resize(value, Scalar.I32, has("signext"));
    }

    Symbol symbol(String name, long bytes) {
        boolean isWeak =
                Stream.of("weak", "weak_odr", "linkonce", "linkonce_odr", "common", "extern_weak")
                        .anyMatch(this::has);
        Symbol.Binding binding =
                has("private") || has("internal")
                        ? Symbol.Binding.LOCAL
                        : isWeak ? Symbol.Binding.WEAK : Symbol.Binding.GLOBAL;
        Symbol.Visibility visibility =
                has("hidden")
                        ? Symbol.Visibility.HIDDEN
                        : has("protected")
                                ? Symbol.Visibility.PROTECTED
                                : Symbol.Visibility.DEFAULT;
        return new Symbol(name, binding, visibility, isWeak ? 0 : bytes);
    }
}
