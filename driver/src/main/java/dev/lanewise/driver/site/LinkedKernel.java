package dev.lanewise.driver.site;

import dev.lanewise.transforms.Kernel;
import java.lang.invoke.MethodHandle;

/**
 * A kernel that can be called.
 *
 * @param handle runs the kernel's function, and has the loop's {@link Sources#kernelType}
 */
public record LinkedKernel(Kernel kernel, MethodHandle handle) {}
