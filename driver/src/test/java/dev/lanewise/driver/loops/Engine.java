package dev.lanewise.driver.loops;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.runtime.Cpu;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * A way to run kernels.
 *
 * @param thinning the engine runs about one trial in this many
 * @param requirement skips the calling test unless this machine has what the engine needs
 */
record Engine(
        String name,
        Target target,
        int thinning,
        Runnable requirement,
        BiFunction<LoopCompiler, JavaLoop, Outcome<LinkedKernel>> linker) {
    private static final List<Engine> ALL =
            List.of(
                    interpreted("ir-x86", "x86-64-v4", 1),
                    interpreted("ir-vscale1", "armv9-a", 1),
                    interpreted("ir-vscale4", "armv9-a", 4),
                    inProcess("x86-64-v2", Target.parse("x86-64-v2")),
                    inProcess("x86-64-v3", Target.parse("x86-64-v3")),
                    inProcess("x86-64-v4", Target.parse("x86-64-v4")),
                    inProcess("native", Target.host()),
                    aarch64("neon", "armv8-a", 0),
                    aarch64("sve128", "armv9-a", 128),
                    aarch64("sve256", "armv8.2-a+sve", 256),
                    aarch64("sve512", "armv9-a", 512));

    static Stream<Engine> selected() {
        return ALL.stream().filter(engine -> Selection.ENGINES.includes(engine.name));
    }

    private static Engine interpreted(String name, String target, int vscale) {
        return new Engine(
                name,
                Target.parse(target),
                4,
                () -> {},
                (compiler, loop) ->
                        compiler.vectorize(loop)
                                .map(
                                        kernel ->
                                                RewritingLoader.emulate(
                                                        loop,
                                                        kernel,
                                                        new InterpretedKernel(
                                                                loop, kernel, vscale))));
    }

    private static Engine inProcess(String name, Target target) {
        return new Engine(
                name,
                target,
                1,
                () ->
                        Assumptions.assumeTrue(
                                target.runsOn(Cpu.host()),
                                "needs a CPU with " + target.requiredFeatures()),
                (compiler, loop) -> compiler.compile(loop).then(RewritingLoader::install));
    }

    private static Engine aarch64(String name, String targetName, int sveBits) {
        Target target = Target.parse(targetName);
        if (target.runsOn(Cpu.host()) && (sveBits == 0 || sveBits == Cpu.host().sveBits())) {
            return inProcess(name, target);
        }
        Emulator emulator =
                new Emulator(
                        sveBits == 0
                                ? "cortex-a72"
                                : "max,pauth=off,sve-default-vector-length=" + sveBits / Byte.SIZE);
        return new Engine(
                name,
                target,
                6,
                Emulator::assumeInstalled,
                (compiler, loop) ->
                        compiler.compile(loop)
                                .map(
                                        compiled ->
                                                RewritingLoader.emulate(
                                                        loop,
                                                        compiled.kernel(),
                                                        emulator.load(compiled.code().bytes()))));
    }
}
