package workload.libraries;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForFloat;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Parquet's column encodings, on pages of 20,000 values, which is the writer's default limit. */
public class Parquet extends Library {
    private static final int VALUES = 20_000;

    private final byte[] splitPage = bytes(VALUES * Float.BYTES);
    private final ByteArrayOutputStream deltaPage = new ByteArrayOutputStream();
    private final float[] floats = new float[VALUES];
    private final int[] ints = new int[VALUES];

    @Setup
    public void writePage() throws IOException {
        try (ValuesWriter writer =
                new DeltaBinaryPackingValuesWriterForInteger(
                        1 << 16, 1 << 20, new HeapByteBufferAllocator())) {
            for (int i = 0, time = 0; i < VALUES; i++, time += random.nextInt(1000)) {
                writer.writeInteger(time);
            }
            writer.getBytes().writeAllTo(deltaPage);
        }
    }

    private static ValuesReader open(ValuesReader reader, byte[] page) throws IOException {
        reader.initFromPage(VALUES, ByteBufferInputStream.wrap(ByteBuffer.wrap(page)));
        return reader;
    }

    @Benchmark
    public void readSplitFloats() throws IOException {
        ValuesReader reader = open(new ByteStreamSplitValuesReaderForFloat(), splitPage);
        for (int i = 0; i < VALUES; i++) {
            floats[i] = reader.readFloat();
        }
        result = floats;
    }

    @Benchmark
    public void readDeltas() throws IOException {
        ValuesReader reader = open(new DeltaBinaryPackingValuesReader(), deltaPage.toByteArray());
        for (int i = 0; i < VALUES; i++) {
            ints[i] = reader.readInteger();
        }
        result = ints;
    }
}
