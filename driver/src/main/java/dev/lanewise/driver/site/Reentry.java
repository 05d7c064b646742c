package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.GOTO;

import dev.lanewise.core.bytecode.Bytecodes;
import dev.lanewise.core.bytecode.Detours;
import dev.lanewise.core.bytecode.RawMethod;
import java.util.List;
import java.util.Optional;

/**
 * Leads a loop back to its call after a path that a kernel leaves to Java.
 *
 * <pre>
 *   entry:  state = site(inputs)        entry:  state = site(inputs)
 *   repeat: if (common) goto tail       repeat: if (common) goto tail
 *           detour                              detour; if (live) goto copy
 *   tail:   ...                    =>   tail:   ...
 *           goto repeat                         goto repeat
 *                                       copy:   ...
 *                                               goto entry
 * </pre>
 *
 * The ordinary back edge stays as it is, and a site that is not live leaves the JIT compiler the
 * loop that it would have had, however common the detour. The copy lies at the method's end, and
 * has the tail's frames, lines, handlers and names, so it fails just as the tail would.
 *
 * @param isLive pushes whether the loop's site is live
 * @param ends the last instruction of each detour
 * @param start where the tail starts
 * @param end where it ends; the same place if there is no tail
 * @param runsOn whether the tail ends by running on into the header
 * @param line the source line at the start, or 0
 */
record Reentry(
        int header,
        Snippet isLive,
        List<Integer> ends,
        int start,
        int end,
        boolean runsOn,
        int line) {
    /** The longest tail that is worth its copy. */
    private static final int MAX_TAIL_BYTES = 160;

    /** There is none if the tail is long, or if it can run on out of the loop. */
    static Optional<Reentry> of(RawMethod method, int header, Detours detours, Snippet isLive) {
        if (detours.tail().isEmpty()) {
            return Optional.of(new Reentry(header, isLive, detours.ends(), 0, 0, false, 0));
        }
        Detours.Span tail = detours.tail().orElseThrow();
        int end = method.next(tail.last());
        boolean runsOn = Bytecodes.fallsThrough(method.opcodeAt(tail.last()));
        if (runsOn && end != header && method.opcodeAt(end) == GOTO) {
            end = method.next(end);
            runsOn = false;
        }
        if ((runsOn && end != header) || end - tail.first() > MAX_TAIL_BYTES) {
            return Optional.empty();
        }
        return Optional.of(
                new Reentry(
                        header, isLive, detours.ends(), tail.first(), end, runsOn, tail.line()));
    }

    /** The most bytes that it adds to the method. */
    int size(RawMethod method) {
        return CodeEditor.movedSize(method, start, end)
                + (runsOn ? CodeEditor.JUMP_BYTES : 0)
                + ends.size() * (isLive.size() + CodeEditor.JUMP_BYTES);
    }
}
