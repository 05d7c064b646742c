package dev.lanewise.core;

import java.util.function.Function;

/** The result of a stage that may refuse its input. An exception, by contrast, means a bug. */
public sealed interface Outcome<T> {
    record Done<T>(T value) implements Outcome<T> {}

    record Refused<T>(Refusal refusal) implements Outcome<T> {}

    static <T> Outcome<T> of(T value) {
        return new Done<>(value);
    }

    default <R> Outcome<R> then(Function<T, Outcome<R>> next) {
        return switch (this) {
            case Done(var value) -> next.apply(value);
            case Refused(var refusal) -> refusal.outcome();
        };
    }

    default <R> Outcome<R> map(Function<T, R> next) {
        return then(value -> of(next.apply(value)));
    }

    default T orElseThrow() {
        return switch (this) {
            case Done(var value) -> value;
            case Refused(var refusal) -> throw new IllegalStateException(refusal.message());
        };
    }
}
