package workload.libraries;

import com.jcraft.jzlib.Adler32;
import com.jcraft.jzlib.DeflaterOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.openjdk.jmh.annotations.Benchmark;

/** JZlib, the zlib of SSH clients, on 64 KB of text. */
public class Jzlib extends Library {
    private final byte[] message = text(1 << 16).getBytes(StandardCharsets.UTF_8);

    @Benchmark
    public void adler32() {
        Adler32 checksum = new Adler32();
        checksum.update(message, 0, message.length);
        result = checksum.getValue();
    }

    @Benchmark
    public void deflate() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(compressed)) {
            out.write(message);
        }
        result = compressed.toByteArray();
    }
}
