package dev.lanewise.codegen.target;

import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Row;
import java.util.List;
import java.util.function.Consumer;

/** Turns a finished function into bytes or text. Shared code appends the constant pool to both. */
public interface Assembler<R extends Row> {
    /** The multiple of bytes at which an aligned section starts: a power of two up to 64. */
    int loopAlignment();

    /** The last word on a section's instructions, for peepholes that need physical registers. */
    default List<Instruction<R>> polish(List<Instruction<R>> instructions) {
        return instructions;
    }

    /**
     * The code alone. A constant will be at {@code pool.start(code.length) +
     * pool.offsetOf(constant)}.
     */
    byte[] encode(Listing<R> listing, Consumer<Relocation> relocations);

    /** The code of a listing that names no symbol. */
    default byte[] encode(Listing<R> listing) {
        return encode(
                listing,
                relocation -> {
                    throw new IllegalArgumentException(relocation.symbol() + " needs a linker");
                });
    }

    /** The lines that open an assembly file, to set its syntax or architecture. */
    List<String> directives();

    /** One instruction of the listing, with no indentation. */
    String print(Instruction<R> instruction, Listing<R> listing);
}
