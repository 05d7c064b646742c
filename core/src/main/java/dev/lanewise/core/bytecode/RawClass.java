package dev.lanewise.core.bytecode;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;

/**
 * A class file that is read in place. Finding loops happens as classes load, where building objects
 * for every instruction would take several times as long as the JVM's own work.
 *
 * <p>Nothing is validated: a damaged file leads to some {@link RuntimeException}.
 */
public final class RawClass {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private final byte[] bytes;
    private final ClassReader reader;
    private final char[] text;

    /** The bytes are not copied. */
    public RawClass(byte[] bytes) {
        this.bytes = bytes;
        reader = new ClassReader(bytes);
        text = new char[reader.getMaxStringLength()];
    }

    public byte[] bytes() {
        return bytes;
    }

    public int majorVersion() {
        return u2(MAJOR_VERSION_OFFSET);
    }

    /** The name with slashes. */
    public String name() {
        return utf8(constant(u2(reader.header + 2)));
    }

    /** One more than the last index in the constant pool. */
    public int constantCount() {
        return reader.getItemCount();
    }

    /** Where a constant's contents start, behind its tag; 0 for an index that is not used. */
    public int constant(int index) {
        return reader.getItem(index);
    }

    /** Where the constant pool ends. */
    public int poolEnd() {
        return reader.header;
    }

    /** The methods that have code, in the file's order. */
    public List<RawMethod> methods() {
        int at = reader.header + 6; // access flags, this class, superclass
        at += 2 + 2 * u2(at); // interfaces
        int fields = u2(at);
        at += 2;
        for (; fields > 0; fields--) {
            at = endOfAttributes(at + 6); // access flags, name, descriptor
        }
        int count = u2(at);
        at += 2;
        List<RawMethod> methods = new ArrayList<>(count);
        for (; count > 0; count--) {
            int code = attribute(at + 6, "Code");
            if (code != 0) {
                methods.add(new RawMethod(this, at, code));
            }
            at = endOfAttributes(at + 6);
        }
        return methods;
    }

    /** The method with code that has a name and a descriptor, which must exist. */
    public RawMethod method(String name, String descriptor) {
        for (RawMethod method : methods()) {
            if (method.name().equals(name) && method.descriptor().equals(descriptor)) {
                return method;
            }
        }
        throw new IllegalArgumentException(name() + " has no code for " + name + descriptor);
    }

    /** Where the first attribute of a name starts in the table at an offset, or 0. */
    public int attribute(int table, String name) {
        for (int left = u2(table), at = table + 2; left > 0; left--, at = nextAttribute(at)) {
            if (utf8(at).equals(name)) {
                return at;
            }
        }
        return 0;
    }

    /** Where the attribute at an offset ends. */
    public int nextAttribute(int attribute) {
        return attribute + 6 + Math.max(0, s4(attribute + 2));
    }

    private int endOfAttributes(int table) {
        int at = table + 2;
        for (int left = u2(table); left > 0; left--) {
            at = nextAttribute(at);
        }
        return at;
    }

    /** The text of the constant whose index is at an offset. */
    public synchronized String utf8(int offset) {
        return reader.readUTF8(offset, text);
    }

    /** The field or method whose constant's index is at an offset. */
    Member member(int offset) {
        int reference = constant(u2(offset));
        int nameAndType = constant(u2(reference + 2));
        return new Member(utf8(constant(u2(reference))), utf8(nameAndType), utf8(nameAndType + 2));
    }

    public int u1(int offset) {
        return bytes[offset] & 0xFF;
    }

    public int u2(int offset) {
        return (bytes[offset] & 0xFF) << 8 | (bytes[offset + 1] & 0xFF);
    }

    public int s4(int offset) {
        return u2(offset) << 16 | u2(offset + 2);
    }

    ClassReader reader() {
        return reader;
    }
}
