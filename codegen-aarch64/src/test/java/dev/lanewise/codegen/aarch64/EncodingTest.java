package dev.lanewise.codegen.aarch64;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.lanewise.codegen.aarch64.Samples.Sample;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds every row of the instruction tables against llvm-mc. */
class EncodingTest {
    private static final Pattern ENCODING =
            Pattern.compile("encoding: \\[0x(..),0x(..),0x(..),0x(..)]");

    @Test
    void textAssemblesToTheSameWord() {
        List<Sample> samples =
                Samples.operations().flatMap(row -> Samples.of(row, 12).stream()).toList();
        List<Integer> words = words(assemble("armv9-a+i8mm", samples).successfulOut());
        assertEquals(2 * samples.size(), words.size());
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            assertEquals(
                    Integer.toHexString(words.get(2 * i)),
                    Integer.toHexString(sample.word()),
                    sample.text());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"armv8-a", "armv8-a+dotprod", "armv8-a+i8mm", "armv8.2-a+sve", "armv9-a"})
    void targetHasExactlyTheRowsThatAssembleForIt(String name) {
        AArch64Target target = AArch64Target.parse(name);
        List<Sample> samples =
                Samples.operations().map(row -> Samples.of(row, 1).getFirst()).toList();
        String errors = assemble(name, samples).err();
        for (int i = 0; i < samples.size(); i++) {
            Operation row = samples.get(i).operation();
            boolean rejected = errors.contains("<stdin>:" + (2 + 2 * i) + ":");
            assertEquals(!rejected, target.has(row.opcode(), row.shape()), samples.get(i).text());
        }
    }

    @Test
    void operandThatDoesNotFitIsRefused() {
        assertFalse(Base.AND_IMMEDIATE.fits(Shape.S, 0b101));
        assertFalse(Base.LDR.fits(Shape.D, 4));
        assertFalse(Base.FMOV_IMMEDIATE.fits(Shape.D, Scalar.F64.encode(0.1)));
        assertThrows(
                IllegalArgumentException.class, () -> Base.B_IF.at(Shape.D).encode(0, 1 << 20));
    }

    /** A breakpoint follows each sample, since it is the one thing that may follow any prefix. */
    private static Command.Result assemble(String target, List<Sample> samples) {
        String directive = AArch64Target.parse(target).assembler().directives().getFirst();
        String text =
                samples.stream()
                        .map(sample -> sample.text() + "\nbrk #0\n")
                        .collect(joining("", directive + "\n", ""));
        return Tool.LLVM_MC.command("-triple=aarch64", "-show-encoding").input(text).run();
    }

    private static List<Integer> words(String listing) {
        return ENCODING.matcher(listing)
                .results()
                .map(
                        m ->
                                HexFormat.fromHexDigits(
                                        m.group(4) + m.group(3) + m.group(2) + m.group(1)))
                .toList();
    }
}
