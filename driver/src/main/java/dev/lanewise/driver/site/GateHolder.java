package dev.lanewise.driver.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * A {@link Template} for the class through which a module's loops reach their {@link Gates}. It
 * lies in that module, so the sites and their machine code go when the module's loader does.
 */
public final class GateHolder {
    public static final Gates GATES = new Gates(MethodHandles.lookup());

    /** A write-back may not throw, so the loader must already know the classes that calls name. */
    static final List<Class<?>> NAMED = List.of(MethodHandle.class, Float.class, Double.class);

    private GateHolder() {}
}
