package dev.lanewise.api;

import dev.lanewise.transforms.Remark;
import java.lang.invoke.MethodHandle;
import java.util.List;

/**
 * A function that this JVM can call, from any number of threads. Its code is freed once the handle
 * is unreachable.
 *
 * @param remarks what became of each loop
 */
public record LinkedFunction(MethodHandle handle, List<Remark> remarks) {}
