package dev.lanewise.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import dev.lanewise.codegen.MachineCode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The targets that between them take every path through the selector. */
final class Targets {
    /** The three levels, and the highest with every extension. */
    static final List<String> LEVELS = List.of("x86-64-v2", "x86-64-v3", "x86-64-v4", "znver5");

    /** Also the extensions in their other encodings. */
    static final List<String> ALL =
            Stream.concat(
                            LEVELS.stream(),
                            Stream.of("x86-64-v3+avxvnni+gfni", "x86-64-v2+fma+gfni+bmi2"))
                    .toList();

    private Targets() {}

    static void assumeHostRuns(X86Target target) {
        List<String> missing = new ArrayList<>(target.requiredFeatures());
        missing.removeIf(dev.lanewise.runtime.Cpu.host()::has);
        assumeTrue(missing.isEmpty(), "needs an x86-64 CPU with " + missing);
    }

    /** Decodes a function up to its first return, and checks what each instruction needs. */
    static void assertWithinFeatures(X86Target target, MachineCode code) {
        Decoder decoder = new Decoder(Long.SIZE, new ByteArrayCodeReader(code.bytes()));
        com.github.icedland.iced.x86.Instruction decoded;
        do {
            decoded = decoder.decode();
            assertFalse(decoded.isInvalid(), code::assembly);
            for (int cpuid : decoded.getCpuidFeatures()) {
                for (Feature feature : Feature.values()) {
                    boolean allowed = target.requiredFeatures().contains(feature.spelling());
                    assertTrue(
                            allowed || feature.cpuid() != cpuid,
                            () -> feature + " in\n" + code.assembly());
                }
            }
        } while (decoded.getFlowControl() != FlowControl.RETURN);
    }
}
