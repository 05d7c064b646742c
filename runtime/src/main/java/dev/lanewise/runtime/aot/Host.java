package dev.lanewise.runtime.aot;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.Safepoint;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.runtime.VectorCap;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Picks the jar's target for this machine. Asking the processor starts the JDK's native linker,
 * which is most of the first link's time, so a thread does that beside all the rest.
 */
final class Host implements Callable<Cpu> {
    private final FutureTask<Cpu> processor = new FutureTask<>(this);

    private Host() {}

    static Host startProbing() {
        Host host = new Host();
        new Thread(host.processor, "Lanewise probe").start();
        return host;
    }

    @Override
    public Cpu call() {
        return Cpu.host();
    }

    /** The jar lists its targets from the best down. */
    String bestTarget() throws Declined, IOException, IllegalAccessException {
        String cap = System.getProperty("lanewise.target");
        boolean isAllowed = cap == null;
        DataInputStream in = Stored.open(Protocol.TARGETS);
        MethodHandles.lookup().ensureInitialized(Safepoint.class);
        VectorCap limit = VectorCap.of(Architecture.host());
        int level = limit.levelInJvm();
        Cpu cpu = limit.apply(awaitProcessor(), level);
        for (int count = in.readInt(); count > 0; count--) {
            StoredTarget target = StoredTarget.read(in);
            isAllowed |= target.name().equals(cap);
            if (isAllowed && target.runsOn(cpu)) {
                return target.name();
            }
        }
        throw new Declined(
                isAllowed
                        ? "the jar has no code for this processor"
                        : "the jar has no target named '" + cap + "'");
    }

    private Cpu awaitProcessor() throws Declined {
        try {
            return processor.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new Declined(
                    e.getCause() instanceof UnsupportedHostException unsupported
                            ? String.valueOf(unsupported.getMessage())
                            : e.toString());
        }
    }
}
