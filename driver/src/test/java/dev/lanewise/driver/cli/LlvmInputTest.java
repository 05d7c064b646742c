package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LlvmInputTest extends CliFixture {
    @Test
    void everyStageIsShown() throws IOException {
        Path file = write("clear.ll", CLEAR);
        assertContains(
                lanewise("explain", file, "--target", "x86-64-v3").successfulOut(),
                "clear(clear.ll:5)",
                "vectorized: 8 lanes");
        Map.of("ir", "<8 x i32>", "vplan", "loop main", "dot", "digraph", "asm", "ymm")
                .forEach(
                        (stage, part) ->
                                assertContains(
                                        lanewise(
                                                        "compile",
                                                        file,
                                                        "--target",
                                                        "x86-64-v3",
                                                        "--unroll",
                                                        1,
                                                        "--emit",
                                                        stage)
                                                .successfulOut(),
                                        part));
    }

    @Test
    void objectsHoldFunctionsOrKernels() throws IOException {
        Path object = folder.resolve("out.o");
        lanewise("compile", write("clear.ll", CLEAR), "--emit", "obj", "-o", object)
                .successfulOut();
        assertContains(Files.readString(object, ISO_8859_1), "ELF", "\0clear\0");
        lanewise("compile", write("Blur.java", BLUR), "--force", "--emit", "obj", "-o", object)
                .successfulOut();
        assertContains(Files.readString(object, ISO_8859_1), "ELF", "\0demo.Blur.brighten.2\0");
        assertEquals(
                Main.BAD_USAGE,
                lanewise("compile", folder.resolve("clear.ll"), "--emit", "obj").status());
    }

    @Test
    void errorNamesFileLineAndColumn() throws IOException {
        Path file = write("bad.ll", CLEAR.replace("store", "store volatile"));
        Result result = lanewise("compile", file);
        assertEquals(Main.BAD_INPUT, result.status());
        assertEquals(
                "lanewise: " + file + ":7:9: the keyword `volatile` is not supported",
                result.err().strip());
    }
}
