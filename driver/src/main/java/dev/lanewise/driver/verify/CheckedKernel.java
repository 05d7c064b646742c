package dev.lanewise.driver.verify;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.driver.site.LinkedKernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Comparison} ahead of some of a kernel's calls. On a difference the call throws
 * before it has touched the program's memory, so the site turns off and Java runs those iterations.
 */
public final class CheckedKernel {
    /** So many calls are checked in a row. Then the gap doubles, up to the widest. */
    private static final long FIRST_CALLS = 4;

    /** The interpreter is some thousand times slower than a kernel. */
    private static final long WIDEST_GAP = 1 << 18;

    /** A kernel does not do what its loop does. */
    public static final class WrongKernel extends RuntimeException {
        private static final long serialVersionUID = 1;

        WrongKernel(String message) {
            super(message, null, false, false);
        }
    }

    private final Comparison comparison;
    private final Runnable passed;
    private final Consumer<String> alarm;
    private final AtomicLong calls = new AtomicLong();
    private final AtomicReference<@Nullable String> problem = new AtomicReference<>();

    private CheckedKernel(Comparison comparison, Runnable passed, Consumer<String> alarm) {
        this.comparison = comparison;
        this.passed = passed;
        this.alarm = alarm;
    }

    /**
     * The same kernel, with checks.
     *
     * @param passed follows each check that finds no difference
     * @param alarm hears of the first difference
     */
    public static LinkedKernel wrap(
            LinkedKernel linked, Comparison comparison, Runnable passed, Consumer<String> alarm) {
        CheckedKernel checked = new CheckedKernel(comparison, passed, alarm);
        MethodType type = linked.handle().type().changeReturnType(void.class);
        try {
            Lookup lookup = MethodHandles.lookup();
            MethodHandle check =
                    lookup.bind(checked, "check", methodType(void.class, Object[].class))
                            .asCollector(Object[].class, type.parameterCount())
                            .asType(type);
            MethodHandle sample =
                    MethodHandles.guardWithTest(
                            lookup.bind(checked, "isDue", methodType(boolean.class)),
                            check,
                            MethodHandles.empty(type));
            return new LinkedKernel(
                    linked.kernel(), MethodHandles.foldArguments(linked.handle(), sample));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot bind a check", e);
        }
    }

    /** The handle calls this first. */
    boolean isDue() {
        long call = calls.incrementAndGet();
        return call <= FIRST_CALLS
                || Long.bitCount(call) == 1
                || call % WIDEST_GAP == 0
                || problem.get() != null;
    }

    /**
     * The handle calls this with the kernel's arguments. Other threads may still be in the site.
     */
    void check(Object[] arguments) {
        if (problem.get() == null) {
            try {
                comparison.differenceOn(arguments).ifPresentOrElse(this::raise, passed);
            } catch (Undecidable skipped) {
                // A later call may tell.
            }
        }
        if (problem.get() instanceof String message) {
            throw new WrongKernel(message);
        }
    }

    private void raise(String difference) {
        String message =
                "verify found that the kernel " + difference + "; the loop now runs as written";
        if (problem.compareAndSet(null, message)) {
            alarm.accept(message);
        }
    }
}
