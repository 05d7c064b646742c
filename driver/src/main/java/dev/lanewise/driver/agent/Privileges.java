package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.driver.site.LookupLoader;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.Set;

/**
 * The agent's access to the JDK's internals. It goes to the module of a private class loader, since
 * the agent shares its own module with the application's class path, which must gain nothing.
 */
final class Privileges {
    private final Instrumentation instrumentation;
    private final Lookup lookup;

    Privileges(Instrumentation instrumentation) throws ReflectiveOperationException {
        this.instrumentation = instrumentation;
        lookup = LookupLoader.lookupInNewModule();
        Set<Module> us = Set.of(lookup.lookupClass().getModule());
        instrumentation.redefineModule(
                Object.class.getModule(),
                Set.of(),
                Map.of("jdk.internal.misc", us),
                Map.of("java.lang", us),
                Set.of(),
                Map.of());
        instrumentation.redefineModule(
                Instrumentation.class.getModule(),
                Set.of(),
                Map.of(),
                Map.of("sun.instrument", us),
                Set.of(),
                Map.of());
    }

    JvmInternals internals() throws ReflectiveOperationException {
        return new JvmInternals(lookup);
    }

    /**
     * Adds a transformer behind those of every agent on the command line, so that it sees the bytes
     * that the JVM will run.
     *
     * <p>The JVM calls the agents that can retransform after the others, in the order in which they
     * gained that ability. A manifest that asks for it gains it before any {@code premain} runs.
     * Ours does not ask, and gains it here.
     */
    void addLastTransformer(ClassFileTransformer transformer) {
        Class<?> type = instrumentation.getClass();
        try {
            Lookup inside = MethodHandles.privateLookupIn(type, lookup);
            long agent =
                    (long)
                            inside.findGetter(type, "mNativeAgent", long.class)
                                    .invoke(instrumentation);
            inside.findVirtual(
                            type,
                            "setHasRetransformableTransformers",
                            methodType(void.class, long.class, boolean.class))
                    .invoke(instrumentation, agent, false);
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
        instrumentation.addTransformer(transformer, true);
    }
}
