package dev.lanewise.driver.agent;

import dev.lanewise.driver.verify.Originals;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Reads what a kernel's pointers point to, which no public API does for all of them.
 *
 * @param copier the JDK's {@code Unsafe.copyMemory}, between two pairs of object and offset
 */
record RawMemory(JvmInternals jvm, ViewMemory views, MethodHandle copier) implements Originals {
    static RawMemory of(JvmInternals jvm, ViewMemory views) throws ReflectiveOperationException {
        return new RawMemory(jvm, views, jvm.unsafeMethod("copyMemory", 5));
    }

    @Override
    public Location locate(Object pointer) {
        try {
            return pointer.getClass().isArray()
                    ? new Location(pointer, jvm.arrayBaseOffset(pointer.getClass()))
                    : new Location(views.base(pointer), views.offset(pointer));
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }

    @Override
    public void copy(Location from, MemorySegment to) {
        try {
            copier.invokeExact(
                    from.array(), from.offset(), (Object) null, to.address(), to.byteSize());
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }
}
