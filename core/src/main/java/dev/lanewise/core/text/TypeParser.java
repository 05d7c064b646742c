package dev.lanewise.core.text;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads types. A named one is read where it is first used, since it may be defined later. */
final class TypeParser {
    private static final long LARGEST_OBJECT = 1L << 47;
    private static final int MOST_LANES = 1 << 12;
    private static final Map<String, Scalar> SCALARS =
            Stream.of(Scalar.values()).collect(Collectors.toMap(Scalar::toString, it -> it));
    private static final Map<String, Integer> FOREIGN_SIZES =
            Map.of("half", 2, "bfloat", 2, "i128", 16, "fp128", 16, "x86_fp80", 16);
    private static final Pattern TYPE_WORD =
            Pattern.compile("i[0-9]+|label|metadata|token|opaque|target|ppc_fp128|x86_amx");

    private final Cursor in;
    private final Map<String, Integer> definitions = new HashMap<>();
    private final Map<String, Layout> named = new HashMap<>();

    TypeParser(Cursor in) {
        this.in = in;
    }

    static boolean isTypeWord(Token token) {
        String word = token.text();
        return SCALARS.containsKey(word)
                || FOREIGN_SIZES.containsKey(word)
                || TYPE_WORD.matcher(word).matches();
    }

    /** Notes that the type at the cursor has a name. */
    void define(Token name) {
        if (definitions.put(name.key(), in.position()) != null) {
            throw name.error("the type " + name + " is defined twice");
        }
    }

    /** The type of a value, or {@code void}. A mask's width is a guess, which its uses correct. */
    Type type() {
        Token start = in.peek();
        return plain(layout(), start);
    }

    static Type plain(Layout layout, Token start) {
        return switch (layout) {
            case Layout.Plain(var type) -> type;
            case Layout.Foreign(var name, _, _) -> throw name.unsupported("the type");
            case Layout.Array _ -> throw start.error("an array as a value is not supported");
            case Layout.Struct _ -> throw start.error("a structure as a value is not supported");
        };
    }

    /** The type of something in memory. */
    Layout stored() {
        Token start = in.peek();
        Layout layout = layout();
        if (layout instanceof Layout.Plain(var type)
                && (type == Scalar.VOID
                        || type instanceof Mask
                        || (type instanceof Wide wide && wide.lanes().scalable()))) {
            throw start.error("the type `" + type + "` is not supported in memory");
        }
        return layout;
    }

    Layout layout() {
        Token start = in.peek();
        Layout layout = in.nested(this::read);
        if (in.peek().is("*")) {
            throw in.peek().error("typed pointers are not supported; use clang 15 or newer");
        } else if (in.peek().is("addrspace")) {
            throw in.peek().unsupported("the keyword");
        } else if (layout.size() > LARGEST_OBJECT) {
            throw start.error("the type is larger than any memory");
        }
        return layout;
    }

    private Layout read() {
        Token token = in.peek();
        if (in.accept("[")) {
            long count = in.count();
            in.expect("x");
            Layout element = stored();
            in.expect("]");
            boolean fits = count <= LARGEST_OBJECT / Math.max(element.size(), 1);
            long size = fits ? count * element.size() : Long.MAX_VALUE;
            return new Layout.Array(count, element, size, element.alignment());
        } else if (in.accept("{")) {
            return struct(false);
        } else if (in.accept("<")) {
            Layout layout = in.accept("{") ? struct(true) : new Layout.Plain(vector(token));
            in.expect(">");
            return layout;
        } else if (token.kind() == Kind.LOCAL) {
            return resolve(in.next());
        } else if (token.kind() != Kind.WORD || !isTypeWord(token)) {
            throw token.expected("a type");
        }
        Scalar scalar = SCALARS.get(in.next().text());
        Integer size = token.is("opaque") ? Integer.valueOf(0) : FOREIGN_SIZES.get(token.text());
        if (scalar != null) {
            return new Layout.Plain(scalar);
        } else if (size == null) {
            throw token.unsupported("the type");
        }
        return new Layout.Foreign(token, size, Math.max(size, 1));
    }

    private Layout resolve(Token name) {
        Layout layout = named.get(name.key());
        if (layout == null) {
            Integer position = definitions.get(name.key());
            if (position == null) {
                throw name.error("the type " + name + " is not defined");
            }
            layout = in.at(position, this::layout);
            named.put(name.key(), layout);
        }
        return layout;
    }

    private Layout struct(boolean packed) {
        List<Layout> fields = new ArrayList<>();
        in.list("}", () -> fields.add(stored()));
        return Layout.Struct.of(fields, packed);
    }

    private Type vector(Token start) {
        boolean scalable = in.accept("vscale");
        if (scalable) {
            in.expect("x");
        }
        long count = in.count();
        in.expect("x");
        Type element = type();
        if (Long.bitCount(count) != 1 || count > MOST_LANES) {
            throw start.error("a vector of " + count + " lanes is not supported");
        } else if (element instanceof Wide || element == Scalar.PTR || element == Scalar.VOID) {
            throw start.error("a vector of `" + element + "` is not supported");
        }
        Lanes lanes = new Lanes((int) count, scalable);
        return element == Scalar.I1
                ? new Mask(Byte.SIZE, lanes)
                : new Vector(element.element(), lanes);
    }
}
