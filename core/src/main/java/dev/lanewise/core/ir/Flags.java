package dev.lanewise.core.ir;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** An immutable set of promises and permissions on an operation. Dropping one is always sound. */
public record Flags(int bits) {
    public static final Flags NONE = new Flags(0);

    /** LLVM's flags. A broken promise makes the result poison. */
    public enum Flag {
        NUW,
        NSW,
        EXACT,
        INBOUNDS,
        NNAN,
        NINF,
        NSZ,
        REASSOC;

        public String spelling() {
            return name().toLowerCase(Locale.ROOT);
        }

        @SuppressWarnings("EnumOrdinal") // The bit never leaves the process.
        private int bit() {
            return 1 << ordinal();
        }
    }

    public static Flags of(Flag... flags) {
        int bits = 0;
        for (Flag flag : flags) {
            bits |= flag.bit();
        }
        return new Flags(bits);
    }

    /** The operation, with the permission to reorder it if it is floating-point arithmetic. */
    public static <V extends Node<V>> Op<V> allowingReordering(Op<V> op) {
        if (op instanceof Op.Fma(var a, var b, var addend, var flags)) {
            return new Op.Fma<>(a, b, addend, flags.with(Flag.REASSOC));
        }
        return op instanceof Op.Binary(var kind, var a, var b, var flags) && kind.isFloat()
                ? new Op.Binary<>(kind, a, b, flags.with(Flag.REASSOC))
                : op;
    }

    public boolean has(Flag flag) {
        return (bits & flag.bit()) != 0;
    }

    public Flags with(Flag flag) {
        return new Flags(bits | flag.bit());
    }

    /** Keeps the permissions only, for an operation that may now see other operands. */
    public Flags withoutPromises() {
        return new Flags(bits & (Flag.NSZ.bit() | Flag.REASSOC.bit()));
    }

    public List<Flag> list() {
        return Arrays.stream(Flag.values()).filter(this::has).toList();
    }
}
