package dev.lanewise.driver.loops;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.runtime.Cpu;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.opentest4j.TestAbortedException;

/**
 * A way to run kernels.
 *
 * @param thinning the engine runs about one trial in this many
 * @param requirement skips the calling test unless this machine has what the engine needs
 * @param emulator what runs machine code, if this machine cannot
 */
record Engine(
        String name,
        Target target,
        int thinning,
        Runnable requirement,
        Optional<GuardedJvm> emulator,
        BiFunction<LoopCompiler, JavaLoop, Outcome<LinkedKernel>> linker) {
    private static final Cpu HOST = Cpu.host();
    private static final GuardedJvm ON_HOST = GuardedJvm.onHost();

    private static final List<Engine> INTERPRETERS =
            List.of(
                    interpreted("ir-x86", "x86-64-v4", 1),
                    interpreted("ir-vscale1", "armv9-a", 1),
                    interpreted("ir-vscale4", "armv9-a", 4));

    private static final List<Engine> MACHINES =
            List.of(
                    inProcess("x86-64-v2", Target.parse("x86-64-v2")),
                    inProcess("x86-64-v3", Target.parse("x86-64-v3")),
                    inProcess("x86-64-v4", Target.parse("x86-64-v4")),
                    inProcess("native", Target.host()),
                    neon("neon", "armv8-a", "cortex-a72"),
                    sve("armv9-a", 128),
                    sve("armv8.2-a+sve", 256),
                    sve("armv9-a", 512));

    static Stream<Engine> selected() {
        return Stream.concat(INTERPRETERS.stream().filter(Engine::isSelected), selectedMachines());
    }

    /** Those that run machine code. */
    static Stream<Engine> selectedMachines() {
        return MACHINES.stream().filter(Engine::isSelected);
    }

    static Engine named(String name) {
        return MACHINES.stream()
                .filter(engine -> engine.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private boolean isSelected() {
        return Selection.ENGINES.includes(name);
    }

    boolean isAvailable() {
        try {
            requirement.run();
            return true;
        } catch (TestAbortedException lacking) {
            return false;
        }
    }

    boolean isScalable() {
        return target.requiredFeatures().contains("sve");
    }

    Engine withThinning(int other) {
        return new Engine(name, target, other, requirement, emulator, linker);
    }

    private static Engine interpreted(String name, String target, int vscale) {
        return new Engine(
                name,
                Target.parse(target),
                4,
                () -> {},
                Optional.empty(),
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
                                target.runsOn(HOST),
                                () -> "needs a CPU with " + target.requiredFeatures()),
                Optional.empty(),
                (compiler, loop) -> compiler.compile(loop).then(Engine::installRehearsed));
    }

    /** Each call is first tried between guard pages. */
    private static Outcome<LinkedKernel> installRehearsed(CompiledLoop compiled) {
        MethodHandle rehearsal =
                MethodHandles.dropReturn(standIn(compiled, ON_HOST::rehearsal).handle());
        return RewritingLoader.install(compiled)
                .map(
                        real ->
                                new LinkedKernel(
                                        real.kernel(),
                                        MethodHandles.foldArguments(real.handle(), rehearsal)));
    }

    static Engine neon(String name, String target, String cpu) {
        return aarch64(name, Target.parse(target), true, cpu);
    }

    private static Engine sve(String target, int bits) {
        return aarch64(
                "sve" + bits,
                Target.parse(target),
                bits == HOST.sveBits(),
                "max,pauth=off,sve-default-vector-length=" + bits / Byte.SIZE);
    }

    private static Engine aarch64(String name, Target target, boolean hostHasLength, String cpu) {
        if (target.runsOn(HOST) && hostHasLength) {
            return inProcess(name, target);
        }
        GuardedJvm emulator = GuardedJvm.emulating(cpu);
        return new Engine(
                name,
                target,
                6,
                GuardedJvm::assumeEmulator,
                Optional.of(emulator),
                (compiler, loop) ->
                        compiler.compile(loop).map(it -> standIn(it, emulator::executor)));
    }

    private static LinkedKernel standIn(
            CompiledLoop compiled, Function<byte[], ToLongFunction<Object[]>> runner) {
        return RewritingLoader.emulate(
                compiled.loop(), compiled.kernel(), runner.apply(compiled.code().bytes()));
    }
}
