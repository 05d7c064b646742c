package dev.lanewise.driver.costs;

import dev.lanewise.api.Target;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.transforms.Kernel;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The text that pins what the cost model says of one target. */
final class Expectations {
    private static final String ROW = "%-32s %-12s %6s  %-9s %7s %7s %9s %7s\n";

    private Expectations() {}

    static List<String> targets() {
        return Stream.of(Architecture.values()).flatMap(it -> Target.names(it).stream()).toList();
    }

    static Path fileOf(Target target) {
        return Path.of("src/test/resources/costs", target.name() + ".txt");
    }

    static String of(Target target, Corpus corpus) {
        StringBuilder text = new StringBuilder();
        text.append("# The cost model of " + target + ". `scripts/costs update` writes this.\n\n");
        text.append("# Loops: the choice, the main loop's cycles, and peak+invariant registers.\n");
        text.append(
                ROW.formatted(
                        "", "lanes", "unroll", "tail", "cycles", "vector", "predicate", "general"));
        corpus.subjects().forEach(subject -> text.append(row(subject, target)));
        return text + OperationCosts.print(target.backend().tti());
    }

    private static String row(Subject subject, Target target) {
        return switch (subject.compile(target)) {
            case Outcome.Done(var loop) -> row(subject.label(), loop.kernel());
            case Outcome.Refused(var refusal) ->
                    "%-32s scalar (%s)\n".formatted(subject.label(), lower(refusal.kind()));
        };
    }

    private static String row(String label, Kernel kernel) {
        return ROW.formatted(
                label,
                kernel.choice().lanes(),
                kernel.choice().unroll(),
                lower(kernel.choice().tail()),
                kernel.prediction().mainLoop(),
                registers(kernel, RegisterClass.VECTOR),
                registers(kernel, RegisterClass.PREDICATE),
                registers(kernel, RegisterClass.GENERAL));
    }

    private static String registers(Kernel kernel, RegisterClass registers) {
        var usage = kernel.prediction().registers();
        return usage.peak().get(registers) + "+" + usage.invariant().get(registers);
    }

    static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
