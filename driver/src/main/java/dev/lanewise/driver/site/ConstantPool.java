package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.RawClass;
import java.util.HashMap;
import java.util.Map;

/** The constants that are added to a class. Those that it has keep their indexes. */
final class ConstantPool {
    static final int UTF8 = 1;
    static final int FIELD = 9;
    static final int METHOD = 10;
    private static final int CLASS = 7;
    private static final int NAME_AND_TYPE = 12;

    /** Where a class file has the pool's size. */
    static final int COUNT_OFFSET = 8;

    /** More than one loop needs: its call, and the classes of 255 parameters for a frame. */
    private static final int MARGIN = 600;

    private record Member(String owner, String name, int index) {}

    private final RawClass file;
    private final ByteSink added = new ByteSink(256);
    private final Map<String, Integer> texts = new HashMap<>();

    /** By their tags and the indexes that they hold. */
    private final Map<Long, Integer> references = new HashMap<>();

    /** By descriptor. Most calls name the same few members. */
    private final Map<String, Member> lastMembers = new HashMap<>();

    private int count;

    ConstantPool(RawClass file) {
        this.file = file;
        count = file.constantCount();
    }

    boolean hasRoomForALoop() {
        return count + MARGIN <= Character.MAX_VALUE;
    }

    int type(String internalName) {
        return reference(CLASS, text(internalName), 0);
    }

    /** A {@link #FIELD} or a {@link #METHOD}. */
    int member(int tag, String owner, String name, String descriptor) {
        Member last = lastMembers.get(descriptor);
        if (last == null || !last.name.equals(name) || !last.owner.equals(owner)) {
            int nameAndType = reference(NAME_AND_TYPE, text(name), text(descriptor));
            last = new Member(owner, name, reference(tag, type(owner), nameAndType));
            lastMembers.put(descriptor, last);
        }
        return last.index;
    }

    private int text(String text) {
        Integer known = texts.putIfAbsent(text, count);
        if (known != null) {
            return known;
        }
        added.write(UTF8);
        added.utf8(text);
        return count++;
    }

    private int reference(int tag, int first, int second) {
        Integer known = references.putIfAbsent((long) first << 40 | second << 8 | tag, count);
        if (known != null) {
            return known;
        }
        added.write(tag);
        added.u2(first);
        if (tag != CLASS) {
            added.u2(second);
        }
        return count++;
    }

    /** How many bytes the pool has grown by. */
    int growth() {
        return added.size();
    }

    /** Writes the class file up to the end of the pool. */
    void writeHead(ByteSink out) {
        out.write(file.bytes(), 0, file.poolEnd());
        out.setU2(COUNT_OFFSET, count);
        out.append(added);
    }
}
