package dev.lanewise.core.interpret;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.lanewise.core.ir.Type.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The address space of an interpreted function: segments at made-up addresses. Segments that share
 * bytes, such as one array mapped twice or two slices of it, share addresses too.
 */
public final class Memory {
    /** Arrays lie further apart than any index reaches, and above every native address. */
    private static final long SPACING = 1L << 48;

    private record Region(long start, MemorySegment segment, @Nullable BitSet written) {
        boolean holds(long address, long size) {
            long offset = address - start;
            return offset >= 0 && offset <= segment.byteSize() - size;
        }
    }

    private final List<Region> regions = new ArrayList<>();
    private final IdentityHashMap<Object, Long> origins = new IdentityHashMap<>();

    /** An address space with nothing in it. */
    public Memory() {}

    /** Maps a segment with no misalignment, and returns its address. */
    public long map(MemorySegment segment) {
        return map(segment, 0);
    }

    /**
     * Maps a segment and returns its address.
     *
     * @param misalignment how many bytes past a page boundary the segment's array starts. An array
     *     stays where its first mapping put it, and all of native memory counts as one array.
     */
    public long map(MemorySegment segment, int misalignment) {
        return map(segment, misalignment, new BitSet());
    }

    /** Maps a segment of any size, of which {@link #written} is not to be asked. */
    public long mapUntracked(MemorySegment segment) {
        return map(segment, 0, null);
    }

    private long map(MemorySegment segment, int misalignment, @Nullable BitSet written) {
        Object array = segment.isNative() ? this : segment.heapBase().orElse(segment);
        long unused = (origins.size() + 1) * SPACING + misalignment;
        long start = origins.computeIfAbsent(array, _ -> unused) + segment.address();
        regions.add(new Region(start, segment, written));
        return start;
    }

    /** The offsets of the bytes that were stored to in a mapped segment, changed or not. */
    public BitSet written(MemorySegment segment) {
        for (Region region : regions) {
            if (region.written != null
                    && region.segment.equals(segment)
                    && region.segment.byteSize() == segment.byteSize()) {
                return (BitSet) region.written.clone();
            }
        }
        throw new IllegalArgumentException(segment + " is not mapped");
    }

    /** Whether two addresses lie in one segment, or just past its end. */
    boolean inOneSegment(long first, long second) {
        for (Region region : regions) {
            if (region.holds(first, 0) && region.holds(second, 0)) {
                return true;
            }
        }
        return false;
    }

    long load(Scalar type, long address) {
        Region region = find("load", type, address);
        long offset = address - region.start;
        return type.wrap(
                switch (type.bytes()) {
                    case 1 -> region.segment.get(JAVA_BYTE, offset);
                    case 2 -> region.segment.get(JAVA_SHORT_UNALIGNED, offset);
                    case 4 -> region.segment.get(JAVA_INT_UNALIGNED, offset);
                    default -> region.segment.get(JAVA_LONG_UNALIGNED, offset);
                });
    }

    void store(Scalar type, long address, long bits) {
        Region region = find("store", type, address);
        long offset = address - region.start;
        switch (type.bytes()) {
            case 1 -> region.segment.set(JAVA_BYTE, offset, (byte) type.unsigned(bits));
            case 2 -> region.segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case 4 -> region.segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            default -> region.segment.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
        for (Region alias : regions) {
            long from = Math.max(address - alias.start, 0);
            long to = Math.min(address - alias.start + type.bytes(), alias.segment.byteSize());
            if (alias.written != null && from < to) {
                alias.written.set(Math.toIntExact(from), Math.toIntExact(to));
            }
        }
    }

    private Region find(String access, Scalar type, long address) {
        for (Region region : regions) {
            if (region.holds(address, type.bytes())) {
                return region;
            }
        }
        throw new UndefinedBehaviour("a " + access + " of " + type + " at " + describe(address));
    }

    private String describe(long address) {
        for (Region region : regions) {
            long offset = address - region.start;
            if (offset > -SPACING / 2 && offset < SPACING / 2) {
                return "offset "
                        + offset
                        + " of a segment of "
                        + region.segment.byteSize()
                        + " bytes";
            }
        }
        return "the unmapped address 0x" + Long.toHexString(address);
    }
}
