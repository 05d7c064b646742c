package dev.lanewise.driver.agent;

import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.ObjectName;

/**
 * Registers the agent's bean with the platform's server.
 *
 * <p>Making that server reads {@code javax.management.builder.initial} and fixes the log manager,
 * both of which an application server chooses late. So by default the bean waits until someone else
 * has made it: the application, or the JDK when an operator connects.
 */
final class Jmx {
    /** The values of the option {@code jmx}. */
    enum Registration {
        AUTO,
        TRUE,
        FALSE
    }

    private static final Duration PAUSE = Duration.ofMillis(500);

    private Jmx() {}

    /** Returns at once. */
    static void register(AgentMXBean bean, Registration when, JvmInternals jvm) {
        if (when != Registration.FALSE
                && ModuleLayer.boot().findModule("java.management").isPresent()) {
            new DaemonThread("Lanewise JMX", new Registrar(bean, when, jvm)).start();
        }
    }

    /** A class of its own, since it cannot be linked without {@code java.management}. */
    private record Registrar(AgentMXBean bean, Registration when, JvmInternals jvm)
            implements Runnable {
        @Override
        public void run() {
            try {
                if (when == Registration.AUTO) {
                    awaitServer();
                }
                ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(bean, new ObjectName(AgentMXBean.NAME));
            } catch (InterruptedException stopped) {
                // The application is ending its threads, and takes this for one of them.
            } catch (Throwable e) {
                Agent.warn("cannot register the JMX bean: " + e);
            }
        }

        private void awaitServer() throws Throwable {
            MethodHandle server = jvm.getter(ManagementFactory.class, "platformMBeanServer");
            while ((Object) server.invokeExact() == null) {
                Thread.sleep(PAUSE);
            }
        }
    }
}
