package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.Gates;
import dev.lanewise.driver.site.Heat;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One loop's switch among the {@link Gates}. While it is cold it adds up the loop's heat, and the
 * loop gets a {@link Site} only once it is hot.
 */
final class Switch extends MutableCallSite implements LongFunction<@Nullable MethodHandle> {
    // Only their identities matter. Both exist from the start, so turning off needs no memory.
    static final MethodHandle COLD = newMarker();
    static final MethodHandle OFF = newMarker();

    private static final int PROBED_FRAMES = 500;

    private final ClassSites owner;
    private final int number;
    private volatile @Nullable Site site;

    /** The number is the loop's among those of its class. */
    Switch(ClassSites owner, int number) {
        super(COLD);
        this.owner = owner;
        this.number = number;
    }

    private static MethodHandle newMarker() {
        try {
            return MethodHandles.lookup()
                    .findStatic(Switch.class, "newMarker", methodType(MethodHandle.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no newMarker", e);
        }
    }

    /** The handle for one entry of the loop, or null. */
    @Override
    public @Nullable MethodHandle apply(long lengths) {
        try {
            return handleForEntry(lengths);
        } catch (StackOverflowError tryAtNextEntry) {
            return null;
        } catch (RuntimeException | Error failure) {
            // The JVM repeats a failure to link, even for lack of memory, and each entry would pay.
            change(OFF);
            if (site instanceof Site known) {
                known.failed(failure);
            } else {
                owner.record(number).decide(new Verdict.Failed(failure));
                owner.engine.control().countError();
            }
            return null;
        }
    }

    private @Nullable MethodHandle handleForEntry(long lengths) {
        Site known = site;
        if (known == null) {
            long heat =
                    owner.warm(
                            number,
                            lengths == Gates.UNKNOWN ? Heat.BLIND_ENTRY : Heat.ENTRY + lengths);
            if (heat < Heat.HOT && !owner.engine.mode().eager()) {
                return null;
            }
            probeStack(PROBED_FRAMES);
            known = start();
        }
        return known.handleForEntry();
    }

    /**
     * Overflows now if the work ahead might, for a class whose initializer overflows is lost to the
     * whole JVM. The loop then tries again at its next entry.
     */
    private static void probeStack(int frames) {
        if (frames > 0) {
            probeStack(frames - 1);
        }
    }

    private synchronized Site start() {
        Site known = site;
        if (known == null) {
            known = new Site(owner, number, this);
            site = known;
        }
        return known;
    }

    /** Has each entry ask the site again. */
    void cool() {
        change(COLD);
    }

    /** Gives every entry a handle, or null to leave the loop alone. */
    void fix(@Nullable MethodHandle handle) {
        change(handle == null ? OFF : MethodHandles.constant(MethodHandle.class, handle));
    }

    /** The JIT compilers discard the code of the loop's method, and of those that inlined it. */
    private void change(MethodHandle target) {
        if (!getTarget().equals(target)) {
            setTarget(target);
        }
    }
}
