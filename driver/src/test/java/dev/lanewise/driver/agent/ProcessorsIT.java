package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static dev.lanewise.driver.agent.Application.RESULT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.testing.AArch64Jvm;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent on emulated processors, which trap an instruction that they lack. */
class ProcessorsIT {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    @TempDir Path folder;

    private Command.Result run(Command java) throws IOException {
        return Application.printingResult(folder)
                .run(java.with("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), FORCED);
    }

    private void check(Command java, String target) throws IOException {
        assertEquals(RESULT, run(java).successfulOut());
        Application app = new Application(folder);
        app.assertRanNatively("add", "sum");
        assertTrue(app.report().matches("(?s).\"target\": \"(" + target + ")\".*"), app.report());
    }

    private static Command x86(String cpu) {
        assumeTrue(Architecture.host() == Architecture.X86_64, "needs an x86-64 JDK");
        return Tool.QEMU_X86_64.command("-cpu", cpu, JAVA.toString());
    }

    @ParameterizedTest
    @CsvSource({"Nehalem, x86-64-v2", "Haswell, x86-64-v3|haswell"})
    void onX86(String cpu, String target) throws IOException {
        check(x86(cpu), target);
    }

    @Test
    void belowEveryTargetLoopsRunAsWritten() throws IOException {
        Command.Result result = run(x86("core2duo"));
        assertEquals(RESULT, result.successfulOut());
        assertEquals(1, result.err().lines().filter(line -> line.startsWith("lanewise:")).count());
        assertTrue(new Application(folder).report().contains("older than x86-64-v2"));
    }

    @Test
    void useAvxCapsTheTarget() throws IOException {
        assumeTrue(Architecture.host() == Architecture.X86_64, "needs an x86-64 JDK");
        check(Command.java("-XX:UseAVX=0"), "x86-64-v2(\\+(bmi2?|lzcnt|gfni))*");
    }

    /** qemu takes the vector length in bytes. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "cortex-a72 armv8-a|cortex-a72",
                "max,pauth=off,sve-default-vector-length=16 armv9-a[+\\w]*",
                "max,pauth=off,sve-default-vector-length=32 armv9-a[+\\w]*",
                "max,pauth=off,sve-default-vector-length=64 armv9-a[+\\w]*"
            })
    void onAArch64(String cpu, String target) throws IOException {
        check(AArch64Jvm.on(cpu), target);
    }
}
