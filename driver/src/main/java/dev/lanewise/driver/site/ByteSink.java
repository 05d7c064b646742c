package dev.lanewise.driver.site;

import java.util.Arrays;
import java.util.Objects;

/** Part of a class file as it is being written. */
final class ByteSink {
    private byte[] bytes;
    private int size;

    ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    int size() {
        return size;
    }

    private void reserve(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + count, 2 * size));
        }
    }

    void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    void write(byte[] source, int offset, int count) {
        reserve(count);
        System.arraycopy(source, offset, bytes, size, count);
        size += count;
    }

    void append(ByteSink other) {
        write(other.bytes, 0, other.size);
    }

    void u2(int value) {
        reserve(2);
        setU2(size, value);
        size += 2;
    }

    void u4(int value) {
        u2(value >>> 16);
        u2(value);
    }

    void setU2(int offset, int value) {
        bytes[offset] = (byte) (value >>> 8);
        bytes[offset + 1] = (byte) value;
    }

    void setU4(int offset, int value) {
        setU2(offset, value >>> 16);
        setU2(offset + 2, value);
    }

    /** Starts an attribute, and returns what {@link #endAttribute} needs to fill in its length. */
    int beginAttribute(int name) {
        u2(name);
        u4(0);
        return size;
    }

    void endAttribute(int start) {
        setU4(start - 4, size - start);
    }

    /** Writes a text as a constant has it: its length, and the JVM's modified UTF-8. */
    void utf8(String text) {
        int start = size;
        u2(0);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != 0 && c < 0x80) {
                write(c);
            } else if (c < 0x800) {
                write(0xC0 | c >> 6);
                write(0x80 | (c & 0x3F));
            } else {
                write(0xE0 | c >> 12);
                write(0x80 | (c >> 6 & 0x3F));
                write(0x80 | (c & 0x3F));
            }
        }
        setU2(start, Objects.checkIndex(size - start - 2, 1 << Character.SIZE));
    }

    byte[] toByteArray() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }
}
