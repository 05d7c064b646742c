package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.Command.Result;
import dev.lanewise.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompileTest extends CliFixture {
    private Result compile(String target, Object... arguments) throws IOException {
        Stream<Object> command = Stream.of("compile", write("Blur.java", BLUR), "--target", target);
        return lanewise(Stream.concat(command, Stream.of(arguments)).toArray());
    }

    @Test
    void irOfOverloadsIsOneValidModule() throws IOException {
        Result result = compile("x86-64-v3", "--emit", "ir");
        assertContains(result.successfulOut(), " x i8>", " x i16>");
        assertContains(result.err(), "demo.Blur.show(Blur.java:17) stays scalar: ");
        Tool.LLVM_AS.command("--disable-output").input(result.out()).run().successfulOut();
    }

    @ParameterizedTest
    @CsvSource({
        "x86-64-v2, x86_64, xmm",
        "x86-64-v3, x86_64, ymm",
        "x86-64-v4, x86_64, zmm",
        "armv8-a, aarch64, .16b",
        "armv9-a, aarch64, ld1"
    })
    void assemblyAssembles(String target, String triple, String vectorCode) throws IOException {
        Path output = folder.resolve("blur.s");
        assertEquals("", compile(target, "--emit", "asm", "-o", output).successfulOut());
        assertContains(Files.readString(output), vectorCode);
        Tool.LLVM_MC.command("-triple=" + triple, output.toString()).run().successfulOut();
    }

    @Test
    void showsPlans() throws IOException {
        assertContains(compile("x86-64-v3", "--emit", "dot").successfulOut(), "digraph");
        assertContains(
                compile("x86-64-v3", "--emit", "vplan").successfulOut(),
                "; demo.Blur.brighten(Blur.java:5)\n",
                "store",
                "cycles");
    }

    @Test
    void traceGoesToStderr() throws IOException {
        Result traced = compile("x86-64-v3", "--method", "brighten", "--trace");
        assertEquals(compile("x86-64-v3").successfulOut(), traced.successfulOut());
        assertContains(
                traced.err(), "(Blur.java:5) after reading bytecode\ndefine", "after the back end");
    }
}
