package dev.lanewise.core.ir;

/** The type of a value. {@code toString} gives LLVM's spelling. */
public sealed interface Type {
    /** What one lane holds; a scalar is its own element. */
    Scalar element();

    /** The width of a lane: the element's, or for a mask that of the data that it governs. */
    default int laneBits() {
        return element().bits();
    }

    /** The type of the same shape with another element, which for a vector is not {@code i1}. */
    default Type withElement(Scalar element) {
        return this instanceof Wide wide ? new Vector(element, wide.lanes()) : element;
    }

    /** The type of a condition on values of this type: {@code i1}, or a mask of equal width. */
    default Type condition() {
        return this instanceof Wide wide ? new Mask(laneBits(), wide.lanes()) : Scalar.I1;
    }

    /** One number, truth value or address; or nothing. */
    enum Scalar implements Type {
        VOID("void", 0),
        I1("i1", 1),
        I8("i8", 8),
        I16("i16", 16),
        I32("i32", 32),
        I64("i64", 64),
        F32("float", 32),
        F64("double", 64),
        PTR("ptr", 64);

        private final String spelling;
        private final int bits;

        Scalar(String spelling, int bits) {
            this.spelling = spelling;
            this.bits = bits;
        }

        public static Scalar integer(int bits) {
            return switch (bits) {
                case 1 -> I1;
                case 8 -> I8;
                case 16 -> I16;
                case 32 -> I32;
                case 64 -> I64;
                default -> throw new IllegalArgumentException("no integer has " + bits + " bits");
            };
        }

        public int bits() {
            return bits;
        }

        public int bytes() {
            return (bits + 7) / 8;
        }

        public boolean isFloat() {
            return this == F32 || this == F64;
        }

        public boolean isInteger() {
            return !isFloat() && this != PTR && this != VOID;
        }

        /** The form in which a {@code long} holds a value of this type: sign-extended. */
        public long wrap(long value) {
            return value << -bits >> -bits;
        }

        /** The low bits of {@code value}, zero-extended. */
        public long unsigned(long value) {
            return value << -bits >>> -bits;
        }

        public long signedMin() {
            return -1L << (bits - 1);
        }

        public long signedMax() {
            return ~signedMin();
        }

        /** The bit pattern of a number in this floating-point type. */
        public long encode(double value) {
            return this == F32
                    ? Float.floatToRawIntBits((float) value)
                    : Double.doubleToRawLongBits(value);
        }

        /** The number that a bit pattern stands for in this floating-point type. */
        public double decode(long pattern) {
            return this == F32
                    ? Float.intBitsToFloat((int) pattern)
                    : Double.longBitsToDouble(pattern);
        }

        @Override
        public Scalar element() {
            return this;
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** A type with lanes. It may be any multiple or fraction of a machine register. */
    sealed interface Wide extends Type {
        Lanes lanes();

        Wide withLanes(Lanes lanes);

        /** The size, or for a mask that of the data that it governs, when {@code vscale} is 1. */
        default int minimumBits() {
            return laneBits() * lanes().minimum();
        }
    }

    /** Lanes of numbers. Addresses are scalar; a gather takes a base and a vector of indexes. */
    record Vector(Scalar element, Lanes lanes) implements Wide {
        public Vector {
            if (element.bits() < 8 || element == Scalar.PTR) {
                throw new IllegalArgumentException("no vector holds " + element);
            }
        }

        @Override
        public int laneBits() {
            return element.bits();
        }

        @Override
        public int minimumBits() {
            return element.bits() * lanes.minimum();
        }

        @Override
        public Vector withLanes(Lanes other) {
            return other.equals(lanes) ? this : new Vector(element, other);
        }

        @Override
        public String toString() {
            return "<" + lanes + " x " + element + ">";
        }
    }

    /** Lanes of truth values that govern data of one width. The target picks the representation. */
    record Mask(int laneBits, Lanes lanes) implements Wide {
        @Override
        public Scalar element() {
            return Scalar.I1;
        }

        @Override
        public Mask withLanes(Lanes other) {
            return other.equals(lanes) ? this : new Mask(laneBits, other);
        }

        @Override
        public String toString() {
            return "<" + lanes + " x i1>";
        }
    }
}
