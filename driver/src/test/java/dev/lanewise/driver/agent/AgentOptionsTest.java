package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentOptionsTest {
    @Test
    void theDefaultsAreCautious() {
        assertEquals(
                new AgentOptions(
                        ClassFilter.DEFAULT,
                        false,
                        "native",
                        ClassPatterns.NONE,
                        false,
                        null,
                        false,
                        false,
                        Jmx.Registration.AUTO,
                        64 << 20),
                AgentOptions.parse(""));
    }

    @Test
    void everyKeyIsReadAndTheLaterValueCounts() {
        assertEquals(
                new AgentOptions(
                        new ClassFilter(ClassPatterns.parse("a.*:b.C"), ClassPatterns.parse("a.D")),
                        true,
                        "x86-64-v3+gfni",
                        ClassPatterns.ALL,
                        true,
                        Path.of("a=b.json").toAbsolutePath(),
                        true,
                        true,
                        Jmx.Registration.FALSE,
                        8192),
                AgentOptions.parse(
                        "target=native,include=a.*:b.C,exclude=a.D,compile=eager,reassociate=*,"
                                + "force=true,report=a=b.json,target=x86-64-v3+gfni,"
                                + "verify=true,perfmap=true,jmx=false,codelimit=8k"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "colour=red | unknown option 'colour'",
                "force=true, | unknown option ''",
                "force | 'force' needs a value",
                "report= | 'report' needs a value",
                "force=yes | 'yes' for force",
                "compile=%s | '%s' for compile",
                "jmx=on | 'on' for jmx",
                "codelimit=64 | '64' is not a size",
                "target=z80 | unknown target 'z80'",
                "include=a/b | 'a/b' is not a class pattern",
                "exclude=a: | '' is not a class pattern",
                "report=. | '.' is a folder",
                "report=no/such/r.json | 'no/such/r.json' does not exist"
            })
    void aMistakeIsNamed(String options, String message) {
        var e = assertThrows(IllegalArgumentException.class, () -> AgentOptions.parse(options));
        assertTrue(e.getMessage().contains(message), e.getMessage());
    }
}
