package dev.lanewise.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.api.Lanewise;
import dev.lanewise.api.Target;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the examples on the module path, against the installed jars. */
class ExamplesTest {
    private static String outputOf(Executable program) throws Throwable {
        PrintStream original = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            program.execute();
        } finally {
            System.setOut(original);
        }
        return output.toString(UTF_8);
    }

    @Test
    void modulesExportOnlyWhatEmbeddersUse() {
        List<String> exported =
                Lanewise.class.getModule().getLayer().modules().stream()
                        .filter(module -> module.getName().startsWith("dev.lanewise."))
                        .flatMap(module -> module.getDescriptor().exports().stream())
                        .filter(export -> !export.isQualified())
                        .map(ModuleDescriptor.Exports::source)
                        .map(name -> name.substring("dev.lanewise.".length()))
                        .sorted()
                        .toList();
        assertEquals(
                "api codegen codegen.object core core.analysis core.interpret core.ir core.target core.text runtime transforms vplan",
                String.join(" ", exported));
    }

    @Test
    void queryRunsInVectorsAndIsShort() throws Throwable {
        long expected =
                LongStream.range(0, 1_000_000).filter(row -> row % 10 >= 5 && row % 50 < 24).sum();
        String output = outputOf(() -> FilterAndSum.main(new String[0]));
        assertTrue(output.startsWith(expected + ", in vectors of "), output);
        assertTrue(
                Files.readAllLines(Path.of("src/main/java/dev/lanewise/examples/FilterAndSum.java"))
                                .size()
                        < 60);
    }

    @ParameterizedTest
    @CsvSource({
        "x86-64-v3, x86_64, QEMU_X86_64",
        "armv8-a, aarch64, QEMU_AARCH64",
        "armv9-a, aarch64, QEMU_AARCH64"
    })
    void javaMethodIsCalledFromC(
            String target, String architecture, Tool emulator, @TempDir Path folder)
            throws Throwable {
        String output = outputOf(() -> JavaToC.main(new String[] {target, folder.toString()}));
        assertTrue(output.startsWith("vectors of "), output);
        String program = folder.resolve("program").toString();
        Tool.CLANG
                .command("--target=" + architecture + "-linux-gnu", "--ld-path=" + Tool.LLD.path())
                .with("-Wall", "-Werror", "-ffreestanding", "-nostdlib", "-static", "-I" + folder)
                .with(
                        "src/main/c/main.c",
                        "src/main/c/start.c",
                        folder + "/brighten.o",
                        "-o",
                        program)
                .run()
                .successfulOut();
        Command run =
                Target.parse(target).runsOn(Cpu.host())
                        ? Command.of(Path.of(program))
                        : emulator.command("-cpu", "max", program);
        assertEquals(0, run.run().status());
    }

    @Test
    void madeUpCostsSteerTheLaneCount() throws Throwable {
        String output = outputOf(() -> OwnTarget.main(new String[0]));
        assertEquals(
                List.of(
                        "; Abacus[splitPenalty=0.0] takes 64 lanes",
                        "; Abacus[splitPenalty=50.0] takes 32 lanes"),
                output.lines().filter(line -> line.startsWith("; ")).toList());
        assertTrue(output.contains("sext <32 x i16>"), output);
    }
}
