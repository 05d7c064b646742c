package dev.lanewise.driver.agent;

/** The agent as JMX shows it. */
public interface AgentMXBean {
    String NAME = "dev.lanewise:type=Agent";

    boolean isEnabled();

    /** False sends every loop back to Java from its next entry on; true brings the kernels back. */
    void setEnabled(boolean enabled);

    /** The sites that have a kernel now, whether or not the agent is enabled. */
    int getKernels();

    /** The attempts to compile a loop so far, with any result. */
    long getCompilations();

    /** The sites that have lost their kernel for good. */
    long getSitesTurnedOff();

    /** The loops that run as written because Lanewise failed. */
    long getErrors();

    /** The kernel calls that {@code verify=true} has found to be right. */
    long getVerifiedCalls();

    long getCodeBytes();

    long getCodeLimit();
}
