package dev.lanewise.driver.cli;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.Argument;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a loop that reads a volatile field, as the agent would once it had resolved the field. A
 * field of a class that cannot be found is taken to be an ordinary one.
 */
record VolatileFields(Program program) {
    Outcome<JavaLoop> refuse(JavaLoop loop) {
        List<Source> fetched =
                loop.arguments().stream().flatMap(a -> sourceOf(a).stream()).toList();
        for (Source source : Graphs.postorder(fetched, VolatileFields::parts)) {
            Optional<ClassFile.Field> field = resolve(source).filter(ClassFile.Field::isVolatile);
            if (field.isPresent()) {
                String message =
                        "the loop reads the volatile field `%s`; read it into a local before the loop"
                                .formatted(field.get().name());
                return new Refusal(Refusal.Kind.FIELD, 0, message).outcome();
            }
        }
        return Outcome.of(loop);
    }

    private Optional<ClassFile.Field> resolve(Source source) {
        return switch (source) {
            case Source.InstanceField(_, var owner, var name, var type) ->
                    resolve(owner, name, type);
            case Source.StaticField(var owner, var name, var type) -> resolve(owner, name, type);
            case Source.Variable _, Source.Element _, Source.IntConstant _ -> Optional.empty();
        };
    }

    /** Interfaces need no search, since none of their fields is volatile. */
    private Optional<ClassFile.Field> resolve(String owner, String name, String descriptor) {
        return Graphs.reversePostorder(owner, this::superclass).stream()
                .flatMap(type -> program.find(type).stream())
                .flatMap(type -> type.field(name, descriptor).stream())
                .findFirst();
    }

    private List<String> superclass(String type) {
        return program.find(type).flatMap(ClassFile::superclass).stream().toList();
    }

    private static Optional<Source> sourceOf(Argument argument) {
        return switch (argument) {
            case Argument.Primitive(var source) -> Optional.of(source);
            case Argument.Elements(var array) -> Optional.of(array);
            case Argument.Length(var array) -> Optional.of(array);
            case Argument.StateBuffer() -> Optional.empty();
        };
    }

    private static List<Source> parts(Source source) {
        return switch (source) {
            case Source.InstanceField field -> List.of(field.holder());
            case Source.Element element -> List.of(element.array(), element.index());
            case Source.Variable _, Source.StaticField _, Source.IntConstant _ -> List.of();
        };
    }
}
