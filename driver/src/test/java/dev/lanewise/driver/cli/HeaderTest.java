package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.testing.Command;
import dev.lanewise.testing.Command.Result;
import dev.lanewise.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code compile --header}. */
class HeaderTest extends CliFixture {
    private Result compile(Path input, String... more) {
        return lanewise(
                Stream.concat(
                                Stream.of(
                                        "compile",
                                        input,
                                        "--emit",
                                        "obj",
                                        "-o",
                                        folder.resolve("out.o"),
                                        "--header",
                                        folder.resolve("out.h")),
                                Stream.of(more))
                        .toArray());
    }

    private String runC(String body) throws IOException {
        write("main.c", "#include <stdio.h>\n#include \"out.h\"\nint main(void) {" + body + "}");
        Tool.CLANG.command("-Wall", "-Werror", "main.c", "out.o").in(folder).run().successfulOut();
        return Command.of(folder.resolve("a.out")).run().successfulOut();
    }

    @Test
    void staticMethodsAreCompiledWhole() throws IOException {
        Result result = compile(write("Blur.java", BLUR));
        assertEquals(0, result.status(), result.err());
        assertEquals(
                List.of(
                        "demo.Blur.show (line 18) is left out: the method uses the field `out`; pass it as a parameter"),
                result.err().lines().toList());
        assertContains(
                Files.readString(folder.resolve("out.h")),
                "void demo_Blur_brighten(int8_t *pixels, int32_t pixels_length);");
        assertEquals(
                "41 -1 30000",
                runC(
                        """
                        int8_t bytes[100] = {1, [99] = -9};
                        int16_t shorts[] = {29999};
                        demo_Blur_brighten(bytes, 100);
                        demo_Blur_brighten_2(shorts, 1);
                        printf("%d %d %d", bytes[0], bytes[99], shorts[0]);
                        """));
    }

    @Test
    void llvmFunctionsAreDeclared() throws IOException {
        compile(
                        write(
                                "twice.ll",
                                "define i64 @twice(i64 %x) {\n%y = add i64 %x, %x\nret i64 %y\n}"))
                .successfulOut();
        assertEquals("42", runC("printf(\"%d\", (int)twice(21));"));
    }

    @Test
    void failuresWriteNothingAndHarmNoInput() throws IOException {
        Path source = write("Blur.java", BLUR);
        Result refused = compile(source, "--method", "show");
        assertEquals(1, refused.status());
        assertContains(refused.err(), "demo.Blur.show", "the field `out`");
        Path object = folder.resolve("out.o");
        assertEquals(
                1,
                lanewise("compile", source, "--emit", "obj", "-o", object, "--header", source)
                        .status());
        assertEquals(
                2,
                lanewise("compile", source, "--emit", "obj", "-o", object, "--header", object)
                        .status());
        assertEquals(2, lanewise("compile", source, "--header", folder.resolve("out.h")).status());
        assertEquals(BLUR, Files.readString(source));
        assertFalse(Files.exists(object) || Files.exists(folder.resolve("out.h")));
    }
}
