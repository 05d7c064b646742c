package dev.lanewise.core.bytecode;

import java.util.List;

/** What must hold of the references that a call site fetches, or else there is no call. */
public sealed interface Guard {
    /** The references that it tests. */
    default List<Source> sources() {
        return switch (this) {
            case NotNull(var reference) -> List.of(reference);
            case Null(var reference) -> List.of(reference);
            case ExactClass(var object, _) -> List.of(object);
            case InstanceOf(var object, _) -> List.of(object);
            case Distinct(var first, var second) -> List.of(first, second);
        };
    }

    record NotNull(Source reference) implements Guard {}

    /** The loop makes no other use of the reference. */
    record Null(Source reference) implements Guard {}

    /** The class is named as the loop's {@link Linkage} names it. */
    record ExactClass(Source object, String className) implements Guard {}

    record InstanceOf(Source object, String className) implements Guard {}

    record Distinct(Source first, Source second) implements Guard {}
}
