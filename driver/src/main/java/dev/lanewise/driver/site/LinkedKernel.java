package dev.lanewise.driver.site;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.transforms.Kernel;
import java.lang.invoke.MethodHandle;

/**
 * A kernel that can be called.
 *
 * @param handle runs the kernel's function, and has the loop's {@link Sources#kernelType}
 */
public record LinkedKernel(Kernel kernel, MethodHandle handle) {
    /** Puts a loop's machine code in executable memory, for as long as the handle is reachable. */
    public static LinkedKernel install(CompiledLoop compiled) {
        NativeCode code = NativeCode.install(compiled.code().bytes());
        return new LinkedKernel(
                compiled.kernel(), code.function(Sources.kernelType(compiled.loop())));
    }
}
