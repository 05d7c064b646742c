package dev.lanewise.driver.agent;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Tells memory that an arena has allocated from memory that {@code reinterpret} has attached to it,
 * which may be a file that native code has mapped. An arena keeps a list of what it must free. The
 * global arena keeps none, so nothing is known of its segments.
 *
 * <p>Each handle reads a field, and takes and gives {@code Object} for any reference.
 *
 * @param oldest a confined arena's first entry, which is kept outside its list
 * @param block the class of the entries that free an allocation
 */
record ArenaBlocks(
        MethodHandle list,
        MethodHandle newest,
        Class<?> confinedList,
        MethodHandle oldest,
        MethodHandle next,
        Class<?> block,
        MethodHandle start,
        MethodHandle size) {
    /** The search must cost less than the loop: so many steps, and one more for each stretch. */
    private static final int FREE_STEPS = 16;

    private static final int BYTES_PER_STEP = 64;

    static ArenaBlocks of(JvmInternals jvm) throws ReflectiveOperationException {
        String scope = "jdk.internal.foreign.MemorySessionImpl";
        Class<?> confined =
                Class.forName("jdk.internal.foreign.ConfinedSession$ConfinedResourceList");
        Class<?> block = Class.forName("jdk.internal.foreign.SegmentFactories$1");
        return new ArenaBlocks(
                jvm.getter(Class.forName(scope), "resourceList"),
                jvm.getter(Class.forName(scope + "$ResourceList"), "fst"),
                confined,
                jvm.getter(confined, "cache"),
                jvm.getter(block.getSuperclass(), "next"),
                block,
                jvm.getter(block, "val$allocationBase"),
                jvm.getter(block, "val$allocationSize"));
    }

    /** Whether a native segment lies in one allocation of its arena, which is not closed. */
    boolean hold(MemorySegment segment) throws Throwable {
        Object entries = (Object) list.invokeExact((Object) segment.scope());
        if (entries == null) {
            return false;
        }
        if (confinedList.isInstance(entries)
                && frees((Object) oldest.invokeExact(entries), segment)) {
            return true;
        }
        long steps = FREE_STEPS + segment.byteSize() / BYTES_PER_STEP;
        Object entry = (Object) newest.invokeExact(entries);
        for (; entry != null && steps > 0; steps--) {
            if (frees(entry, segment)) {
                return true;
            }
            entry = (Object) next.invokeExact(entry);
        }
        return false;
    }

    private boolean frees(Object entry, MemorySegment segment) throws Throwable {
        if (!block.isInstance(entry)) {
            return false;
        }
        long offset = segment.address() - (long) start.invokeExact(entry);
        return offset >= 0 && offset <= (long) size.invokeExact(entry) - segment.byteSize();
    }
}
