package dev.lanewise.codegen.aarch64;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.conformance.Conformance;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the shared suite, each target on an emulated CPU that traps what the target lacks. */
class ConformanceTest {
    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({"armv8-a, cortex-a72", "neoverse-n1, neoverse-n1", "neoverse-v1, max"})
    void fixedVectors(String target, String cpu) {
        emulate(target, cpu, false, 2);
    }

    @ParameterizedTest
    @CsvSource({
        "armv8.2-a+sve, a64fx, 1",
        "armv8.2-a+sve, a64fx, 2",
        "armv8.2-a+sve, a64fx, 4",
        "neoverse-v2,   max,   1",
        "armv9-a,       max,   2",
        "neoverse-v2,   max,   4"
    })
    void scalableVectors(String target, String cpu, int vscale) {
        emulate(target, cpu, true, vscale);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onTheHost(boolean scalable) {
        Cpu host = Cpu.host();
        assumeTrue(host.has(scalable ? "sve" : "neon"), "the CPU lacks NEON or SVE");
        AArch64Target target = AArch64Target.forHost(host.features(), 0, host.sveBits());
        Conformance.check(
                Backend.of(target),
                scalable,
                target.expectedVScale(),
                new BatchRunner(directory, Command::of));
    }

    private void emulate(String name, String cpu, boolean scalable, int vscale) {
        AArch64Target target = AArch64Target.parse(name);
        String length = target.has(Feature.SVE) ? ",sve-default-vector-length=" + 16 * vscale : "";
        Command qemu = Tool.QEMU_AARCH64.command("-cpu", cpu + length);
        Conformance.check(
                Backend.of(target),
                scalable,
                vscale,
                new BatchRunner(directory, program -> qemu.with(program.toString())));
    }
}
