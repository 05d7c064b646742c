package dev.lanewise.codegen.aarch64;

import static dev.lanewise.core.target.RegisterClass.GENERAL;
import static dev.lanewise.core.target.RegisterClass.PREDICATE;
import static dev.lanewise.core.target.RegisterClass.VECTOR;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.target.RegisterClass;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The register files, and their use in the procedure call standard. */
final class Registers {
    static final Use ZERO = new Use(new Physical(GENERAL, 31));
    static final Physical STACK_POINTER = new Physical(GENERAL, 31);

    /** Addresses slots beyond the part of the frame that grows with the vector length. */
    static final Physical SCRATCH = new Physical(GENERAL, 16);

    static final int VECTOR_BITS = 128;

    private static final List<Physical> GENERAL_SAVED = range(GENERAL, 19, 28);

    /** Holds the return address, so a function that calls must save it. */
    private static final List<Physical> LINK = range(GENERAL, 30, 30);

    /** Only their low 64 bits are kept for the caller. */
    private static final List<Physical> VECTOR_SAVED = range(VECTOR, 8, 15);

    /**
     * Never allocated are x18, which platforms reserve; x29 and x30, so that profilers can unwind;
     * and p7, which HotSpot expects to stay all true.
     */
    static final RegisterFile FILE =
            new RegisterFile(
                    join(
                            Stream.of(
                                    range(GENERAL, 8, 15),
                                    range(GENERAL, 17, 17),
                                    range(GENERAL, 0, 7),
                                    GENERAL_SAVED,
                                    range(VECTOR, 0, 7),
                                    range(VECTOR, 16, 31),
                                    VECTOR_SAVED,
                                    range(PREDICATE, 0, 6),
                                    range(PREDICATE, 8, 15))),
                    join(Stream.of(GENERAL_SAVED, LINK, VECTOR_SAVED)),
                    join(Stream.of(range(GENERAL, 0, 7), range(VECTOR, 0, 7))),
                    List.of(new Physical(GENERAL, 0), new Physical(VECTOR, 0)));

    private Registers() {}

    /** Fixed vectors and their masks live in NEON registers, scalable ones in SVE's. */
    static Storage storageOf(Type type) {
        return switch (type) {
            case Scalar scalar -> new Storage(scalar.isFloat() ? VECTOR : GENERAL, 8, false);
            case Mask mask when mask.lanes().scalable() -> new Storage(PREDICATE, 2, true);
            case Wide wide -> new Storage(VECTOR, VECTOR_BITS / 8, wide.lanes().scalable());
        };
    }

    private static List<Physical> range(RegisterClass registerClass, int first, int last) {
        return RegisterFile.numbered(registerClass, IntStream.rangeClosed(first, last).toArray());
    }

    private static List<Physical> join(Stream<List<Physical>> lists) {
        return lists.flatMap(List::stream).toList();
    }
}
