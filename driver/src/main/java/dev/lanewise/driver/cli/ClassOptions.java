package dev.lanewise.driver.cli;

import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.agent.ClassPatterns;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Which classes a command takes, and what it may do to their loops. */
final class ClassOptions {
    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "Jars and folders with the classes that the inputs use.")
    String classPath = "";

    @Option(
            names = "--include",
            paramLabel = "PATTERNS",
            description = "Take only these classes, such as 'demo.*:*Blur'.")
    ClassPatterns include = ClassPatterns.ALL;

    @Option(names = "--exclude", paramLabel = "PATTERNS", description = "Leave these classes out.")
    ClassPatterns exclude = ClassPatterns.NONE;

    @Option(
            names = "--reassociate",
            paramLabel = "PATTERNS",
            arity = "0..1",
            preprocessor = EverywhereUnlessAttached.class,
            description =
                    "Allow reordering floating-point sums and products, in all classes or these.")
    ClassPatterns reassociate = ClassPatterns.NONE;

    @Option(names = "--force", description = "Vectorize every legal loop, whatever it costs.")
    boolean force;

    /** Takes a value only after an equals sign, so that the bare option never swallows an input. */
    static final class EverywhereUnlessAttached implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator"))) {
                rest.push("*");
            }
            return false;
        }
    }

    ClassFilter filter() {
        return new ClassFilter(include, exclude);
    }
}
