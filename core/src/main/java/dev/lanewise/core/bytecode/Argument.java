package dev.lanewise.core.bytecode;

/** What a call site passes for one parameter of a kernel. */
public sealed interface Argument {
    /** A primitive; one that is narrower than {@code int} is passed as an {@code int}. */
    record Primitive(Source source) implements Argument {}

    /**
     * The address of element 0 of a primitive array or a view. If that is null, there is no call.
     */
    record Elements(Source array) implements Argument {}

    /** The length of an array. If the array is null, there is no call. */
    record Length(Source array) implements Argument {}

    /** The address of the {@code long[]} that receives state that is not packed. */
    record StateBuffer() implements Argument {}
}
