package dev.lanewise.codegen;

import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.Assembler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/**
 * A compiled function: position-independent code with its entry at offset 0, then its constants. It
 * must be placed at a multiple of {@link #ALIGNMENT}.
 */
public final class MachineCode {
    public static final int ALIGNMENT = 64;

    private static final int BYTES_PER_LINE = 16;

    private final byte[] bytes;
    private final List<Relocation> relocations = new ArrayList<>();
    private final Supplier<String> heading;
    private final Supplier<String> body;

    <R extends Row> MachineCode(Listing<R> listing, Assembler<R> assembler) {
        byte[] code = assembler.encode(listing, relocations::add);
        byte[] pool = listing.pool().bytes();
        int poolStart = listing.pool().start(code.length);
        bytes = Arrays.copyOf(code, poolStart + pool.length);
        System.arraycopy(pool, 0, bytes, poolStart, pool.length);
        heading = () -> heading(listing, assembler);
        body = () -> print(listing, assembler);
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    /** Text that {@code llvm-mc} assembles. It is made on each call. */
    public String assembly() {
        return heading.get() + body();
    }

    /** The text after the function's label. */
    public String body() {
        return body.get();
    }

    /** What a linker must fill in before the code can run; nothing, if it names no symbol. */
    public List<Relocation> relocations() {
        return List.copyOf(relocations);
    }

    private static <R extends Row> String heading(Listing<R> listing, Assembler<R> assembler) {
        List<String> lines = new ArrayList<>();
        assembler.directives().forEach(directive -> lines.add("\t" + directive));
        lines.add("\t.text");
        lines.add("\t.globl " + Listing.quote(listing.name()));
        lines.add(align(ALIGNMENT));
        lines.add(Listing.quote(listing.name()) + ":");
        return String.join("\n", lines) + "\n";
    }

    private static <R extends Row> String print(Listing<R> listing, Assembler<R> assembler) {
        List<String> lines = new ArrayList<>();
        for (Listing.Section<R> section : listing.sections()) {
            if (section.aligned()) {
                lines.add(align(assembler.loopAlignment()));
            }
            lines.add(listing.nameOf(section.label()) + ":");
            section.instructions().forEach(i -> lines.add("\t" + assembler.print(i, listing)));
        }
        byte[] pool = listing.pool().bytes();
        if (pool.length > 0) {
            lines.add(align(listing.pool().alignment()) + ", 0");
            lines.add(listing.poolName() + ":");
        }
        HexFormat hex = HexFormat.ofDelimiter(", ").withPrefix("0x");
        for (int at = 0; at < pool.length; at += BYTES_PER_LINE) {
            int end = Math.min(at + BYTES_PER_LINE, pool.length);
            lines.add("\t.byte " + hex.formatHex(pool, at, end));
        }
        return String.join("\n", lines) + "\n";
    }

    private static String align(int bytes) {
        return "\t.p2align " + Integer.numberOfTrailingZeros(bytes);
    }
}
