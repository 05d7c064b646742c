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
    record JavaArray(char descriptor, int lengthParameter) implements Counted {
        /** An array of numbers; those of 16 bits are {@code short}. */
        public static JavaArray of(Type.Scalar element, int lengthParameter) {
            for (char descriptor : "BSIJFD".toCharArray()) {
                JavaArray array = new JavaArray(descriptor, lengthParameter);
                if (array.element() == element) {
                    return array;
                }
            }
            throw new IllegalArgumentException("no array holds " + element);
        }

        /** The type with which an element is loaded and stored. */
        public Type.Scalar element() {
            return switch (descriptor) {
                case 'F' -> Type.Scalar.F32;
                case 'D' -> Type.Scalar.F64;
                default -> Type.Scalar.integer(unitBytes() * Byte.SIZE);
            };
        }

        @Override
        public int unitBytes() {
            return bytesOf(descriptor);
        }
    }

    /**
     * The memory of a buffer, a segment or a string, which may overlap any other.
     *
     * @param lengthParameter the index of the {@code i32} or {@code i64} parameter with the length
     */
    record View(int unitBytes, int lengthParameter) implements Counted {}

    /**
     * Memory whose length is a parameter that is not negative. All of it may be read at any time.
     */
    sealed interface Counted extends Pointee {
        /** What the length counts. */
        int unitBytes();

        int lengthParameter();

        /**
         * The number of indexes, from 0, at which an access lies inside.
         *
         * @param scale the bytes from one index to the next: those of a unit, or of the access
         */
        default <V extends Node<V>> V indexCount(Emitter<V> out, V length, int scale, int bytes) {
            int units = bytes / unitBytes();
            if (units == 1) {
                return length;
            }
            return scale == bytes
                    ? out.binary(BinaryOp.LSHR, length, Integer.numberOfTrailingZeros(units))
                    : out.binary(BinaryOp.SMAX, out.binary(BinaryOp.SUB, length, units - 1), 0);
        }
    }

    /** The size of the primitive type that the JVM names by a letter. */
    static int bytesOf(char descriptor) {
        return switch (descriptor) {
            case 'J', 'D' -> Long.BYTES;
            case 'I', 'F' -> Integer.BYTES;
            case 'S', 'C' -> Short.BYTES;
            default -> 1;
        };
    }
}
