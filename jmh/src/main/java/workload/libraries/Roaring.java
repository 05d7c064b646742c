package workload.libraries;

import org.openjdk.jmh.annotations.Benchmark;
import org.roaringbitmap.RoaringBitmap;

/** Roaring bitmaps that each hold about 40% of a million rows. */
public class Roaring extends Library {
    private static final int ROWS = 1 << 20;

    private final RoaringBitmap left = rows();
    private final RoaringBitmap right = rows();
    private RoaringBitmap union = new RoaringBitmap();

    private RoaringBitmap rows() {
        return RoaringBitmap.bitmapOfUnordered(random.ints(ROWS / 2, 0, ROWS).toArray());
    }

    @Override
    protected Object[] outputs() {
        return new Object[] {result, union.toArray()};
    }

    @Benchmark
    public void andCardinality() {
        result = RoaringBitmap.andCardinality(left, right);
    }

    @Benchmark
    public void or() {
        union = RoaringBitmap.or(left, right);
    }
}
