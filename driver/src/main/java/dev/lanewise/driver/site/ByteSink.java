package dev.lanewise.driver.site;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Part of a class file as it is being written. */
final class ByteSink extends OutputStream {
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

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int count) {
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

    /** Writes a text with its length, as a constant has it. */
    void utf8(String text) {
        try {
            new DataOutputStream(this).writeUTF(text);
        } catch (IOException tooLong) {
            throw new UncheckedIOException(tooLong);
        }
    }

    byte[] toByteArray() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }
}
