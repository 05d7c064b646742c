package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.testing.Command.Result;
import dev.lanewise.testing.Tool;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names from the input stay text in every output. {@link HtmlPageTest} has the page. */
class NamesTest extends CliFixture {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]");

    private String output(String command, String target, Object... options) throws IOException {
        Stream<Object> start =
                Stream.of(command, OddNames.jar(folder), "--force", "--target", target);
        Result result = lanewise(Stream.concat(start, Stream.of(options)).toArray());
        assertFalse(CONTROL.matcher(result.out() + result.err()).find(), result::toString);
        return result.successfulOut();
    }

    @Test
    void inText() throws IOException {
        assertContains(
                output("explain", "x86-64-v3", "--trace"),
                OddNames.CLASS_SHOWN + ".m" + OddNames.SHOWN + "sum(\"<b>\\u000a\\u001b.java:4)\n",
                OddNames.SOURCE_SHOWN + "\n",
                "when: `v" + OddNames.SHOWN + "stride` is 1\n");
    }

    @Test
    void inJson() throws IOException {
        assertContains(
                output("explain", "x86-64-v3", "--format=json"),
                "\"method\": \"m\\\"'</script><img src=x>&amp;\\\\N\\u000a\\u0000\\u001b[31m\\u009b\\u202e\\ud835\\udd4fsum\"");
    }

    @Test
    void inGraphviz() throws IOException {
        String graph = output("compile", "x86-64-v3", "--emit=dot");
        assertContains(
                Tool.GRAPHVIZ.command("-Tsvg").input(graph).run().successfulOut(),
                "&lt;/script&gt;&lt;img src=x&gt;&amp;amp;\\5CN\\0A\\00\\1B[31m");
    }

    @Test
    void inIr() throws IOException {
        String ir = output("compile", "x86-64-v3", "--emit=ir");
        assertContains(ir, "\\5CN\\0A");
        // LLVM's own names hold any byte but zero.
        Tool.LLVM_AS
                .command("--disable-output")
                .input(ir.replace("\\00", ""))
                .run()
                .successfulOut();
    }

    @ParameterizedTest
    @CsvSource({"x86-64-v3, x86_64", "armv9-a, aarch64"})
    void inAssembly(String target, String triple) throws IOException {
        assertContains(assemble(output("compile", target), triple), "</script><img src=x>");
    }

    @Test
    void namesThatDifferKeepDifferentSymbols() throws IOException {
        String loop = "(int[] a) { for (int i = 0; i < a.length; i++) a[i]++; }";
        String source =
                "class A { void 加%1$s void 减%1$s void a$b%1$s void a_b%1$s }".formatted(loop);
        String assembly =
                lanewise("compile", write("A.java", source), "--force", "--target=x86-64-v3")
                        .successfulOut();
        assertEquals(
                4,
                assemble(assembly, "x86_64")
                        .lines()
                        .filter(line -> line.contains(".globl"))
                        .count());
    }

    private static String assemble(String assembly, String triple) {
        return Tool.LLVM_MC.command("-triple=" + triple).input(assembly).run().successfulOut();
    }

    @Test
    void inMessages() throws IOException {
        Result result = lanewise("explain", write("a\u001b[2J\n.jar", "text"));
        assertContains(result.err(), "a\\u001b[2J\\u000a.jar: not a jar");
    }
}
