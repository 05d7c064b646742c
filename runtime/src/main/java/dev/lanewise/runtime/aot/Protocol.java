package dev.lanewise.runtime.aot;

/** The names and numbers on which a rewritten jar's parts agree. */
public final class Protocol {
    // The states of a site, in its holder's field. Only the linker makes it live.
    public static final int COLD = 0;
    public static final int WAITING = 1;
    public static final int LIVE = 2;
    public static final int OFF = 3;

    /** The holder's field from which a stub takes its switch as it is initialized. */
    public static final String HAND_OVER = "handOver";

    /** The stub's call site, whose target is the live site until that is turned off. */
    public static final String SWITCH = "SWITCH";

    /** The system property that says when sites are linked. */
    public static final String LINK = "lanewise.link";

    public static final String EAGER = "eager";
    public static final String NEVER = "off";

    // Where the runtime works. The version is that of its class files.
    public static final String SYSTEM = "Linux";
    public static final int CLASS_VERSION = 69;

    /** The system property that names the file for a report. */
    static final String REPORT = "lanewise.report";

    // Resources, relative to the runtime's package. A folder with a dash is no package.
    public static final String RUNTIME = "runtime.bin";
    public static final String TARGETS = "targets.bin";

    private Protocol() {}

    public static String stateOf(int site) {
        return "state" + site;
    }

    public static String stubOf(String holder, int site) {
        return holder + "$" + site;
    }

    /** The resource with a holder's {@link StoredSite}s. The name has dots. */
    public static String sitesOf(String holder) {
        return "site-data/" + holder + ".bin";
    }
}
