package workload.libraries;

import java.util.stream.Stream;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.UnicodeUtil;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.quantization.ScalarQuantizer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Lucene as it runs by default, without the incubating Vector API. */
public class Lucene extends Library {
    private static final int DIMENSIONS = 768;
    private static final int DOCUMENTS = 1 << 18;

    private final byte[] query = bytes(DIMENSIONS);
    private final byte[][] vectors =
            Stream.generate(() -> bytes(DIMENSIONS)).limit(32).toArray(byte[][]::new);
    private final int[] scores = new int[vectors.length];
    private final float[] embedding = new float[DIMENSIONS];
    private final byte[] quantized = new byte[DIMENSIONS];
    private final ScalarQuantizer quantizer = new ScalarQuantizer(-0.9f, 0.9f, (byte) 7);
    private final FixedBitSet matches = documents();
    private final FixedBitSet filter = documents();
    private final String field = text(4096);
    private final byte[] encoded = new byte[UnicodeUtil.maxUTF8Length(field.length())];

    private FixedBitSet documents() {
        return new FixedBitSet(random.longs(DOCUMENTS / Long.SIZE).toArray(), DOCUMENTS);
    }

    @Setup
    public void fill() {
        for (int i = 0; i < DIMENSIONS; i++) {
            embedding[i] = random.nextFloat(-1, 1);
        }
    }

    @Benchmark
    public void scoreByteVectors() {
        for (int i = 0; i < vectors.length; i++) {
            scores[i] = VectorUtil.dotProduct(query, vectors[i]);
        }
        result = scores;
    }

    @Benchmark
    public void quantize() {
        float correction =
                quantizer.quantize(embedding, quantized, VectorSimilarityFunction.DOT_PRODUCT);
        result = new Object[] {quantized, correction};
    }

    @Benchmark
    public void intersectionCount() {
        result = FixedBitSet.intersectionCount(matches, filter);
    }

    @Benchmark
    public void encodeUtf8() {
        result = new Object[] {encoded, UnicodeUtil.UTF16toUTF8(field, 0, field.length(), encoded)};
    }
}
