package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a loop over Latin-1 strings into the same loop over UTF-16 strings. Each {@code zext(load
 * i8)} from a string becomes a {@code load i16} at twice the offset; lengths count characters in
 * both.
 */
public final class Utf16 extends Rewriter {
    private final List<Argument> arguments;

    private Utf16(JavaLoop latin1) {
        super(latin1.function(), withWideStrings(latin1));
        arguments = latin1.arguments();
    }

    /** Empty if the loop uses no string. */
    public static Optional<JavaLoop> variantOf(JavaLoop latin1) {
        List<Argument> arguments = latin1.arguments().stream().map(Utf16::widen).toList();
        return arguments.equals(latin1.arguments())
                ? Optional.empty()
                : Optional.of(
                        new JavaLoop(
                                latin1.locals(),
                                latin1.fields(),
                                new Utf16(latin1).run(),
                                arguments,
                                latin1.guards(),
                                latin1.assumptions()));
    }

    private static Argument widen(Argument argument) {
        return argument instanceof Argument.Primitive(Source.Property(var string, var fact))
                        && fact == Fact.Of.LATIN1_LENGTH
                ? new Argument.Primitive(new Source.Property(string, Fact.Of.UTF16_LENGTH))
                : argument;
    }

    private static boolean isString(Pointee pointee, List<Argument> arguments) {
        return pointee instanceof Pointee.View(_, int length)
                && !widen(arguments.get(length)).equals(arguments.get(length));
    }

    private static Function withWideStrings(JavaLoop latin1) {
        Function narrow = latin1.function();
        Function wide = new Function(narrow.name(), narrow.returnType());
        for (Value parameter : narrow.parameters()) {
            Pointee pointee = narrow.pointee(parameter);
            if (pointee instanceof Pointee.View(_, int length)
                    && isString(pointee, latin1.arguments())) {
                pointee = new Pointee.View(Character.BYTES, length);
            }
            wide.addParameter(parameter.type(), pointee).named(parameter.name());
        }
        return wide;
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        return switch (value.op()) {
            case Op.Offset(var start, var index, _, _) when isInString(value) ->
                    out.offset(copyOf(start), copyOf(index), Character.BYTES);
            case Op.Load(_, var address, _) when isInString(address) ->
                    out.load(Scalar.I16, copyOf(address));
            case Op.Cast(_, var loaded, _)
                    when loaded.op() instanceof Op.Load(_, var address, _) && isInString(address) ->
                    copyOf(loaded);
            default -> super.rewrite(value);
        };
    }

    private boolean isInString(Value address) {
        Value start = address.op() instanceof Op.Offset(var base, _, _, _) ? base : address;
        return isString(source.pointee(start), arguments);
    }
}
