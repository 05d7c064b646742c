package dev.lanewise.driver.agent;

/**
 * A thread of the agent. It inherits nothing from the application's thread that happens to start
 * it, and never calls the application's handler of uncaught exceptions, which may end the program.
 */
final class DaemonThread extends Thread implements Thread.UncaughtExceptionHandler {
    DaemonThread(String name, Runnable work) {
        super(rootGroup(), work, name, 0, false);
        setDaemon(true);
        setContextClassLoader(ClassLoader.getSystemClassLoader());
        setUncaughtExceptionHandler(this);
    }

    /** Tasks record their own failures, so this one struck when there was no memory to do that. */
    @Override
    public void uncaughtException(Thread thread, Throwable cause) {}

    static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
