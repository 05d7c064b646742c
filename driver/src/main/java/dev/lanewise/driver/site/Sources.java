package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.Argument;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import org.objectweb.asm.Type;

/** What a site fetches for a loop, and the types in which it holds and passes it. */
public final class Sources {
    private Sources() {}

    /**
     * Every source that the arguments and guards need, each after those that it is fetched from.
     */
    public static SequencedSet<Source> of(JavaLoop loop) {
        SequencedSet<Source> ordered = new LinkedHashSet<>();
        Deque<Source> pending = new ArrayDeque<>();
        loop.arguments().forEach(argument -> sourceOf(argument).ifPresent(pending::addLast));
        loop.guards().forEach(guard -> pending.addAll(guard.sources()));
        while (!pending.isEmpty()) {
            List<Source> missing =
                    operandsOf(pending.getFirst()).stream()
                            .filter(operand -> !ordered.contains(operand))
                            .toList();
            if (missing.isEmpty()) {
                ordered.add(pending.removeFirst());
            } else {
                missing.forEach(pending::addFirst);
            }
        }
        return ordered;
    }

    /**
     * The type of a handle for the loop's kernel. Pointers are arrays, or views as {@code Object}.
     */
    public static MethodType kernelType(JavaLoop loop) {
        Type[] parameters = loop.arguments().stream().map(Sources::typeOf).toArray(Type[]::new);
        Type result = loop.isStatePacked() ? Type.LONG_TYPE : Type.VOID_TYPE;
        return MethodType.fromMethodDescriptorString(
                Type.getMethodDescriptor(result, parameters), null);
    }

    static Type typeOf(Argument argument) {
        return switch (argument) {
            case Argument.Primitive(var source) -> typeOf(source);
            case Argument.Elements(var array) -> typeOf(array);
            case Argument.Length _ -> Type.INT_TYPE;
            case Argument.StateBuffer _ -> Signature.STATE_BUFFER;
        };
    }

    /** A site's code names no class of the application, which its loader could not find. */
    static Type typeOf(Source source) {
        Type type = Type.getType(source.descriptor());
        if (source.descriptor().endsWith(";")) {
            return Type.getType(Object.class);
        }
        return type.getSort() < Type.INT ? Type.INT_TYPE : type;
    }

    private static Optional<Source> sourceOf(Argument argument) {
        return switch (argument) {
            case Argument.Primitive(var source) -> Optional.of(source);
            case Argument.Elements(var array) -> Optional.of(array);
            case Argument.Length(var array) -> Optional.of(array);
            case Argument.StateBuffer _ -> Optional.empty();
        };
    }

    /** The sources that one is fetched from. */
    public static List<Source> operandsOf(Source source) {
        return switch (source) {
            case Source.Variable _, Source.StaticField _, Source.IntConstant _ -> List.of();
            case Source.InstanceField field -> List.of(field.holder());
            case Source.Cast cast -> List.of(cast.object());
            case Source.Property property -> List.of(property.subject());
            case Source.Computed computed -> List.of(computed.left(), computed.right());
            case Source.Element element -> List.of(element.array(), element.index());
        };
    }
}
