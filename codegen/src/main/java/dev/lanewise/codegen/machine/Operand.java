package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An operand of a machine instruction. */
public sealed interface Operand {
    /** The set of all registers of a class. */
    long ANY = -1L;

    /** A register that an instruction reads or writes. */
    sealed interface InRegister extends Operand {
        Register register();

        /**
         * The registers that will do: bit {@code n} stands for number {@code n}. A set of one fixes
         * the operand, and the allocator copies to or from there if it must.
         */
        long allowed();

        /** This operand with each of its registers replaced. */
        default InRegister map(UnaryOperator<Register> replace) {
            return switch (this) {
                case Use(var register, long allowed) -> new Use(replace.apply(register), allowed);
                case Def(var register, long allowed, boolean early) ->
                        new Def(replace.apply(register), allowed, early);
                case Tied(var register, var source, long allowed, var kind) ->
                        new Tied(replace.apply(register), replace.apply(source), allowed, kind);
            };
        }

        /** This operand in the register that it was given. */
        default InRegister in(Physical given) {
            return switch (this) {
                case Use use -> new Use(given, use.allowed());
                case Def def -> new Def(given, def.allowed(), def.early());
                case Tied tied -> new Tied(given, given, tied.allowed(), tied.kind());
            };
        }

        /** The register that this operand reads, if it reads one. */
        @Nullable Register input();

        /** The register's number, after allocation. */
        default int number() {
            return ((Physical) register()).number();
        }
    }

    record Use(Register register, long allowed) implements InRegister {
        public Use(Register register) {
            this(register, ANY);
        }

        @Override
        public Register input() {
            return register;
        }
    }

    /**
     * A result, or a scratch register if nothing reads it.
     *
     * @param early written before all inputs are read, so that it may share a register with none
     */
    record Def(Register register, long allowed, boolean early) implements InRegister {
        public Def(Register register) {
            this(register, ANY, false);
        }

        @Override
        public @Nullable Register input() {
            return null;
        }
    }

    /**
     * A result that overwrites an input. The allocator copies {@code source} first if it lives on;
     * after allocation the two registers are one.
     */
    record Tied(Register register, Register source, long allowed, Kind kind) implements InRegister {
        /** How the source relates to the instruction's other inputs. */
        public enum Kind {
            PLAIN,
            /** It may change places with the instruction's last {@link Use} of the same class. */
            COMMUTES,
            /** It shares a register with no other input, even one that holds the same value. */
            DISTINCT
        }

        public Tied(Register register, Register source) {
            this(register, source, ANY, Kind.PLAIN);
        }

        @Override
        public Register input() {
            return source;
        }
    }

    /** Registers that the instruction destroys after it has read its inputs. It is not encoded. */
    record Clobber(RegisterClass registerClass, long registers) implements Operand {
        public boolean covers(Physical register) {
            return register.registerClass() == registerClass && (register.bit() & registers) != 0;
        }
    }

    record Immediate(long value) implements Operand {}

    /**
     * {@code base + index * scale + displacement}. The index of a gather is a vector register. The
     * row says in what unit the displacement counts.
     */
    record Memory(@Nullable Use base, @Nullable Use index, int scale, long displacement)
            implements Operand {
        public Memory(Register base, long displacement) {
            this(new Use(base), null, 1, displacement);
        }
    }

    /**
     * Read-only bytes after the code, aligned to their size rounded up to a power of two, at most
     * 64. Equal constants share one entry.
     */
    record PoolConstant(List<Byte> bytes) implements Operand {
        public PoolConstant {
            bytes = List.copyOf(bytes);
        }

        /** Little-endian lanes of {@code laneBytes} each. */
        public static PoolConstant ofLanes(int laneBytes, long... lanes) {
            List<Byte> bytes = new ArrayList<>();
            for (long lane : lanes) {
                for (int i = 0; i < laneBytes; i++) {
                    bytes.add((byte) (lane >>> (Byte.SIZE * i)));
                }
            }
            return new PoolConstant(bytes);
        }

        public static PoolConstant repeating(int laneBytes, long lane, int count) {
            long[] lanes = new long[count];
            Arrays.fill(lanes, lane);
            return ofLanes(laneBytes, lanes);
        }
    }

    /** A function or variable, whose place only the linker knows. */
    record Reference(String symbol, Part part) implements Operand {
        /** What the instruction wants of it. */
        public enum Part {
            CALL,
            ADDRESS,
            /** The word of the global offset table that holds its address. */
            GOT_ENTRY
        }

        public static Reference toData(Symbol symbol) {
            return new Reference(symbol.name(), symbol.isNearby() ? Part.ADDRESS : Part.GOT_ENTRY);
        }
    }

    /** The start of a block. */
    record Label(int id) implements Operand {}

    /** Bytes at an offset in one area of the {@link Frame}. The target places the areas. */
    record StackSlot(Area area, int offset) implements Operand, Location {
        /** The parts of the stack that a function addresses. */
        public enum Area {
            /** Slots of a fixed size. Each offset is a multiple of its slot's size. */
            FIXED,
            /** Likewise, but offsets and sizes are multiplied by {@code vscale}. */
            SCALABLE,
            /** The caller's stack arguments; offset 0 is the first. */
            ARGUMENTS
        }
    }
}
