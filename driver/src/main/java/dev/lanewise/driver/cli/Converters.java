package dev.lanewise.driver.cli;

import dev.lanewise.api.Target;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.driver.agent.ClassPatterns;
import dev.lanewise.runtime.UnsupportedHostException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
    private static final Pattern LANES = Pattern.compile("(vscale *x *)?([0-9]{1,9})");
    private static final int MOST_LANES = 256;
    private static final int MOST_UNROLLING = 16;

    private Converters() {}

    static void register(CommandLine line) {
        line.registerConverter(Target.class, explaining(Target::parse))
                .registerConverter(ClassPatterns.class, explaining(ClassPatterns::parse))
                .registerConverter(Path.class, explaining(Path::of))
                .registerConverter(Lanes.class, Converters::lanes);
    }

    /** Shows a parser's own complaint, and not the name of its exception. */
    private static <T> ITypeConverter<T> explaining(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException | UnsupportedHostException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static Lanes lanes(String text) {
        Matcher matcher = LANES.matcher(text);
        int count = matcher.matches() ? Integer.parseInt(matcher.group(2)) : 0;
        if (Integer.bitCount(count) != 1 || count < 2 || count > MOST_LANES) {
            throw new TypeConversionException(
                    "'%s' is not a power of two from 2 to %d, such as 8 or 'vscale x 4'"
                            .formatted(text, MOST_LANES));
        }
        return new Lanes(count, matcher.group(1) != null);
    }

    static final class UnrollFactor implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int factor = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
            if (Integer.bitCount(factor) != 1 || factor > MOST_UNROLLING) {
                throw new TypeConversionException(
                        "'%s' is not a power of two from 1 to %d".formatted(text, MOST_UNROLLING));
            }
            return factor;
        }
    }
}
