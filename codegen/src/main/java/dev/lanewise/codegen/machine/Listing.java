package dev.lanewise.codegen.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.codegen.machine.Operand.Label;
import java.util.HexFormat;
import java.util.List;

/**
 * A finished function, ready to encode: every register is physical, the blocks are in their final
 * order, and the prologue, epilogues and jumps are in place.
 */
public record Listing<R extends Row>(
        String name, List<Section<R>> sections, Frame frame, ConstantPool pool) {
    /**
     * The instructions from one label to the next.
     *
     * @param aligned whether this is the top of an innermost loop, to be padded with no-ops
     */
    public record Section<R extends Row>(
            Label label, boolean aligned, List<Instruction<R>> instructions) {}

    /** A label as assembly text spells it. */
    public String nameOf(Label label) {
        return localName(Integer.toString(label.id()));
    }

    /** The address of a constant as assembly text spells it. */
    public String nameOf(Operand.PoolConstant constant) {
        return poolName() + "+" + pool.offsetOf(constant);
    }

    public String poolName() {
        return localName("pool");
    }

    /** The function's name, with an underscore for each character that a symbol cannot hold. */
    public String symbol() {
        return name.replaceAll("^(?![A-Za-z_])|[^\\w.]", "_");
    }

    /** Any name, as assembly text spells it. */
    public static String quote(String symbol) {
        return '"'
                + symbol.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\R", " ")
                + '"';
    }

    /** Functions with different names share no label. */
    private String localName(String suffix) {
        String distinct =
                symbol().equals(name) ? name : HexFormat.of().formatHex(name.getBytes(UTF_8));
        return ".L" + distinct + "_" + suffix;
    }
}
