package dev.lanewise.driver.agent;

import dev.lanewise.api.Target;
import dev.lanewise.driver.report.Report;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.UnsupportedHostException;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:lanewise.jar}. */
public final class Agent {
    private static final int BAD_USAGE = 2;

    private Agent() {}

    public static void premain(@Nullable String text, Instrumentation instrumentation) {
        AgentOptions options;
        try {
            options = AgentOptions.parse(text == null ? "" : text);
            requireRunnable(options.target());
        } catch (IllegalArgumentException e) {
            warn(String.valueOf(e.getMessage()));
            System.exit(BAD_USAGE);
            return;
        } catch (UnsupportedHostException e) {
            warnScalar(String.valueOf(e.getMessage()));
            return;
        }
        try {
            start(options, new Privileges(instrumentation));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            warnScalar("this JVM is not supported: " + e);
        }
    }

    private static void requireRunnable(String name) {
        if (!name.equals(Target.NATIVE) && !Target.parse(name).runsOn(Cpu.host())) {
            throw new IllegalArgumentException(
                    "this machine cannot run the target '%s'; its own is %s"
                            .formatted(name, Target.host()));
        }
    }

    /** Looking up the internals also initializes {@code java.lang.invoke}, on an empty stack. */
    private static void start(AgentOptions options, Privileges privileges)
            throws ReflectiveOperationException {
        Path report = options.report();
        JvmInternals jvm = privileges.internals();
        NativeCompiler compiler = new NativeCompiler(options, jvm);
        Engine engine =
                new Engine(
                        jvm,
                        new InstalledCode(options.classes(), jvm.countAgents() == 1),
                        compiler,
                        new CompilerThread(options.eager()),
                        new Engine.Mode(options.eager(), options.force(), report != null));
        privileges.addLastTransformer(new Transformer(engine, options.classes()));
        if (report != null) {
            Runnable write =
                    () -> write(new Report(compiler.targetName(), engine.report()), report);
            Runtime.getRuntime().addShutdownHook(new Thread(write, "Lanewise report"));
        }
    }

    private static void write(Report report, Path file) {
        try {
            Files.writeString(file, report.toJson());
        } catch (IOException e) {
            warn("cannot write the report: " + e);
        }
    }

    static void warnScalar(String reason) {
        warn("loops run as written: " + reason);
    }

    static void warn(String message) {
        System.err.println("lanewise: " + message);
    }
}
