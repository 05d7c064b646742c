package workload.libraries;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.openjdk.jmh.annotations.Benchmark;

/** The Efficient Java Matrix Library, on dense matrices of 200x200. */
public class Ejml extends Library {
    private static final int SIDE = 200;

    private final DMatrixRMaj left = DMatrixRMaj.wrap(SIDE, SIDE, doubles(SIDE * SIDE));
    private final DMatrixRMaj right = DMatrixRMaj.wrap(SIDE, SIDE, doubles(SIDE * SIDE));
    private final DMatrixRMaj out = new DMatrixRMaj(SIDE, SIDE);
    private final DMatrixRMaj vector = DMatrixRMaj.wrap(SIDE, 1, doubles(SIDE));
    private final DMatrixRMaj solution = new DMatrixRMaj(SIDE, 1);

    @Benchmark
    public void matrixProduct() {
        result = CommonOps_DDRM.mult(left, right, out).data;
    }

    @Benchmark
    public void solve() {
        result = new Object[] {CommonOps_DDRM.solve(left, vector, solution), solution.data};
    }
}
