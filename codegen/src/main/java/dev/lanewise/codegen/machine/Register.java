package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.core.target.RegisterClass;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A register before or after allocation. */
public sealed interface Register {
    RegisterClass registerClass();

    /** Selection defines each virtual register exactly once. */
    record Virtual(int id, Storage storage) implements Register {
        @Override
        public RegisterClass registerClass() {
            return storage.registerClass();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Virtual it && id == it.id;
        }

        @Override
        public int hashCode() {
            return id;
        }

        @Override
        public String toString() {
            return "%" + id;
        }
    }

    /**
     * A selector names only those that are never allocated, such as the stack pointer. To put an
     * operand in a given allocatable register, it restricts a virtual one to that register.
     *
     * @param number from 0 to 63
     */
    record Physical(RegisterClass registerClass, int number) implements Register, Location {
        /** The set of just this register, in the form of {@link InRegister#allowed}. */
        public long bit() {
            return 1L << number;
        }

        @Override
        public String toString() {
            return registerClass.name().toLowerCase(Locale.ROOT) + number;
        }
    }
}
