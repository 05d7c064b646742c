package dev.lanewise.driver.agent;

import dev.lanewise.core.Refusal;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.ClassRewriter;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Hands the application's classes to the engine as they load.
 *
 * <p>A class that is redefined or retransformed gets no calls, since whoever asked for that may
 * still change it. Its kernels then serve only the activations of the old code, which they match.
 * Those that have inlined its methods are turned off.
 */
final class Transformer implements ClassFileTransformer {
    private final Engine engine;
    private final ClassFilter classes;
    private final ProtectionDomain ownDomain = Transformer.class.getProtectionDomain();
    private final AtomicBoolean warned = new AtomicBoolean();

    Transformer(Engine engine, ClassFilter classes) {
        this.engine = engine;
        this.classes = classes;
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (redefined != null) {
            engine.installed().redefining(redefined);
            return null;
        }
        if (name == null || (name.startsWith("dev/lanewise/") && ownDomain.equals(domain))) {
            return null;
        }
        String className = name.replace('/', '.');
        try {
            InstalledCode.Seen file = engine.installed().loading(module, name, domain, classFile);
            if (loader == null || isInJdk(module, loader) || !classes.accepts(className)) {
                return null;
            }
            if (ClassRewriter.knowsVersionOf(classFile)) {
                return engine.prepare(module, name, file, classFile);
            }
            skipNewerVersion(className);
        } catch (RuntimeException | Error bug) {
            engine.skipClass(className, new Verdict.Failed(bug));
        }
        return null;
    }

    /** The JDK's tools are defined by the application's loader. */
    private static boolean isInJdk(Module module, ClassLoader loader) {
        return loader.equals(ClassLoader.getPlatformClassLoader())
                || (module.isNamed() && module.getName().startsWith("jdk."));
    }

    private void skipNewerVersion(String className) {
        String reason = "the class file's version is too new; update Lanewise";
        engine.skipClass(className, new Verdict.Scalar(new Refusal(Refusal.Kind.LIMIT, 0, reason)));
        if (!warned.getAndSet(true)) {
            Agent.warn(className + " and classes like it run as written: " + reason);
        }
    }
}
