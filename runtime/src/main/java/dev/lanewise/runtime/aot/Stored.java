package dev.lanewise.runtime.aot;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A record in a rewritten jar's resources, each of which is a count and as many records. A jar has
 * its own copy of the code that reads them, so the format needs no version.
 */
public interface Stored {
    void write(DataOutputStream out) throws IOException;

    static byte[] resourceOf(List<? extends Stored> records) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writeAll(new DataOutputStream(bytes), records);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static void writeAll(DataOutputStream out, List<? extends Stored> records) throws IOException {
        out.writeInt(records.size());
        for (Stored record : records) {
            record.write(out);
        }
    }

    static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(DataInputStream in) throws IOException {
        return in.readNBytes(in.readInt());
    }

    static DataInputStream open(String resource) throws IOException {
        return new DataInputStream(new ByteArrayInputStream(contentsOf(Stored.class, resource)));
    }

    static byte[] contentsOf(Class<?> neighbour, String resource) throws IOException {
        try (InputStream stream = neighbour.getResourceAsStream(resource)) {
            if (stream == null) {
                throw new FileNotFoundException(resource);
            }
            return stream.readAllBytes();
        }
    }
}
