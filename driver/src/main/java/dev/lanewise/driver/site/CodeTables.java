package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.V1_6;

import dev.lanewise.core.bytecode.RawClass;
import dev.lanewise.core.bytecode.RawMethod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes what follows edited code: its handlers, frames, lines and names, for their new places.
 *
 * <p>A call thus has the line and the handlers of its loop's header: HotSpot does not compile a
 * method in which a call escapes the handler that unlocks a monitor. Attributes that the JVM does
 * not read, such as annotations on the types of locals, would be out of date and are left out.
 */
final class CodeTables {
    private static final int LINE_BYTES = 4;
    private static final int VARIABLE_BYTES = 10;
    private static final int ANY_TYPE = 0;

    private final RawMethod method;
    private final RawClass file;
    private final List<Placement> placements;
    private final Placement whole;
    private final ByteSink out;

    /** The first placement is the whole method's. */
    CodeTables(RawMethod method, List<Placement> placements, ByteSink out) {
        this.method = method;
        this.placements = placements;
        this.out = out;
        file = method.file();
        whole = placements.getFirst();
    }

    /** The calls go by their loops' headers. */
    void write(FrameTable frames, Map<Integer, Snippet> calls) {
        writeHandlers(calls);
        int count = beginCount();
        int written = 0;
        int at = method.attributes() + 2;
        for (int left = file.u2(method.attributes()); left > 0; left--) {
            String name = file.utf8(at);
            boolean isFrames = name.equals(FrameTable.ATTRIBUTE) && file.majorVersion() >= V1_6;
            boolean isLines = name.equals("LineNumberTable");
            boolean isVariables =
                    name.equals("LocalVariableTable") || name.equals("LocalVariableTypeTable");
            if (isFrames || isLines || isVariables) {
                int attribute = out.beginAttribute(file.u2(at));
                int rows = beginCount();
                int first = at + 8;
                int end = file.nextAttribute(at);
                endCount(
                        rows,
                        isFrames
                                ? frames.write(placements, calls, out)
                                : isLines ? writeLines(first, end) : writeVariables(first, end));
                out.endAttribute(attribute);
                written++;
            }
            at = file.nextAttribute(at);
        }
        endCount(count, written);
    }

    private int beginCount() {
        out.u2(0);
        return out.size() - 2;
    }

    private void endCount(int offset, int count) {
        out.setU2(offset, Objects.checkIndex(count, 1 << Character.SIZE));
    }

    private void writeHandlers(Map<Integer, Snippet> calls) {
        int count = beginCount();
        for (Map.Entry<Integer, Snippet> call : calls.entrySet()) {
            if (call.getValue().hasHandler()) {
                int start = whole.entry(call.getKey());
                int end = start + call.getValue().fallibleSize();
                writeHandler(start, end, whole.own(call.getKey()) - 1, ANY_TYPE);
            }
        }
        for (Placement placement : placements) {
            for (int index = 0; index < method.handlerCount(); index++) {
                int row = method.handler(index);
                int start = placement.edge(file.u2(row));
                int end = placement.edge(file.u2(row + 2));
                if (start < end) {
                    writeHandler(start, end, whole.entry(file.u2(row + 4)), file.u2(row + 6));
                }
            }
        }
        endCount(count, (out.size() - count - 2) / RawMethod.HANDLER_BYTES);
    }

    private void writeHandler(int start, int end, int handler, int type) {
        out.u2(start);
        out.u2(end);
        out.u2(handler);
        out.u2(type);
    }

    private int writeLines(int first, int end) {
        int before = out.size();
        for (Placement placement : placements) {
            if (placement.line != 0) {
                out.u2(placement.own(placement.start));
                out.u2(placement.line);
            }
            for (int row = first; row < end; row += LINE_BYTES) {
                int pc = file.u2(row);
                if (placement.covers(pc) && (pc > placement.start || placement.line == 0)) {
                    out.u2(placement.entry(pc));
                    out.u2(file.u2(row + 2));
                }
            }
        }
        return (out.size() - before) / LINE_BYTES;
    }

    private int writeVariables(int first, int end) {
        int before = out.size();
        for (Placement placement : placements) {
            // Cutting two ranges of one variable to a copy can make them equal, which is illegal.
            Set<Long> seen = placement == whole ? null : new HashSet<>();
            for (int row = first; row < end; row += VARIABLE_BYTES) {
                int start = placement.edge(file.u2(row));
                int length = placement.edge(file.u2(row) + file.u2(row + 2)) - start;
                long key =
                        (long) start << 48
                                | (long) length << 32
                                | file.u2(row + 4) * 0x10000L
                                | file.u2(row + 8);
                if (seen == null || (length > 0 && seen.add(key))) {
                    out.u2(start);
                    out.u2(length);
                    out.write(file.bytes(), row + 4, VARIABLE_BYTES - 4);
                }
            }
        }
        return (out.size() - before) / VARIABLE_BYTES;
    }
}
