package dev.lanewise.api;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.transforms.Remark;
import java.util.List;

/**
 * One function as machine code for the C calling convention.
 *
 * @param code its bytes and relocations
 * @param remarks what became of each loop
 */
public record CompiledFunction(MachineCode code, List<Remark> remarks) {}
