package dev.lanewise.transforms;

import dev.lanewise.core.text.Diagram;
import java.util.List;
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

    /** Receives the candidates once they are priced. By default it takes them as text. */
    default void priced(Supplier<Costs> costs) {
        after("choose", Form.COSTS, () -> CostTable.print(costs.get()));
    }

    /** Receives the final plan, for drawing. */
    default void planned(Supplier<List<Diagram>> plan) {}

    /** Receives the stages of one of the competing plans for a loop. */
    default Trace forVariant(String name, boolean isScalable) {
        return this;
    }

    /** Receives the stages of one loop of a whole function, by the line of its {@link Remark}. */
    default Trace forLoop(int line) {
        return this;
    }
}
