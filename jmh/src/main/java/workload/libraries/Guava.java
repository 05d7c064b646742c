package workload.libraries;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.primitives.Ints;
import java.nio.charset.StandardCharsets;
import org.openjdk.jmh.annotations.Benchmark;

/** Guava's helpers for text and primitive arrays. */
public class Guava extends Library {
    private final String page = text(8192);
    private final byte[] encoded = page.getBytes(StandardCharsets.UTF_8);
    private final int[] ids = random.ints(4096).toArray();

    @Benchmark
    public void validateUtf8() {
        result = Utf8.isWellFormed(encoded);
    }

    @Benchmark
    public void toUpperCase() {
        result = Ascii.toUpperCase(page);
    }

    @Benchmark
    public void indexOf() {
        result = Ints.indexOf(ids, ids[ids.length * 3 / 4]);
    }
}
