package dev.lanewise.driver.agent;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.Bindings;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.driver.verify.Originals;
import dev.lanewise.runtime.NativeCode;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What sites need of the JDK's internals to reach buffers, segments, strings and {@code boolean[]}.
 * Nothing is looked up until a hot loop needs it, and on a JDK whose internals differ such a loop
 * stays scalar.
 */
final class ViewAccess {
    private final JvmInternals jvm;
    private @Nullable ViewFacts facts;

    ViewAccess(JvmInternals jvm) {
        this.jvm = jvm;
    }

    /** Adds a getter for each {@link Source.Property} of a loop. */
    Outcome<Bindings> addProperties(JavaLoop loop, Bindings fields) {
        Map<Source, MethodHandle> getters = new LinkedHashMap<>(fields.getters());
        try {
            for (Source source : Sources.of(loop)) {
                if (source instanceof Source.Property property) {
                    getters.put(source, facts().getter(property.fact(), jvm));
                }
            }
            return Outcome.of(new Bindings(getters, fields.setters(), fields.classes()));
        } catch (ReflectiveOperationException e) {
            return unknownJdk(e).outcome();
        }
    }

    /** Makes a loop's installed code callable, for any memory. The handle keeps the code alive. */
    Outcome<LinkedKernel> link(CompiledLoop compiled, NativeCode code) {
        MethodType type = Sources.kernelType(compiled.loop());
        List<Class<?>> parameters = type.parameterList();
        try {
            ViewMemory memory = parameters.contains(Object.class) ? facts().memory() : null;
            MethodHandle handle = new PairLinker(jvm, memory).link(code, type);
            return Outcome.of(new LinkedKernel(compiled.kernel(), handle));
        } catch (ReflectiveOperationException e) {
            return parameters.contains(Object.class) || parameters.contains(boolean[].class)
                    ? unknownJdk(e).outcome()
                    : Outcome.of(new LinkedKernel(compiled.kernel(), code.function(type)));
        }
    }

    Outcome<Originals> originals() {
        try {
            return Outcome.of(RawMemory.of(jvm, facts().memory()));
        } catch (ReflectiveOperationException e) {
            return unknownJdk(e).outcome();
        }
    }

    synchronized ViewFacts facts() throws ReflectiveOperationException {
        if (facts == null) {
            facts = ViewFacts.of(jvm);
        }
        return facts;
    }

    private static Refusal unknownJdk(ReflectiveOperationException cause) {
        return new Refusal(
                Refusal.Kind.HOST,
                0,
                "on this JDK native code can reach only arrays of numbers: " + cause);
    }
}
