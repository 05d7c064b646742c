package dev.lanewise.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A budget for {@link NativeCode}, in whole pages. Code that is freed gives its share back. */
public final class CodeSpace {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    /** Asked at first use, since that takes a native call. */
    private long pageSize;

    public CodeSpace(long limit) {
        this.limit = limit;
    }

    /** Like {@link NativeCode#install}, but empty if the code does not fit. */
    @SuppressWarnings("restricted")
    public synchronized Optional<NativeCode> install(byte[] code) {
        if (pageSize == 0) {
            pageSize = Pages.size();
        }
        long bytes = Math.ceilDiv(code.length, pageSize) * pageSize;
        if (bytes > limit - used.get()) {
            return Optional.empty();
        }
        Arena lifetime = Arena.ofAuto();
        MemorySegment.NULL.reinterpret(lifetime, _ -> used.addAndGet(-bytes));
        used.addAndGet(bytes);
        return Optional.of(NativeCode.install(code, lifetime));
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.get();
    }
}
