package dev.lanewise.core.ir;

/** What is known of the memory behind a pointer parameter. */
public sealed interface Pointee {
    /** Any memory at all. */
    record Unknown() implements Pointee {}

    /**
     * What a C compiler knows.
     *
     * @param exclusive LLVM's {@code noalias}: memory that is written while the function runs, and
     *     is reached through this pointer, is reached through no pointer that does not stem from it
     * @param readableBytes how much may be read at any time
     */
    record Raw(boolean exclusive, long readableBytes) implements Pointee {}

    /**
     * The elements of a Java array, all of which may be read at any time.
     *
     * @param descriptor the JVM's letter for the element type; arrays that differ in it never
     *     overlap
     * @param lengthParameter the index of the {@code i32} parameter that holds the length
     */
    record JavaArray(char descriptor, int lengthParameter) implements Pointee {}
}
