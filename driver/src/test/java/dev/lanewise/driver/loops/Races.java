package dev.lanewise.driver.loops;

import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/**
 * Runs each of {@link RacedLoops} through its real call site while another thread changes its
 * inputs, on each of the host's instruction sets. It prints a line for each loop that has held.
 */
final class Races {
    static final int CALLS = Integer.getInteger("lanewise.calls", 4000);

    /** A loop runs on until it has met so many bad inputs, however the threads are scheduled. */
    private static final int EXCEPTIONS = CALLS / 200;

    /** Pauses in every kind of state let a loop meet them even where the threads share a core. */
    private static final int PAUSE_INTERVAL = 1021;

    private Races() {}

    /** Takes the names of engines. */
    public static void main(String[] args) throws Exception {
        for (String engine : args) {
            race(Engine.named(engine));
        }
    }

    static List<Engine> engines() {
        return Engine.selectedMachines()
                .filter(it -> it.emulator().isEmpty() && it.isAvailable())
                .toList();
    }

    static List<Method> loopsOf(Class<?> subject) {
        return Arrays.stream(subject.getDeclaredMethods())
                .filter(method -> method.getModifiers() == 0)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private static void race(Engine engine) throws Exception {
        LoopCompiler compiler = new LoopCompiler(engine.target(), Options.DEFAULT.withForce(true));
        RewritingLoader loader =
                new RewritingLoader(
                        Map.of(RacedLoops.class.getName(), classFile()),
                        (_, loop) -> compiler.compile(loop).then(RewritingLoader::install));
        Class<?> type = loader.loadClass(RacedLoops.class.getName());
        Object subject = type.getConstructor().newInstance();
        AtomicBoolean isOver = new AtomicBoolean();
        Thread other =
                Thread.ofPlatform().daemon().start(() -> disturb((IntConsumer) subject, isOver));
        for (Method loop : loopsOf(type)) {
            loop.setAccessible(true);
            int exceptions = 0;
            for (int calls = 0; calls < CALLS || exceptions < EXCEPTIONS; calls++) {
                exceptions += throwsAsJavaWould(loop, subject) ? 1 : 0;
                ((Runnable) subject).run();
            }
            LoopReport report =
                    loader.loops().stream()
                            .filter(it -> it.method().equals(loop.getName()))
                            .findFirst()
                            .orElseThrow();
            if (report.nativeCalls().orElse(0) == 0
                    || !report.verdict().status().equals("vectorized")) {
                throw new AssertionError(
                        "no kernel ran to the end on " + engine.name() + ": " + report);
            }
            System.out.println(
                    engine.name() + " " + loop.getName() + ": " + exceptions + " exceptions");
        }
        isOver.set(true);
        other.join();
    }

    private static void disturb(IntConsumer subject, AtomicBoolean isOver) {
        for (int step = 0; step % 2 != 0 || !isOver.get(); step++) {
            subject.accept(step);
            if (step % PAUSE_INTERVAL == 0) {
                LockSupport.parkNanos(1000);
            }
        }
    }

    private static boolean throwsAsJavaWould(Method loop, Object subject)
            throws ReflectiveOperationException {
        try {
            loop.invoke(subject);
            return false;
        } catch (InvocationTargetException e) {
            return switch (e.getCause()) {
                case IndexOutOfBoundsException _, NullPointerException _, ArithmeticException _ ->
                        true;
                case null, default -> throw e;
            };
        }
    }

    private static byte[] classFile() throws IOException {
        try (InputStream stream = RacedLoops.class.getResourceAsStream("RacedLoops.class")) {
            return stream.readAllBytes();
        }
    }
}
