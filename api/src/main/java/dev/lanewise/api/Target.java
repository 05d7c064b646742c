package dev.lanewise.api;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.aarch64.AArch64Target;
import dev.lanewise.codegen.x86.X86Target;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.runtime.VectorCap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine to compile for: the instructions that code may use, and a processor to tune for. */
public final class Target {
    /** The name that stands for {@link #host}. */
    public static final String NATIVE = "native";

    private final Architecture architecture;
    private final String name;
    private final List<String> requiredFeatures;
    private final Supplier<Backend> newBackend;
    private @Nullable Backend backend;

    private Target(X86Target x86) {
        architecture = Architecture.X86_64;
        name = x86.name();
        requiredFeatures = x86.requiredFeatures();
        newBackend = x86::backend;
    }

    private Target(AArch64Target aarch64) {
        architecture = Architecture.AARCH64;
        name = aarch64.name();
        requiredFeatures = aarch64.requiredFeatures();
        newBackend = () -> Backend.of(aarch64);
    }

    /** The levels and processors of an architecture. */
    public static List<String> names(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> X86Target.names();
            case AARCH64 -> AArch64Target.names();
        };
    }

    /**
     * Reads {@link #NATIVE} or one of the {@link #names}, followed by any number of {@code
     * +feature}.
     *
     * @throws IllegalArgumentException with a message for the user, if a part is unknown
     * @throws UnsupportedHostException for {@code native}, as {@link #host} does
     */
    public static Target parse(String spelling) {
        String base = spelling.split("\\+", -1)[0];
        if (base.equals(NATIVE)) {
            Target host = host();
            return spelling.equals(base)
                    ? host
                    : parse(host.name + spelling.substring(base.length()));
        }
        if (X86Target.names().contains(base)) {
            return new Target(X86Target.parse(spelling));
        }
        if (AArch64Target.recognizes(spelling)) {
            return new Target(AArch64Target.parse(spelling));
        }
        List<String> known =
                Stream.of(Architecture.values()).flatMap(each -> names(each).stream()).toList();
        throw new IllegalArgumentException(
                "unknown target '%s'; choose from %s, %s"
                        .formatted(base, NATIVE, String.join(", ", known)));
    }

    /**
     * The best target for this machine, within the JVM's {@code UseAVX} or {@code UseSVE}.
     *
     * @throws UnsupportedHostException if this JVM can run no target's code
     */
    public static Target host() {
        return of(VectorCap.applyFromJvm(Cpu.host()));
    }

    /**
     * The best target for a processor.
     *
     * @throws UnsupportedHostException if it is below every target
     */
    public static Target of(Cpu cpu) {
        return switch (cpu.architecture()) {
            case X86_64 ->
                    new Target(
                            X86Target.forHost(
                                            cpu.features(), cpu.vendor(), cpu.family(), cpu.model())
                                    .orElseThrow(Target::belowEveryTarget));
            case AARCH64 -> {
                int part = cpu.vendor().equals("ARM") ? cpu.model() : 0;
                yield new Target(AArch64Target.forHost(cpu.features(), part, cpu.sveBits()));
            }
        };
    }

    private static UnsupportedHostException belowEveryTarget() {
        return new UnsupportedHostException("the processor is older than x86-64-v2");
    }

    /** The spelling that {@link #parse} reads back; never {@code native}. */
    public String name() {
        return name;
    }

    public Architecture architecture() {
        return architecture;
    }

    /** What a processor needs to run this target's code, by LLVM's names. */
    public List<String> requiredFeatures() {
        return requiredFeatures;
    }

    /** Whether a processor, such as {@link Cpu#host}, can run this target's code. */
    public boolean runsOn(Cpu cpu) {
        return cpu.architecture() == architecture && cpu.features().containsAll(requiredFeatures);
    }

    /** The code generator, and through it the cost model. Its tables load at first use. */
    public synchronized Backend backend() {
        if (backend == null) {
            backend = newBackend.get();
        }
        return backend;
    }

    @Override
    public String toString() {
        return name;
    }
}
