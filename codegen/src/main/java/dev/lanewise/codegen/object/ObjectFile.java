package dev.lanewise.codegen.object;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import java.util.List;

/**
 * Compiled functions and variables, to be written as an ELF object or as assembly. The code is
 * position-independent, so either links into a program or a shared library.
 *
 * @param imports what the object uses and does not define
 */
public record ObjectFile(
        Backend backend,
        List<Code> functions,
        List<IrModule.Variable> variables,
        List<Symbol> imports) {
    /** A function under its name. */
    public record Code(Symbol symbol, MachineCode code) {}

    /** A relocatable ELF object. */
    public byte[] elf() {
        return new ElfWriter(backend.callLowering()).write(this);
    }

    /** Text from which {@code llvm-mc} makes an equivalent object. */
    public String assembly() {
        return AssemblyWriter.write(this);
    }
}
