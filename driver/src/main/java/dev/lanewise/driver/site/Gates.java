package dev.lanewise.driver.site;

import dev.lanewise.driver.site.HotSpot.DontInline;
import dev.lanewise.driver.site.HotSpot.ForceInline;
import dev.lanewise.driver.site.HotSpot.Stable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten loops ask for their sites. This is a {@link Template}: the agent defines its copy
 * in {@code java.base}, where every loader and module sees it and HotSpot heeds its annotations.
 *
 * <p>Each site has a <em>switch</em>, a call site whose target gives the handle to call, or null.
 * The JIT compilers fold the whole way to that answer, and discard their code when the target
 * changes. So a loop that is left to Java keeps no trace of its call, and a live one has no test.
 *
 * <p>A switch whose target is the {@code cold} one is asked at each entry instead, as a {@link
 * LongFunction} of the lengths of the loop's arrays. The {@code off} one stands for null.
 */
public final class Gates {
    public static final int PAGE_SIZE = 256;

    /** The lengths that a switch is told if the references include no primitive array. */
    public static final long UNKNOWN = -1;

    static final int MOST_REFERENCES = 4;

    @Stable private final MutableCallSite[][] pages;
    @Stable private final MethodHandle cold;
    @Stable private final MethodHandle off;

    /** The class data of a {@link GateHolder} lists the pages of switches and those two targets. */
    public Gates(Lookup holder) {
        try {
            pages = MethodHandles.classDataAt(holder, "_", MutableCallSite[][].class, 0);
            cold = MethodHandles.classDataAt(holder, "_", MethodHandle.class, 1);
            off = MethodHandles.classDataAt(holder, "_", MethodHandle.class, 2);
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @ForceInline
    public @Nullable MethodHandle enter(int gate) {
        return enter(gate, null, null, null, null);
    }

    @ForceInline
    public @Nullable MethodHandle enter(int gate, @Nullable Object a) {
        return enter(gate, a, null, null, null);
    }

    @ForceInline
    public @Nullable MethodHandle enter(int gate, @Nullable Object a, @Nullable Object b) {
        return enter(gate, a, b, null, null);
    }

    @ForceInline
    public @Nullable MethodHandle enter(
            int gate, @Nullable Object a, @Nullable Object b, @Nullable Object c) {
        return enter(gate, a, b, c, null);
    }

    /** The handle that advances a loop which uses the given references; null to leave it alone. */
    @ForceInline
    public @Nullable MethodHandle enter(
            int gate,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d) {
        try {
            MutableCallSite site = pages[gate / PAGE_SIZE][gate % PAGE_SIZE];
            MethodHandle target = site.getTarget();
            if (target.equals(off)) {
                return null;
            }
            return target.equals(cold)
                    ? ask(site, a, b, c, d)
                    : (MethodHandle) target.invokeExact();
        } catch (Throwable outOfStackOrMemory) {
            return null;
        }
    }

    @ForceInline
    public boolean isLive(int gate) {
        try {
            MethodHandle target = pages[gate / PAGE_SIZE][gate % PAGE_SIZE].getTarget();
            return !target.equals(cold) && !target.equals(off);
        } catch (Throwable outOfStackOrMemory) {
            return false;
        }
    }

    @DontInline
    private static @Nullable MethodHandle ask(
            MutableCallSite site,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d) {
        long lengths = add(add(add(add(UNKNOWN, a), b), c), d);
        return (MethodHandle) ((LongFunction<?>) site).apply(lengths);
    }

    private static long add(long lengths, @Nullable Object reference) {
        boolean isPrimitiveArray =
                reference != null
                        && reference.getClass().isArray()
                        && !(reference instanceof Object[]);
        return isPrimitiveArray ? Math.max(0, lengths) + Array.getLength(reference) : lengths;
    }
}
