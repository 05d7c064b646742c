package dev.lanewise.runtime.aot;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.runtime.NativeCode;
import dev.lanewise.runtime.site.Backoff;
import dev.lanewise.runtime.site.SiteServices;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A hot loop of a rewritten jar. Its holder's state field follows what becomes of it. */
final class JarSite implements Backoff.Owner {
    private final Class<?> holder;
    private final int number;
    private final Field state;
    private final Tally tally;

    /** Ends with the jar's class loader, which keeps every site. */
    private final Arena lifetime = Arena.ofAuto();

    private String place;
    private String outcome = "";
    private boolean isLive;
    private @Nullable Switch liveSwitch;

    /** Any other target turns a site off. It is made early, while there is stack to spare. */
    private record Switch(MutableCallSite site, MethodHandle off) {}

    /**
     * The JIT compiler trusts a record's fields, so where there is no report this costs nothing.
     */
    record Tally(@Nullable LongAdder calls) {
        void count() {
            if (calls != null) {
                calls.increment();
            }
        }
    }

    private record Release(NativeCode code, Arena lifetime) implements Runnable {
        @Override
        public void run() {
            code.freeWith(lifetime);
        }
    }

    JarSite(Class<?> holder, int number, boolean counts) throws ReflectiveOperationException {
        this.holder = holder;
        this.number = number;
        state = field(holder, Protocol.stateOf(number));
        tally = new Tally(counts ? new LongAdder() : null);
        place = Protocol.stubOf(holder.getName(), number);
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    void locate(StoredSite stored) {
        place = stored.place();
    }

    void goLive(StoredSite stored, StoredKernel kernel, List<Object> references)
            throws ReflectiveOperationException, Declined {
        NativeCode code = NativeCode.installUnowned(kernel.code());
        Lookup own = MethodHandles.lookup();
        SiteServices services =
                new SiteServices(
                        HeapBuffers.link(code, typeOf(kernel.descriptor())),
                        own.bind(this, "failed", methodType(void.class, Throwable.class)),
                        own.bind(tally, "count", methodType(void.class)),
                        kernel.paysFrom() > 0 ? new Backoff(kernel.paysFrom(), this) : null,
                        null);
        handOver(
                new MutableCallSite(
                        services.define(
                                own, kernel.siteClass(), typeOf(stored.descriptor()), references)));
        settle(true, kernel.target());
        // This is slow, and nobody needs to wait for it.
        new Thread(new Release(code, lifetime), "Lanewise linker").start();
    }

    private static MethodType typeOf(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, null);
    }

    /** Initializes the stub, whose constants let the JIT compiler inline the site. */
    private void handOver(MutableCallSite site) throws ReflectiveOperationException, Declined {
        Field handOver = field(holder, Protocol.HAND_OVER);
        handOver.set(null, site);
        String name = Protocol.stubOf(holder.getName(), number);
        Class<?> stub = Class.forName(name, true, holder.getClassLoader());
        handOver.set(null, null);
        if (!site.equals(field(stub, Protocol.SWITCH).get(null))) {
            throw new Declined("the program has initialized " + name);
        }
        liveSwitch = new Switch(site, MethodHandles.empty(site.type()));
    }

    synchronized void turnOff(String reason) {
        settle(false, "scalar: " + reason);
        // The state alone would leave the kernel's call in every compiled caller.
        if (liveSwitch != null) {
            liveSwitch.site.setTarget(liveSwitch.off);
        }
    }

    private synchronized void settle(boolean live, String words) {
        isLive = live;
        outcome = words;
        publish();
    }

    /** Threads that race to ask for the link may overwrite the state, and then each gets here. */
    synchronized void publish() {
        try {
            state.setInt(null, isLive ? Protocol.LIVE : Protocol.OFF);
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot write " + state, e);
        }
    }

    /** The site calls this. */
    void failed(Throwable bug) {
        turnOff(bug.toString());
    }

    /** A jar has no second guess. */
    @Override
    public void disappointed() {}

    @Override
    public void givenUp() {
        turnOff("its kernel was turned off, since it kept declining or stopping early");
    }

    synchronized String reportLine() {
        return place + "\t" + tally.calls + "\t" + outcome;
    }
}
