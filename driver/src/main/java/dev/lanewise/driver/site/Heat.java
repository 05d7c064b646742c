package dev.lanewise.driver.site;

/** How a cold loop's entries are counted, in the agent and in a rewritten jar. */
public final class Heat {
    /** A loop is hot once it has run about this many iterations. */
    public static final long HOT = 1 << 20;

    /** What an entry adds to the lengths of its arrays: a short loop is hot before C2 sees it. */
    public static final long ENTRY = HOT / 4096;

    /** An entry whose arrays lie behind fields or in rows may be long for all that is known. */
    public static final long BLIND_ENTRY = HOT / 8;

    private Heat() {}
}
