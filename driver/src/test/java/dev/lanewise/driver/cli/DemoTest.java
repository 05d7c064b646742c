package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.driver.cli.DemoCommand.Step;
import example.Studio;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest extends CliFixture {
    @Test
    void showsADifferenceInResults() {
        StringWriter table = new StringWriter();
        assertFalse(
                DemoCommand.compare(
                        List.of(new Step("a", 8000, "1"), new Step("b", 2000, "2")),
                        List.of(new Step("a", 1000, "1"), new Step("b", 1000, "3")),
                        new PrintWriter(table)));
        assertContains(table.toString(), "8.0x  equal", "2.0x  DIFFERENT", "4.0x", "a bug");
    }

    @Test
    void everyStepOfTheExampleVectorizes() throws URISyntaxException {
        Path classes =
                Path.of(Studio.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        String patterns = "example.Audio:example.Picture";
        assertContains(
                lanewise("explain", classes, "--include", patterns, "--target=x86-64-v3")
                        .successfulOut(),
                "Vectorized 8 of 8");
    }
}
