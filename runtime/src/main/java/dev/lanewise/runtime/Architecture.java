package dev.lanewise.runtime;

/** The machines on which Lanewise runs native code. */
public enum Architecture {
    X86_64,
    AARCH64;

    /**
     * The architecture of this JVM.
     *
     * @throws UnsupportedHostException unless it is one of these, on Linux
     */
    public static Architecture host() {
        return of(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    static Architecture of(String system, String processor) {
        return switch (system + " " + processor) {
            case "Linux amd64" -> X86_64;
            case "Linux aarch64" -> AARCH64;
            default ->
                    throw new UnsupportedHostException(
                            "native code needs Linux on x86-64 or AArch64, and this is %s on %s"
                                    .formatted(system, processor));
        };
    }
}
