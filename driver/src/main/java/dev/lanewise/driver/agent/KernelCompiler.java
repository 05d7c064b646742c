package dev.lanewise.driver.agent;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LoopId;

/** Turns a loop into something that a site can call. */
@FunctionalInterface
public interface KernelCompiler {
    Outcome<LinkedKernel> compile(LoopId id, JavaLoop loop);
}
