package dev.lanewise.driver.costs;

import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.lanewise.api.Target;
import dev.lanewise.core.bytecode.ClassFile;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A change of a price or a choice shows as a change of the files that pin them. */
class ExpectationsTest {
    private static Corpus corpus;

    @BeforeAll
    static void readCorpus() throws IOException, ClassFile.MalformedException {
        corpus = Corpus.read(Corpus.BENCHMARKS);
    }

    @ParameterizedTest
    @MethodSource("dev.lanewise.driver.costs.Expectations#targets")
    void theCostModelIsAsPinned(String name) throws IOException {
        Target target = Target.parse(name);
        assertIterableEquals(
                Files.readAllLines(Expectations.fileOf(target)),
                Expectations.of(target, corpus).lines().toList(),
                "if this is meant, run `scripts/costs update` and review the diff");
    }
}
