package dev.lanewise.driver.aot;

import dev.lanewise.core.Refusal;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.runtime.aot.StoredKernel;
import dev.lanewise.runtime.aot.StoredReference;
import java.util.List;
import java.util.Optional;

/**
 * A loop with its kernels, for one target or more.
 *
 * @param verdict describes the first of them
 * @param gap why some target has none, unless that is only because it would not gain
 * @param descriptor the type of the call in front of the loop
 * @param consulted the classes on which the kernels rest, the loop's own first
 * @param awaited the classes whose initializers must set a flag
 */
record CompiledSite(
        Verdict.Vectorized verdict,
        Optional<Refusal> gap,
        String descriptor,
        List<StoredKernel> kernels,
        List<StoredReference> references,
        boolean inlines,
        List<JarClass> consulted,
        List<JarClass> awaited) {}
