package dev.lanewise.driver.report;

import dev.lanewise.core.Refusal;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Kernel;
import java.util.List;

/** What became of a loop. */
public sealed interface Verdict {
    /** See {@link Kernel} for all but the time. */
    record Vectorized(Choice choice, double speedup, List<String> assumptions, long compileNanos)
            implements Verdict {
        public Vectorized(Kernel kernel, long compileNanos) {
            this(
                    kernel.choice(),
                    kernel.prediction().speedup(),
                    kernel.assumptions(),
                    compileNanos);
        }
    }

    record Scalar(Refusal refusal) implements Verdict {}

    /** The loop was never hot enough to compile. */
    record Cold() implements Verdict {}

    /** A bug in Lanewise. The loop runs as it was written. */
    record Failed(Throwable cause) implements Verdict {}

    /** The report's word for this verdict. */
    default String status() {
        return switch (this) {
            case Vectorized _ -> "vectorized";
            case Scalar _ -> "scalar";
            case Cold _ -> "cold";
            case Failed _ -> "error";
        };
    }
}
