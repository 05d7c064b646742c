package dev.lanewise.driver.loops;

import java.util.List;
import java.util.stream.Stream;

/** The instruction sets that take turns in a campaign, and the engines that take turns in each. */
enum InstructionSet {
    SSE("SSE4.2", Engine.named("x86-64-v2")),
    AVX2("AVX2", Engine.named("x86-64-v3")),
    AVX512("AVX-512", Engine.named("x86-64-v4"), Engine.named("native")),
    NEON("NEON", Engine.named("neon"), Engine.neon("neon-dotprod", "neoverse-n1", "neoverse-n1")),
    SVE("SVE", Engine.named("sve128"), Engine.named("sve256"), Engine.named("sve512"));

    /** A program gets about 40 trials. More programs find more than more trials do. */
    private static final int THINNING = 6;

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // An engine's forked JVM starts on demand.
    private final List<Engine> engines;

    InstructionSet(String title, Engine... engines) {
        this.title = title;
        this.engines = Stream.of(engines).map(engine -> engine.withThinning(THINNING)).toList();
    }

    static InstructionSet of(int program) {
        return values()[program % values().length];
    }

    static Engine engineOf(int program) {
        List<Engine> engines = of(program).engines;
        return engines.get(program / values().length % engines.size());
    }
}
