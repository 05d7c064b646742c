package dev.lanewise.driver.agent;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;

/**
 * Notices what an agent that was attached to the running JVM has done to a class. Such an agent
 * changes class files after Lanewise has seen them, and code that it adds needs new constants.
 */
record LateAgents(JvmInternals jvm) {
    private static final int CONSTANT_COUNT_OFFSET = 8;

    static int constantCountOf(byte[] classFile) {
        return classFile.length < CONSTANT_COUNT_OFFSET + Character.BYTES
                ? 0
                : ByteBuffer.wrap(classFile).getChar(CONSTANT_COUNT_OFFSET);
    }

    /**
     * Whether a class may not be what a file with so many constants defines. The JVM too adds
     * constants to some classes, so they are counted only if something has attached.
     */
    boolean mayHaveChanged(Class<?> type, int constantCount) {
        return hasAttachListener() && constantCountOf(type) != constantCount;
    }

    /** HotSpot starts this thread when a tool first attaches, and never ends it. */
    private static boolean hasAttachListener() {
        ThreadGroup system = DaemonThread.rootGroup();
        Thread[] threads = new Thread[64];
        int count = system.enumerate(threads, false);
        for (int i = 0; i < count; i++) {
            if (threads[i].getName().equals("Attach Listener")) {
                return true;
            }
        }
        return count == threads.length;
    }

    private int constantCountOf(Class<?> type) {
        try {
            MethodHandle poolOf = jvm.method(Class.class, "getConstantPool");
            Object pool = poolOf.invoke(type);
            return (int) jvm.method(pool.getClass(), "getSize").invoke(pool);
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }
}
