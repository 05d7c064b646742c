package dev.lanewise.driver.verify;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Value;
import dev.lanewise.driver.verify.Originals.Location;
import dev.lanewise.runtime.Pages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Two equal copies, outside the heap, of the memory that one call may touch: one for the kernel and
 * one for the scalar loop. Pointers that overlap in the program overlap in the same way here.
 *
 * <p>Of large memory only the pages that the scalar loop touches before {@link #freeze} are copied.
 * The others are zeros in both copies, and take no space.
 */
final class Snapshot {
    private static final int PAGE = 4096;
    private static final int CACHE_LINE = 64;
    private static final long LARGEST_WHOLE = 256 << 10;
    private static final int MOST_PAGES = (16 << 20) / PAGE;

    /** The memory behind one parameter. */
    private record Pointer(int parameter, Location location, long bytes, int unitBytes) {}

    /** A run of overlapping pointers. No page holds two runs. */
    private record Run(long start, Location original, long bytes) {
        long end() {
            return start + bytes;
        }
    }

    private final Function function;
    private final Object[] arguments;
    private final Originals originals;
    private final List<Pointer> pointers = new ArrayList<>();

    /** Where each pointer parameter points in a copy. */
    private final long[] starts;

    private final NavigableMap<Long, Run> runs = new TreeMap<>();
    private final MemorySegment forKernel;
    private final MemorySegment forLoop;
    private final BitSet touched = new BitSet();
    private int pageCount;
    private boolean isFrozen;

    /** Successive samples put arrays at each alignment that the collector could give them. */
    Snapshot(Function function, Object[] arguments, Originals originals, int sample, Arena arena)
            throws Undecidable {
        this.function = function;
        this.arguments = arguments;
        this.originals = originals;
        starts = new long[arguments.length];
        for (List<Pointer> inOneArray : findPointers()) {
            layOut(inOneArray, sample);
        }
        if (nextPage() / PAGE > Integer.MAX_VALUE / Long.SIZE) {
            throw new Undecidable();
        }
        forKernel = Pages.map(nextPage(), arena);
        forLoop = Pages.map(nextPage(), arena);
        for (Run run : runs.values()) {
            if (run.bytes <= LARGEST_WHOLE) {
                touch(run.start, run.bytes);
            }
        }
    }

    /** The pointers by the array that they lie in; all of native memory counts as one. */
    private List<List<Pointer>> findPointers() {
        List<List<Pointer>> groups = new ArrayList<>();
        IdentityHashMap<@Nullable Object, List<Pointer>> byArray = new IdentityHashMap<>();
        for (int i = 0; i < arguments.length; i++) {
            if (function.pointee(function.parameters().get(i)) instanceof Pointee.Counted memory) {
                long length = ((Number) arguments[memory.lengthParameter()]).longValue();
                Location location = originals.locate(arguments[i]);
                pointers.add(
                        new Pointer(i, location, length * memory.unitBytes(), memory.unitBytes()));
                List<Pointer> group =
                        byArray.computeIfAbsent(location.array(), _ -> new ArrayList<>());
                if (group.isEmpty()) {
                    groups.add(group);
                }
                group.add(pointers.getLast());
            }
        }
        return groups;
    }

    private void layOut(List<Pointer> inOneArray, int sample) {
        inOneArray.sort(Comparator.comparingLong(pointer -> pointer.location.offset()));
        Run run = null;
        for (Pointer pointer : inOneArray) {
            Location location = pointer.location;
            if (run == null || location.offset() > run.original.offset() + run.bytes) {
                long shift = location.array() == null ? 0 : (long) sample * Long.BYTES;
                long start = nextPage() + Math.floorMod(location.offset() + shift, CACHE_LINE);
                run = new Run(start, location, 0);
            }
            long inside = location.offset() - run.original.offset();
            starts[pointer.parameter] = run.start + inside;
            run = new Run(run.start, run.original, Math.max(run.bytes, inside + pointer.bytes));
            runs.put(run.start / PAGE, run);
        }
    }

    /** A spare page on each side of a run takes the stores of a kernel that overshoots. */
    private long nextPage() {
        long end = runs.isEmpty() ? 0 : runs.lastEntry().getValue().end();
        return (Math.ceilDiv(end, PAGE) + 1) * PAGE;
    }

    boolean isWhole() {
        return runs.values().stream().allMatch(run -> run.bytes <= LARGEST_WHOLE);
    }

    int pageCount() {
        return pageCount;
    }

    MemorySegment forLoop() {
        return forLoop;
    }

    /** The scalar loop is about to read or write some bytes. */
    void touch(long offset, long bytes) throws Undecidable {
        for (int page = (int) (offset / PAGE); (long) page * PAGE < offset + bytes; page++) {
            if (!touched.get(page)) {
                if (++pageCount > MOST_PAGES) {
                    throw new Undecidable();
                }
                touched.set(page);
                if (!isFrozen) {
                    fill(page);
                }
            }
        }
    }

    private void fill(long page) {
        if (runs.floorEntry(page) instanceof Map.Entry<Long, Run> entry) {
            Run run = entry.getValue();
            long from = Math.max(run.start, page * PAGE);
            long bytes = Math.max(0, Math.min(run.end(), (page + 1) * PAGE) - from);
            MemorySegment part = forKernel.asSlice(from, bytes);
            long offset = run.original.offset() + from - run.start;
            originals.copy(new Location(run.original.array(), offset), part);
            forLoop.asSlice(from).copyFrom(part);
        }
    }

    /** Undoes the scalar loop's stores. Nothing more is read from the program. */
    void freeze() {
        isFrozen = true;
        touched.stream()
                .mapToLong(page -> (long) page * PAGE)
                .forEach(start -> MemorySegment.copy(forKernel, start, forLoop, start, PAGE));
    }

    /** The call's arguments, with a {@code Long} address for each pointer. */
    Object[] kernelArguments() {
        Object[] relocated = arguments.clone();
        for (Pointer pointer : pointers) {
            relocated[pointer.parameter] = forKernel.address() + starts[pointer.parameter];
        }
        return relocated;
    }

    /** The same for an interpreter that has the loop's copy at the given address. */
    long[] loopArguments(long origin) {
        long[] words = new long[arguments.length];
        for (int i = 0; i < words.length; i++) {
            words[i] =
                    switch (arguments[i]) {
                        case Float number -> Float.floatToRawIntBits(number);
                        case Double number -> Double.doubleToRawLongBits(number);
                        case Number number -> number.longValue();
                        default -> origin + starts[i];
                    };
        }
        return words;
    }

    /** The first difference between the copies, in the touched pages or next to one. */
    Optional<String> difference(LongFunction<Optional<Leeway.Stored>> leeways) {
        for (int first = touched.nextSetBit(0); first >= 0; ) {
            int next = touched.nextClearBit(first);
            long at = (first - 1L) * PAGE;
            long end = (next + 1L) * PAGE;
            while (at < end) {
                long same = MemorySegment.mismatch(forKernel, at, end, forLoop, at, end);
                if (same < 0) {
                    break;
                }
                Leeway.Stored number = leeways.apply(at + same).filter(this::admits).orElse(null);
                if (number == null) {
                    return Optional.of(describe(at + same));
                }
                at = number.end();
            }
            first = touched.nextSetBit(next);
        }
        return Optional.empty();
    }

    private boolean admits(Leeway.Stored number) {
        return number.leeway()
                .admits(number.type(), bitsIn(forLoop, number), bitsIn(forKernel, number));
    }

    /** Both architectures are little-endian. */
    private static long bitsIn(MemorySegment copy, Leeway.Stored number) {
        long bits = 0;
        for (long at = number.end() - 1; at >= number.start(); at--) {
            bits = bits << Byte.SIZE | Byte.toUnsignedLong(copy.get(JAVA_BYTE, at));
        }
        return bits;
    }

    /** Names no value, since a log is no place for the program's data. */
    private String describe(long offset) {
        for (Pointer pointer : pointers) {
            long inside = offset - starts[pointer.parameter];
            if (inside >= 0 && inside < pointer.bytes) {
                Value parameter = function.parameters().get(pointer.parameter);
                return "leaves a wrong value in `%s[%d]`"
                        .formatted(parameter.name(), inside / pointer.unitBytes);
            }
        }
        return "writes outside its arrays";
    }
}
