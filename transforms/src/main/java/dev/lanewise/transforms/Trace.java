package dev.lanewise.transforms;

import java.util.function.Supplier;

/** Receives a loop's form after each stage of the pipeline. Text is made only when asked for. */
@FunctionalInterface
public interface Trace {
    Trace NONE = (_, _, _) -> {};

    /** The kinds of text. */
    enum Form {
        /** Scalar or vector IR. */
        IR,
        PLAN,
        /** The final plan as a Graphviz graph. */
        DOT,
        /** The candidates' costs and register pressure, and why the winner won. */
        COSTS
    }

    void after(String stage, Form form, Supplier<String> text);

    /** Receives the stages of one loop of a whole function, by the line of its {@link Remark}. */
    default Trace forLoop(int line) {
        return this;
    }
}
