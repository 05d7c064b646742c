package workload;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Application code, to be timed with and without Lanewise. It lies outside {@code dev.lanewise},
 * which the agent leaves alone.
 *
 * <p>What a benchmark leaves in its outputs must not depend on how often it ran: after the last
 * timed call, their digest is saved so that the ways can be compared.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Workload {
    /** The system property that names the folder for digests. */
    public static final String DIGESTS = "workload.digests";

    /** The name of {@link #way}. */
    public static final String WAY = "way";

    /** It only labels the results: the JVM's options choose the {@link Way}. */
    @Param("c2")
    public String way = "";

    /** Every array and number that a benchmark of this class writes. */
    protected abstract Object[] outputs();

    /** A benchmark's class and method, and the values of its parameters but the way. */
    public static String label(BenchmarkParams params) {
        StringBuilder label = new StringBuilder(params.getBenchmark());
        label.delete(0, Workload.class.getPackageName().length() + 1);
        params.getParamsKeys().stream()
                .filter(key -> !key.equals(WAY))
                .forEach(key -> label.append(' ').append(params.getParam(key)));
        return label.toString();
    }

    @TearDown
    public void saveDigest(BenchmarkParams params) throws IOException, NoSuchAlgorithmException {
        byte[] text = Arrays.deepToString(outputs()).getBytes(StandardCharsets.UTF_8);
        String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
        Files.writeString(Path.of(System.getProperty(DIGESTS), label(params)), digest);
    }
}
