package dev.lanewise.codegen.object;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import java.util.HexFormat;
import java.util.Locale;

/** Writes an object as assembly text. */
final class AssemblyWriter {
    private static final int BYTES_PER_LINE = 16;

    private final StringBuilder text = new StringBuilder();

    private AssemblyWriter() {}

    static String write(ObjectFile object) {
        AssemblyWriter out = new AssemblyWriter();
        object.backend().directives().forEach(out::directive);
        out.section(SectionKind.TEXT);
        for (ObjectFile.Code function : object.functions()) {
            Symbol symbol = function.symbol();
            out.define(symbol, "function", MachineCode.ALIGNMENT);
            out.text.append(function.code().body());
            out.directive(".size " + name(symbol) + ", . - " + name(symbol));
        }
        object.variables().forEach(out::variable);
        for (Symbol symbol : object.imports()) {
            out.declare(symbol);
        }
        out.section(SectionKind.STACK_NOTE);
        return out.text.toString();
    }

    private void variable(IrModule.Variable variable) {
        section(SectionKind.of(variable));
        define(variable.symbol(), "object", variable.alignment());
        long at = 0;
        for (IrModule.Pointer pointer : variable.pointers()) {
            bytes(variable, at, pointer.offset());
            directive(".quad " + name(pointer.target()) + " + " + pointer.addend());
            at = pointer.offset() + Long.BYTES;
        }
        bytes(variable, at, variable.size());
        directive(".size " + name(variable.symbol()) + ", " + variable.size());
    }

    private void bytes(IrModule.Variable variable, long start, long end) {
        long zeros = Math.clamp(variable.zerosFrom(), start, end);
        HexFormat hex = HexFormat.ofDelimiter(", ").withPrefix("0x");
        for (long at = start; at < zeros; at += BYTES_PER_LINE) {
            directive(
                    ".byte "
                            + hex.formatHex(
                                    variable.bytes(at, Math.min(at + BYTES_PER_LINE, zeros))));
        }
        if (zeros < end) {
            directive(".zero " + (end - zeros));
        }
    }

    private void section(SectionKind kind) {
        String type = kind == SectionKind.ZEROS ? "nobits" : "progbits";
        directive(".section \"" + kind.title + "\", \"" + kind.flags + "\", @" + type);
    }

    private void define(Symbol symbol, String type, int alignment) {
        declare(symbol);
        directive(".type " + name(symbol) + ", @" + type);
        directive(".p2align " + Integer.numberOfTrailingZeros(alignment));
        text.append(name(symbol)).append(":\n");
    }

    private void declare(Symbol symbol) {
        if (symbol.binding() != Symbol.Binding.LOCAL) {
            directive(
                    (symbol.binding() == Symbol.Binding.WEAK ? ".weak " : ".globl ")
                            + name(symbol));
        }
        if (symbol.visibility() != Symbol.Visibility.DEFAULT) {
            directive(
                    "." + symbol.visibility().name().toLowerCase(Locale.ROOT) + " " + name(symbol));
        }
    }

    private void directive(String line) {
        text.append('\t').append(line).append('\n');
    }

    private static String name(Symbol symbol) {
        return Listing.quote(symbol.name());
    }
}
