package dev.lanewise.driver.cli;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.Sources;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a loop that reads a volatile field, as the agent would once it had resolved the field. A
 * field of a class that cannot be found is taken to be an ordinary one.
 */
record VolatileFields(Program program) {
    Outcome<JavaLoop> refuse(JavaLoop loop) {
        for (Source source : Sources.of(loop)) {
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
}
