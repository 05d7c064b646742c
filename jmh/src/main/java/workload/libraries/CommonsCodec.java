package workload.libraries;

import org.apache.commons.codec.binary.Base64;
import org.apache.commons.codec.binary.Hex;
import org.openjdk.jmh.annotations.Benchmark;

/** Apache Commons Codec, on a message of 8 KB. */
public class CommonsCodec extends Library {
    private final byte[] message = bytes(8192);

    @Benchmark
    public void encodeHex() {
        result = Hex.encodeHex(message);
    }

    @Benchmark
    public void encodeBase64() {
        result = Base64.encodeBase64(message);
    }
}
