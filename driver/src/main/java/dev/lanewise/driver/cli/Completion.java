package dev.lanewise.driver.cli;

import dev.lanewise.api.Target;
import dev.lanewise.runtime.Architecture;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Prints the completion script for bash that the build puts in the archive. */
public final class Completion {
    private Completion() {}

    public static void main(String[] arguments) {
        CommandLine line = new CommandLine(new Main(Terminal::ofProcess));
        line.getSubcommands().values().forEach(it -> offerValues(it.getCommandSpec()));
        System.out.print(AutoComplete.bash("lanewise", line));
    }

    /** By itself, picocli knows no targets and spells an enum's values in capitals. */
    private static void offerValues(CommandSpec command) {
        for (OptionSpec option : List.copyOf(command.options())) {
            Class<?> type = option.auxiliaryTypes()[0];
            if (type.isEnum() || type == Target.class) {
                Stream<String> values =
                        type.isEnum()
                                ? Stream.of(type.getEnumConstants())
                                        .map(it -> it.toString().toLowerCase(Locale.ROOT))
                                : Stream.of(Architecture.values())
                                        .flatMap(it -> Target.names(it).stream());
                command.remove(option)
                        .addOption(
                                option.toBuilder().completionCandidates(values.toList()).build());
            }
        }
    }
}
