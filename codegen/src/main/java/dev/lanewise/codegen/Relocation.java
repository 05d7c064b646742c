package dev.lanewise.codegen;

/**
 * A place that the linker fills in.
 *
 * @param type ELF's number for how, which depends on the architecture
 */
public record Relocation(long offset, String symbol, int type, long addend) {
    public Relocation movedBy(long distance) {
        return new Relocation(offset + distance, symbol, type, addend);
    }
}
