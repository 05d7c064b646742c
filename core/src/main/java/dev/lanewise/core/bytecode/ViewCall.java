package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Pointee;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A method of the JDK that reaches primitive memory through a <em>view</em>: a buffer, a segment, a
 * string or a {@code VarHandle}. {@link Views} translates it.
 *
 * <p>Classes consult the table as they load, so building it links no lambda.
 *
 * @param element the JVM's letter for the type that is read or written
 * @param unitBytes what the view's length counts
 */
public record ViewCall(Form form, boolean writes, char element, int unitBytes) {
    /** How a call addresses memory, or else what it asks. */
    public enum Form {
        BUFFER_AT_INDEX,
        BUFFER_AT_POSITION,
        SEGMENT_AT_OFFSET,
        SEGMENT_AT_INDEX,
        HANDLE_OVER_ARRAY,
        HANDLE_OVER_BUFFER,
        CHAR_AT,
        LIMIT,
        CAPACITY,
        POSITION,
        REMAINING,
        HAS_REMAINING,
        BYTE_SIZE,
        LENGTH
    }

    private static final String LETTERS = "BSCIJFD";
    private static final String[] NAMES = "Byte Short Char Int Long Float Double".split(" ", 0);
    private static final String BYTE_BUFFER = "java/nio/ByteBuffer";
    private static final String SEGMENT = "java/lang/foreign/MemorySegment";
    private static final String HANDLE = "java/lang/invoke/VarHandle";

    /** Whether a call reads or writes an element, rather than asks about its view. */
    static boolean accessesMemory(int opcode, Member callee) {
        ViewCall call = of(opcode, callee.owner(), callee.name(), callee.descriptor());
        return call != null && call.element != 'V';
    }

    static @Nullable ViewCall of(AbstractInsnNode node) {
        return node instanceof MethodInsnNode call
                ? of(call.getOpcode(), call.owner, call.name, call.desc)
                : null;
    }

    /** Most callees are not the JDK's, and for them the table need not be built. */
    private static @Nullable ViewCall of(int opcode, String owner, String name, String descriptor) {
        boolean isVirtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
        Map<String, ViewCall> methods =
                isVirtual && owner.startsWith("java/") ? Table.ROWS.get(owner) : null;
        return methods == null ? null : methods.get(name.concat(descriptor));
    }

    /** The name of a type in the JDK's classes and methods, as in {@code IntBuffer}. */
    public static String nameOf(char element) {
        return NAMES[LETTERS.indexOf(element)];
    }

    /** In a pattern, {@code #} stands for the element's letter and {@code %} for its name. */
    private static final class Table {
        /** By owner, then by name and descriptor. */
        static final Map<String, Map<String, ViewCall>> ROWS = new Table().build();

        private final Map<String, Map<String, ViewCall>> rows = new HashMap<>();
        private char element;

        Map<String, Map<String, ViewCall>> build() {
            for (int i = 0; i < LETTERS.length(); i++) {
                element = LETTERS.charAt(i);
                addBuffers();
                addSegments();
                if (element != 'B') {
                    addViewsOfBytes();
                }
            }
            addBufferQueries("java/nio/Buffer");
            query(SEGMENT, "byteSize()J", Form.BYTE_SIZE);
            for (String owner : new String[] {"java/lang/String", "java/lang/CharSequence"}) {
                add(owner, "charAt(I)C", new ViewCall(Form.CHAR_AT, false, 'C', 1));
                query(owner, "length()I", Form.LENGTH);
            }
            return rows;
        }

        private void addBuffers() {
            String owner = "java/nio/%Buffer";
            int unit = Pointee.bytesOf(element);
            pair(owner, "get(I)#", "put(I#)Ljava/nio/%Buffer;", Form.BUFFER_AT_INDEX, unit);
            pair(owner, "get()#", "put(#)Ljava/nio/%Buffer;", Form.BUFFER_AT_POSITION, unit);
            addBufferQueries(owner);
        }

        private void addBufferQueries(String owner) {
            query(owner, "limit()I", Form.LIMIT);
            query(owner, "capacity()I", Form.CAPACITY);
            query(owner, "position()I", Form.POSITION);
            query(owner, "remaining()I", Form.REMAINING);
            query(owner, "hasRemaining()Z", Form.HAS_REMAINING);
        }

        private void addSegments() {
            pair(
                    SEGMENT,
                    "get(Ljava/lang/foreign/ValueLayout$Of%;J)#",
                    "set(Ljava/lang/foreign/ValueLayout$Of%;J#)V",
                    Form.SEGMENT_AT_OFFSET,
                    1);
            pair(
                    SEGMENT,
                    "getAtIndex(Ljava/lang/foreign/ValueLayout$Of%;J)#",
                    "setAtIndex(Ljava/lang/foreign/ValueLayout$Of%;J#)V",
                    Form.SEGMENT_AT_INDEX,
                    1);
        }

        private void addViewsOfBytes() {
            pair(BYTE_BUFFER, "get%(I)#", "put%(I#)Ljava/nio/ByteBuffer;", Form.BUFFER_AT_INDEX, 1);
            pair(
                    BYTE_BUFFER,
                    "get%()#",
                    "put%(#)Ljava/nio/ByteBuffer;",
                    Form.BUFFER_AT_POSITION,
                    1);
            pair(HANDLE, "get([BI)#", "set([BI#)V", Form.HANDLE_OVER_ARRAY, 1);
            pair(
                    HANDLE,
                    "get(Ljava/nio/ByteBuffer;I)#",
                    "set(Ljava/nio/ByteBuffer;I#)V",
                    Form.HANDLE_OVER_BUFFER,
                    1);
        }

        private void pair(String owner, String getter, String setter, Form form, int unitBytes) {
            add(owner, getter, new ViewCall(form, false, element, unitBytes));
            add(owner, setter, new ViewCall(form, true, element, unitBytes));
        }

        private void query(String owner, String method, Form form) {
            add(owner, method, new ViewCall(form, false, 'V', 0));
        }

        private void add(String ownerPattern, String methodPattern, ViewCall call) {
            String owner = fill(ownerPattern);
            Map<String, ViewCall> methods = rows.get(owner);
            if (methods == null) {
                methods = new HashMap<>();
                rows.put(owner, methods);
            }
            methods.put(fill(methodPattern), call);
        }

        private String fill(String pattern) {
            return pattern.replace('#', element).replace("%", nameOf(element));
        }
    }
}
