package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register.Physical;

/** A place that holds a value after register allocation. */
public sealed interface Location permits Physical, StackSlot {}
