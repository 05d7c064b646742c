package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What is known of the program around one loop. A refusal is always a safe answer: the path that
 * needed the fact is left to Java.
 *
 * <p>Class names have slashes, and within one linkage a name stands for one class. A {@code user}
 * is the class whose code has the reference.
 */
public interface Linkage {
    /** The ways in which an instruction can use a member. */
    enum Use {
        STATIC,
        INSTANCE,
        /** A call of a private method or of a supertype's, which does not dispatch. */
        SPECIAL
    }

    /**
     * A resolved field.
     *
     * @param declarer the class that declares it
     * @param access its flags, as in a class file
     * @param constant the bits of a primitive that will never change
     */
    record Field(String declarer, int access, OptionalLong constant) {}

    /** The class that a name means to its user, with the code that the JVM runs. */
    Outcome<ClassFile> find(String name, String user);

    /** Why a cast to a class, which may be an array's, could throw a linkage error or load one. */
    Optional<Refusal> checkCast(String name, String user);

    /** Refuses a field whose use could throw a linkage error or initialize a class. */
    Outcome<Field> field(Member field, Use use, String user);

    /** Why a call could throw a linkage error or initialize a class, if it could. */
    Optional<Refusal> checkCall(Member method, Use use, String user);

    /** A guess at the exact class of an object, which is a subtype of the declared one. */
    Outcome<String> likelyClass(Source object, String declared);

    boolean isLikelyNull(Source reference);

    /** A fact about the object in a static final field, if the program is running. */
    default OptionalLong constant(Source.Property property) {
        return OptionalLong.empty();
    }
}
