package workload.libraries;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.tukaani.xz.DeltaOptions;
import org.tukaani.xz.FinishableWrapperOutputStream;

/** XZ for Java, on 64 KB of 16-bit stereo sound. */
public class Xz extends Library {
    private final byte[] sound = bytes(1 << 16);

    @Benchmark
    public void deltaFilter() throws IOException {
        ByteArrayOutputStream filtered = new ByteArrayOutputStream(sound.length);
        try (OutputStream out =
                new DeltaOptions(4).getOutputStream(new FinishableWrapperOutputStream(filtered))) {
            out.write(sound);
        }
        result = filtered.toByteArray();
    }
}
