package dev.lanewise.driver.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.lanewise.driver.input.Progress;
import java.io.PrintWriter;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.time.InstantSource;
import java.util.Map;

/** Which of the process's streams a person is watching. */
record Terminal(boolean showsOut, boolean showsErr, Map<String, String> environment) {
    static Terminal ofProcess() {
        return new Terminal(isTerminal(1), isTerminal(2), System.getenv());
    }

    boolean coloursOut() {
        return showsOut && takesEscapes() && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    Progress progress(PrintWriter err) {
        return showsErr && takesEscapes()
                ? new Progress(err, InstantSource.system())
                : Progress.hidden();
    }

    private boolean takesEscapes() {
        return !environment.getOrDefault("TERM", "dumb").equals("dumb");
    }

    /** {@link System#console} knows only of stdin and stdout together. */
    private static boolean isTerminal(int descriptor) {
        return Linker.nativeLinker()
                .defaultLookup()
                .find("isatty")
                .filter(isatty -> call(isatty, descriptor) == 1)
                .isPresent();
    }

    @SuppressWarnings("restricted")
    private static int call(MemorySegment function, int argument) {
        try {
            return (int)
                    Linker.nativeLinker()
                            .downcallHandle(function, FunctionDescriptor.of(JAVA_INT, JAVA_INT))
                            .invokeExact(argument);
        } catch (Throwable e) {
            throw new IllegalStateException("the call of isatty failed", e);
        }
    }
}
