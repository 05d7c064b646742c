package dev.lanewise.driver.agent;

import dev.lanewise.api.Target;
import dev.lanewise.core.Refusal;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.CodeSpace;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.UnsupportedHostException;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:lanewise.jar}. */
public final class Agent {
    private static final int BAD_USAGE = 2;

    /** Every copy of the jar on a command line leads to this one class. */
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private Agent() {}

    public static void premain(@Nullable String text, Instrumentation instrumentation) {
        AgentOptions options;
        try {
            options = AgentOptions.parse(text == null ? "" : text);
        } catch (IllegalArgumentException e) {
            reject(String.valueOf(e.getMessage()));
            return;
        }
        if (STARTED.getAndSet(true)) {
            warn("the agent is named twice, and only the first one's options count");
            return;
        }
        try {
            requireRunnable(options.target());
            start(options, new Privileges(instrumentation));
        } catch (UnsupportedHostException e) {
            standAside(options, String.valueOf(e.getMessage()));
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            standAside(options, "this JVM is not supported: " + e);
        }
    }

    private static void requireRunnable(String name) {
        Architecture.host();
        try {
            if (!name.equals(Target.NATIVE) && !Target.parse(name).runsOn(Cpu.host())) {
                reject(
                        "this machine cannot run the target '%s'; its own is %s"
                                .formatted(name, Target.host()));
            }
        } catch (IllegalArgumentException e) {
            reject(String.valueOf(e.getMessage()));
        }
    }

    private static void reject(String mistake) {
        warn(mistake);
        System.exit(BAD_USAGE);
    }

    /** Looking up the internals also initializes {@code java.lang.invoke}, on an empty stack. */
    private static void start(AgentOptions options, Privileges privileges)
            throws ReflectiveOperationException {
        JvmInternals jvm = privileges.internals();
        CompilerThread thread = new CompilerThread(options.eager());
        Consumer<AgentMXBean> publish = bean -> Jmx.register(bean, options.jmx(), jvm);
        Control control = new Control(new CodeSpace(options.codeLimit()), thread.queue(), publish);
        NativeCompiler compiler = new NativeCompiler(options, jvm, control);
        Engine engine =
                new Engine(
                        jvm,
                        new Switchboards(jvm),
                        new InstalledCode(options.classes(), jvm.countAgents() == 1),
                        compiler,
                        thread,
                        control,
                        new Engine.Mode(
                                options.eager(), options.force(), options.report() != null));
        privileges.addLastTransformer(new Transformer(engine, options.classes()));
        if (options.jmx() == Jmx.Registration.TRUE) {
            control.publish();
        }
        if (options.report() instanceof Path file) {
            writeAtExit(file, () -> report(compiler, engine));
        }
    }

    private static Report report(NativeCompiler compiler, Engine engine) {
        List<LoopReport> loops = new ArrayList<>(engine.report());
        compiler.obstacle().ifPresent(refusal -> loops.addFirst(everyLoop(refusal)));
        return new Report(compiler.targetName(), loops);
    }

    /** Touches no class. */
    private static void standAside(AgentOptions options, String reason) {
        Refusal refusal = runAsWritten(reason);
        if (options.report() instanceof Path file) {
            writeAtExit(file, () -> new Report(options.target(), List.of(everyLoop(refusal))));
        }
    }

    private static LoopReport everyLoop(Refusal refusal) {
        return new LoopReport("*", "", 0, new Verdict.Scalar(refusal));
    }

    private static void writeAtExit(Path file, Supplier<Report> report) {
        Runnable write =
                () -> {
                    try {
                        Files.writeString(file, report.get().toJson());
                    } catch (IOException | RuntimeException | Error e) {
                        warn("cannot write the report: " + e);
                    }
                };
        Runtime.getRuntime().addShutdownHook(new Thread(write, "Lanewise report"));
    }

    /** Tells the user why no loop will get a kernel. */
    static Refusal runAsWritten(String reason) {
        warn("loops run as written: " + reason);
        return new Refusal(Refusal.Kind.HOST, 0, reason);
    }

    static void warn(String message) {
        System.err.println("lanewise: " + message);
    }
}
