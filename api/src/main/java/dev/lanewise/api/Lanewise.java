package dev.lanewise.api;

import dev.lanewise.api.handle.SafeFunction;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Unstable;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.PlanPass;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.VectorizedFunction;
import dev.lanewise.transforms.Vectorizer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The vectorizer for one machine. It is immutable, and thread-safe if its cost model, passes and
 * trace are.
 *
 * <p>A function comes from a {@link FunctionBuilder}, from {@link JavaMethods} or from {@link
 * dev.lanewise.core.text.IrParser}. A loop that stays scalar is no failure: it still runs, and its
 * {@link Remark} says why. Each method throws {@link IllegalArgumentException} for a function that
 * is not well formed.
 *
 * {@snippet :
 * MethodType type = MethodType.methodType(int.class, int[].class);
 * MethodHandle sum = Lanewise.host().link(function, type).orElseThrow().handle();
 * int total = (int) sum.invokeExact(new int[] {1, 2, 3});
 * }
 */
public final class Lanewise {
    private final @Nullable Target target;
    private final Vectorizer vectorizer;

    private Lanewise(
            @Nullable Target target, TargetTransformInfo machine, Options options, Trace trace) {
        this.target = target;
        vectorizer =
                new Vectorizer(
                        Objects.requireNonNull(machine),
                        Objects.requireNonNull(options),
                        Objects.requireNonNull(trace));
    }

    /**
     * For the machine that this JVM runs on.
     *
     * @throws UnsupportedHostException if this JVM cannot run native code
     */
    public static Lanewise host() {
        return of(Target.host());
    }

    /** For one of Lanewise's own targets. */
    public static Lanewise of(Target target) {
        return new Lanewise(target, target.backend().tti(), Options.DEFAULT, Trace.NONE);
    }

    /** For a back end of one's own. All but {@link #vectorize} refuse. */
    public static Lanewise of(TargetTransformInfo machine) {
        return new Lanewise(null, machine, Options.DEFAULT, Trace.NONE);
    }

    /** What the vectorizer knows of the machine. */
    public TargetTransformInfo tti() {
        return vectorizer.target();
    }

    public Options options() {
        return vectorizer.options();
    }

    /** The same back end, with another idea of what is legal and cheap. */
    public Lanewise withTti(TargetTransformInfo machine) {
        return new Lanewise(target, machine, options(), vectorizer.trace());
    }

    /** Replaces all options, the {@linkplain #withPass passes} among them. */
    public Lanewise withOptions(Options options) {
        return new Lanewise(target, tti(), options, vectorizer.trace());
    }

    /** Adds a pass to the pipeline. The name shows in a trace. */
    @Unstable
    public Lanewise withPass(String name, PlanPass pass) {
        return withOptions(options().withPass(name, pass));
    }

    /** Shows each loop to a trace after every stage. */
    public Lanewise withTrace(Trace trace) {
        return new Lanewise(target, tti(), options(), trace);
    }

    /** Runs the vectorizer alone, for vector IR and a remark on each loop. */
    public VectorizedFunction vectorize(Function function) {
        return vectorizer.function(wellFormed(function));
    }

    /** Compiles a function to bytes with relocations. Like C, it checks only what it says. */
    public Outcome<CompiledFunction> compile(Function function) {
        return generate(vectorize(function));
    }

    private Outcome<CompiledFunction> generate(VectorizedFunction vector) {
        return target().then(
                        machine -> machine.backend().compile(vector.function(), options().verify()))
                .map(code -> new CompiledFunction(code, vector.remarks()));
    }

    /** Compiles functions, under their own names, to an ELF object and its C header. */
    public Outcome<CompiledLibrary> library(List<Function> functions) {
        return library(IrModule.of(functions));
    }

    /** Compiles a module to an ELF object and its C header. */
    public Outcome<CompiledLibrary> library(IrModule module) {
        return target().then(
                        machine -> {
                            SequencedMap<String, List<Remark>> remarks = new LinkedHashMap<>();
                            IrModule vector =
                                    module.map(
                                            function -> {
                                                VectorizedFunction result = vectorize(function);
                                                if (remarks.put(function.name(), result.remarks())
                                                        != null) {
                                                    throw new IllegalArgumentException(
                                                            "two functions are named `"
                                                                    + function.name()
                                                                    + "`");
                                                }
                                                return result.function();
                                            });
                            return new ModuleCompiler(machine, options())
                                    .generate(vector)
                                    .map(
                                            object ->
                                                    new CompiledLibrary(
                                                            object,
                                                            CHeader.of(module),
                                                            Collections.unmodifiableSequencedMap(
                                                                    remarks)));
                        });
    }

    /**
     * {@linkplain #link(Function, MethodType) Links} a static method, with the method's own type.
     */
    public Outcome<LinkedFunction> link(Method method) {
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        return JavaMethods.read(method).then(function -> link(function, type));
    }

    /**
     * Compiles a function and loads it into this JVM. Whatever the function does or declares, its
     * handle touches no memory outside its arguments and lets the collector run. An access out of
     * bounds, or a division by zero, throws after the effects that come before it. A function that
     * cannot be held to this is refused.
     *
     * @param type has a primitive for each number, and a primitive array or a {@link MemorySegment}
     *     for each pointer. It leaves out the lengths of arrays, which the handle supplies
     * @throws IllegalArgumentException if the type does not fit the function
     */
    public Outcome<LinkedFunction> link(Function function, MethodType type) {
        try {
            return target().then(Lanewise::ifRunnable)
                    .then(_ -> SafeFunction.of(wellFormed(function), type, vectorizer))
                    .then(
                            safe ->
                                    generate(safe.vectorized())
                                            .map(compiled -> load(safe, compiled)));
        } catch (UnsupportedHostException e) {
            return new Refusal(Refusal.Kind.HOST, 0, String.valueOf(e.getMessage())).outcome();
        }
    }

    private static LinkedFunction load(SafeFunction safe, CompiledFunction compiled) {
        return new LinkedFunction(
                safe.handle(NativeCode.install(compiled.code().bytes())), compiled.remarks());
    }

    private Outcome<Target> target() {
        return target != null
                ? Outcome.of(target)
                : new Refusal(
                                Refusal.Kind.HOST,
                                0,
                                "Lanewise has no back end for "
                                        + tti().name()
                                        + "; take the vector IR")
                        .outcome();
    }

    private static Outcome<Target> ifRunnable(Target target) {
        return target.runsOn(Cpu.host())
                ? Outcome.of(target)
                : new Refusal(Refusal.Kind.HOST, 0, "this processor cannot run code for " + target)
                        .outcome();
    }

    private static Function wellFormed(Function function) {
        List<String> problems = Verifier.problems(function);
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    "`" + function.name() + "` is malformed: " + String.join("; ", problems));
        }
        return function;
    }
}
