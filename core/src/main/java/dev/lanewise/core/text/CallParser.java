package dev.lanewise.core.text;

import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads calls. An intrinsic becomes operations, or a call of the C library. */
final class CallParser {
    /** Hints for other compilers, whose operands need not even be read. */
    private static final Pattern HINT =
            Pattern.compile(
                    "llvm\\.(lifetime\\.|dbg\\.|prefetch|donothing|experimental\\.noalias\\.).*");

    private static final Pattern OVERLOAD = Pattern.compile("((nx)?v[0-9]+)?[ifp][0-9]+");

    private static final Set<String> LIBRARY_MATH =
            Set.of(
                    ("sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10"
                                    + " pow round")
                            .split(" "));

    private final IrParser module;
    private final Cursor in;
    private final Scope out;

    CallParser(IrParser module, Scope scope) {
        this.module = module;
        in = module.in;
        out = scope;
    }

    List<Value> read(Flags flags) {
        Attributes resultAttributes = module.attributes().checked();
        Token start = in.peek();
        Layout result = module.types.layout();
        Integer fixedParameters = in.accept("(") ? readSignature() : null;
        Token name = in.peek();
        if (name.is("asm")) {
            throw name.error("inline assembly (`asm`) is not supported");
        } else if (name.kind() == Kind.GLOBAL && HINT.matcher(name.text()).matches()) {
            in.next();
            in.skipLine();
            return List.of();
        }
        boolean isIntrinsic =
                name.kind() == Kind.GLOBAL
                        && (name.text().startsWith("llvm.") || name.text().startsWith("lanewise."));
        Value pointer = name.kind() == Kind.GLOBAL ? null : out.operand(Scalar.PTR);
        if (pointer == null) {
            in.next();
        }
        List<Value> arguments = new ArrayList<>();
        in.expect("(");
        in.list(")", () -> arguments.add(readArgument(isIntrinsic)));
        Attributes attributes = module.attributes().checked();
        if (in.peek().is("[")) {
            if (!name.text().equals(Intrinsic.ASSUME.stem())) {
                throw in.peek().error("an operand bundle is not supported");
            }
            in.skipBalanced();
        }
        if (isIntrinsic) {
            String stem = stem(name.text());
            if (result instanceof Layout.Struct && arguments.size() == 2) {
                return new Expansions(out).withOverflow(name, stem, arguments);
            }
            Type type = out.withWidth(TypeParser.plain(result, start), arguments);
            return List.of(
                    intrinsic(new IntrinsicCall(name, stem, type, arguments, flags), attributes));
        }
        Symbol symbol = pointer == null ? module.constants.symbol(name) : null;
        if (symbol != null) {
            attributes.addAll(module.attributesOf(symbol)).checked();
        }
        if (fixedParameters != null && fixedParameters > arguments.size()) {
            throw name.error("the call has too few arguments");
        }
        Callee callee =
                new Callee(
                        symbol,
                        fixedParameters,
                        CalleeAttributes.purity(attributes),
                        CalleeAttributes.variants(attributes, arguments.size()));
        if (pointer != null) {
            arguments.addFirst(pointer);
        }
        Type type = TypeParser.plain(result, start);
        Type passed = resultAttributes.passedAs(type);
        Value call = out.emit(new Op.Call<>(passed, callee, List.copyOf(arguments)));
        return List.of(passed.equals(type) ? call : out.resize(call, type.element(), true));
    }

    /** The number of parameters ahead of an ellipsis, if there is one. */
    private @Nullable Integer readSignature() {
        for (int count = 0; !in.accept(")"); count++) {
            if (count > 0) {
                in.expect(",");
            }
            if (in.accept("...")) {
                in.expect(")");
                return count;
            }
            module.types.type();
        }
        return null;
    }

    private Value readArgument(boolean isIntrinsic) {
        Type type = module.types.type();
        Attributes attributes = module.attributes().checked();
        Value argument = out.operand(type);
        return isIntrinsic ? argument : attributes.extend(argument, out);
    }

    /** An intrinsic's name without the types that it is overloaded on. */
    private static String stem(String name) {
        int end = name.length();
        Matcher overload = OVERLOAD.matcher(name);
        for (int dot = name.lastIndexOf('.');
                dot > 0 && overload.region(dot + 1, end).matches();
                dot = name.lastIndexOf('.', end - 1)) {
            end = dot;
        }
        return name.substring(0, end);
    }

    private Value intrinsic(IntrinsicCall call, Attributes attributes) {
        String function = call.stem().substring(call.stem().indexOf('.') + 1);
        Value result =
                switch (call.stem()) {
                    case "llvm.memcpy", "llvm.memmove", "llvm.memset" -> memory(function, call);
                    case "llvm.trap" -> library("abort", Scalar.VOID, List.of());
                    case String _ when LIBRARY_MATH.contains(function) -> {
                        List<Value> arguments = call.arguments();
                        yield mathematical(
                                function,
                                arguments,
                                CalleeAttributes.variants(attributes, arguments.size()));
                    }
                    default -> new IntrinsicReader(call, out).read();
                };
        if (!Scope.isSpelledAlike(result.type(), call.type())) {
            throw call.name().error(call.name() + " does not give `" + call.type() + "` here");
        }
        return result;
    }

    private Value memory(String function, IntrinsicCall call) {
        if (!call.argument(3).is(0)) {
            throw call.name().error("a volatile " + call.name() + " is not supported");
        }
        Value source = call.argument(1);
        return library(
                function,
                Scalar.VOID,
                List.of(
                        call.argument(0),
                        function.equals("memset") ? out.resize(source, Scalar.I32, false) : source,
                        out.resize(call.argument(2), Scalar.I64, false)));
    }

    private Value library(String name, Type result, List<Value> arguments) {
        Callee callee = Callee.of(module.libraryFunction(name), Callee.Purity.NONE);
        return out.emit(new Op.Call<>(result, callee, arguments));
    }

    /** Calls the C library's function of this name for doubles, or its twin for floats. */
    Value mathematical(String name, List<Value> arguments, List<Callee.Variant> variants) {
        Type type = arguments.isEmpty() ? Scalar.VOID : arguments.getFirst().type();
        if (type != Scalar.F32 && type != Scalar.F64) {
            throw out.error("`" + name + "` of `" + type + "` is not supported");
        }
        Symbol symbol = module.libraryFunction(type == Scalar.F32 ? name + "f" : name);
        Callee callee = new Callee(symbol, null, Callee.Purity.TOTAL, variants);
        return out.emit(new Op.Call<>(type, callee, List.copyOf(arguments)));
    }
}
