package dev.lanewise.api.jvm;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.transforms.Kernel;

/** A loop at each end of the pipeline: as it was read, as vector IR, and as machine code. */
public record CompiledLoop(JavaLoop loop, Kernel kernel, MachineCode code) {}
