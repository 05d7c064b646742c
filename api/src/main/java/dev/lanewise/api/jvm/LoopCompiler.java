package dev.lanewise.api.jvm;

import dev.lanewise.api.Target;
import dev.lanewise.codegen.Backend;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.Vectorizer;

/** The pipeline from a scalar loop to machine code. It is thread-safe if its trace is. */
public record LoopCompiler(Target target, Options options, Trace trace) {
    public LoopCompiler(Target target, Options options) {
        this(target, options, Trace.NONE);
    }

    /** Runs the vectorizer alone. */
    public Outcome<Kernel> vectorize(JavaLoop loop) {
        return vectorize(loop, target.backend());
    }

    private Outcome<Kernel> vectorize(JavaLoop loop, Backend backend) {
        return new Vectorizer(backend.tti(), options, trace).kernel(loop);
    }

    /** Runs the vectorizer and then the back end. */
    public Outcome<CompiledLoop> compile(JavaLoop loop) {
        Backend backend = target.backend().forOneCompilation();
        return vectorize(loop, backend)
                .then(
                        kernel ->
                                backend.compile(kernel.function(), options.verify())
                                        .map(code -> new CompiledLoop(loop, kernel, code)));
    }
}
