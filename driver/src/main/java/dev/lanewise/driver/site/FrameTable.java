package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.RawClass;
import dev.lanewise.core.bytecode.RawMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Rewrites a method's stack map frames for edited code. A call changes no local's type, so the
 * frame at a loop's header serves behind the call too, and no class is loaded to compute one.
 */
final class FrameTable {
    static final String ATTRIBUTE = "StackMapTable";

    // The kinds of frame. The first two hold a short distance in their tags.
    private static final int SAME_WITH_OPERAND = 64;
    private static final int RESERVED = 128;
    private static final int SAME_WITH_OPERAND_FAR = 247;
    private static final int SAME_FAR = 251;
    private static final int FULL = 255;

    // A type has its tag in the low byte, and above that a class's index or an allocation's place.
    private static final int INTEGER = 1;
    private static final int FLOAT = 2;
    private static final int DOUBLE = 3;
    private static final int LONG = 4;
    private static final int UNCONSTRUCTED_THIS = 6;
    private static final int OBJECT = 7;
    private static final int UNCONSTRUCTED = 8;

    private static final int ALL = Integer.MAX_VALUE;
    private static final int[] NONE = {};

    /** The previous frame's locals, less the last few or {@link #ALL}, and then some more. */
    private static final class Frame {
        final int pc;
        final int dropped;
        final int[] added;
        final int[] stack;

        Frame(int pc, int dropped, int[] added, int[] stack) {
            this.pc = pc;
            this.dropped = dropped;
            this.added = added;
            this.stack = stack;
        }
    }

    private final RawMethod method;
    private final RawClass file;
    private final ConstantPool pool;
    private final List<Frame> frames = new ArrayList<>();
    private final BitSet emptyStacks = new BitSet();
    private int cursor;
    private int lastAddress = -1;
    private int count;

    FrameTable(RawMethod method, ConstantPool pool) {
        this.method = method;
        this.pool = pool;
        file = method.file();
        int table = file.attribute(method.attributes(), ATTRIBUTE);
        if (table != 0 && file.majorVersion() >= Opcodes.V1_6) {
            read(table + 8, file.nextAttribute(table));
        }
    }

    /** Before version 51 the JVM tolerates wrong frames, so they show nothing. */
    boolean showsEmptyStackAt(int pc) {
        return emptyStacks.get(pc) && file.majorVersion() >= Opcodes.V1_7;
    }

    /**
     * Writes the frames, and returns how many there now are.
     *
     * @param placements the whole method's first
     * @param calls by their loops' headers
     */
    int write(List<Placement> placements, Map<Integer, Snippet> calls, ByteSink out) {
        Placement whole = placements.getFirst();
        for (Frame frame : frames) {
            write(frame, whole.entry(frame.pc), whole, whole, out);
            if (calls.get(frame.pc) instanceof Snippet call) {
                if (call.hasHandler()) {
                    int[] thrown = {objectOf("java/lang/Throwable")};
                    Frame handler = new Frame(frame.pc, 0, NONE, thrown);
                    write(handler, whole.own(frame.pc) - 1, whole, whole, out);
                }
                Frame same =
                        frame.stack.length > 1 ? frame : new Frame(frame.pc, 0, NONE, frame.stack);
                write(same, whole.own(frame.pc), whole, whole, out);
            }
        }
        for (int i = 1; i < placements.size(); i++) {
            Placement copy = placements.get(i);
            for (Frame frame : frames) {
                if (copy.covers(frame.pc)) {
                    Frame written = frame.pc == copy.start ? inFull(frame) : frame;
                    write(written, copy.own(frame.pc), copy, whole, out);
                }
            }
        }
        return count;
    }

    private void read(int first, int end) {
        cursor = first;
        for (int pc = -1; cursor < end; ) {
            int kind = file.u1(cursor++);
            pc += 1 + (kind < RESERVED ? kind % SAME_WITH_OPERAND : readU2());
            if (kind == FULL) {
                frames.add(new Frame(pc, ALL, readTypes(readU2()), readTypes(readU2())));
            } else if (kind > SAME_WITH_OPERAND_FAR) {
                int added = Math.max(0, kind - SAME_FAR);
                frames.add(new Frame(pc, Math.max(0, SAME_FAR - kind), readTypes(added), NONE));
            } else {
                frames.add(new Frame(pc, 0, NONE, readTypes(kind < SAME_WITH_OPERAND ? 0 : 1)));
            }
            emptyStacks.set(pc, frames.getLast().stack.length == 0);
        }
    }

    private int readU2() {
        cursor += 2;
        return file.u2(cursor - 2);
    }

    private int[] readTypes(int number) {
        int[] types = number == 0 ? NONE : new int[number];
        for (int i = 0; i < number; i++) {
            int tag = file.u1(cursor++);
            types[i] = tag < OBJECT ? tag : readU2() << Byte.SIZE | tag;
        }
        return types;
    }

    /** A frame that does not rest on the one before. */
    private Frame inFull(Frame wanted) {
        int[] locals = parameters();
        for (int i = 0; i < frames.size() && frames.get(i).pc <= wanted.pc; i++) {
            Frame frame = frames.get(i);
            int kept = Math.max(0, locals.length - frame.dropped);
            locals = Arrays.copyOf(locals, kept + frame.added.length);
            System.arraycopy(frame.added, 0, locals, kept, frame.added.length);
        }
        return new Frame(wanted.pc, ALL, locals, wanted.stack);
    }

    private int[] parameters() {
        Type[] declared = Type.getArgumentTypes(method.descriptor());
        int first = method.isStatic() ? 0 : 1;
        int[] types = new int[first + declared.length];
        if (!method.isStatic()) {
            types[0] = method.isConstructor() ? UNCONSTRUCTED_THIS : objectOf(file.name());
        }
        for (int i = 0; i < declared.length; i++) {
            types[first + i] =
                    switch (declared[i].getSort()) {
                        case Type.FLOAT -> FLOAT;
                        case Type.LONG -> LONG;
                        case Type.DOUBLE -> DOUBLE;
                        case Type.ARRAY, Type.OBJECT -> objectOf(declared[i].getInternalName());
                        default -> INTEGER;
                    };
        }
        return types;
    }

    private int objectOf(String internalName) {
        return pool.type(internalName) << Byte.SIZE | OBJECT;
    }

    /** The frame lies in the first placement, and allocations outside that lie in the second. */
    private void write(Frame frame, int address, Placement near, Placement whole, ByteSink out) {
        int distance = Objects.checkIndex(address - lastAddress - 1, Short.MAX_VALUE);
        lastAddress = address;
        count++;
        int operands = frame.stack.length;
        if (frame.dropped == 0 && frame.added.length == 0 && distance < SAME_WITH_OPERAND) {
            out.write(operands * SAME_WITH_OPERAND + distance);
        } else {
            int change = SAME_FAR - frame.dropped + frame.added.length;
            out.write(frame.dropped == ALL ? FULL : operands > 0 ? SAME_WITH_OPERAND_FAR : change);
            out.u2(distance);
        }
        for (int[] types : new int[][] {frame.added, frame.stack}) {
            if (frame.dropped == ALL) {
                out.u2(types.length);
            }
            for (int type : types) {
                int tag = type & 0xFF;
                int operand = type >>> Byte.SIZE;
                out.write(tag);
                if (tag == UNCONSTRUCTED) {
                    out.u2((near.covers(operand) ? near : whole).own(operand));
                } else if (tag == OBJECT) {
                    out.u2(operand);
                }
            }
        }
    }
}
