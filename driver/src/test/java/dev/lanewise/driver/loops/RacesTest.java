package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.Command;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** A data race is the program's fault, but it must stay as harmless as Java makes it. */
class RacesTest {
    /** A stray access could corrupt the heap, so the races get a JVM of their own. */
    @Test
    void racingIndexesAndFieldsGiveOnlyJavasExceptions() {
        String held =
                Command.java("-XX:+ErrorFileToStderr", "-XX:-CreateCoredumpOnCrash")
                        .with(ManagementFactory.getRuntimeMXBean().getInputArguments())
                        .with("-Dlanewise.calls=" + Races.CALLS)
                        .with("-cp", System.getProperty("java.class.path"), Races.class.getName())
                        .with(Races.engines().stream().map(Engine::name).toList())
                        .run()
                        .successfulOut();
        assertEquals(
                Races.engines().size() * Races.loopsOf(RacedLoops.class).size(),
                held.lines().toList().size(),
                held);
    }
}
