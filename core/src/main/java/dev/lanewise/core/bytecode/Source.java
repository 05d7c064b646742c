package dev.lanewise.core.bytecode;

/**
 * A value that does not change in a loop and that the JVM side can fetch ahead of it. If fetching
 * would throw or initialize a class, the kernel is not called. Equal sources are fetched once.
 */
public sealed interface Source {
    /** The JVM's descriptor of the value's type. */
    String descriptor();

    /** A local's value at the loop's header. */
    record Variable(Local local) implements Source {
        @Override
        public String descriptor() {
            return local.descriptor();
        }
    }

    /** A field that is not volatile, by the class that declares it. */
    record InstanceField(Source holder, String owner, String name, String descriptor)
            implements Field {}

    record StaticField(String owner, String name, String descriptor) implements Field {}

    sealed interface Field extends Source {
        String owner();

        String name();

        default Member member() {
            return new Member(owner(), name(), descriptor());
        }
    }

    /** An object that turns out to be an array of primitives, or of arrays of them. */
    record Cast(Source object, String descriptor) implements Source {}

    /** An element of an array of references, at an {@code int} source plus a constant. */
    record Element(Source array, Source index, int offset, String descriptor) implements Source {}

    /** A number that describes one of the JDK's objects. If it is negative, there is no call. */
    record Property(Source subject, Fact fact) implements Source {
        @Override
        public String descriptor() {
            return fact.descriptor();
        }
    }

    /** Arithmetic on two {@code int} sources, for the index of an {@link Element}. */
    record Computed(IndexOperator operator, Source left, Source right) implements Source {
        @Override
        public String descriptor() {
            return "I";
        }
    }

    record IntConstant(int value) implements Source {
        @Override
        public String descriptor() {
            return "I";
        }
    }
}
