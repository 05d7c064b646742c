package dev.lanewise.codegen.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.core.text.Printable;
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

    /** Any name, as assembly text spells it. It has no escape for what cannot be printed. */
    public static String quote(String symbol) {
        return '"' + Printable.of(symbol).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** Functions with different names share no label. */
    private String localName(String suffix) {
        String distinct =
                name.matches("[A-Za-z_][\\w.]*")
                        ? name
                        : HexFormat.of().formatHex(name.getBytes(UTF_8));
        return ".L" + distinct + "_" + suffix;
    }
}
