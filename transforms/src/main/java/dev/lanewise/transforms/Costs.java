package dev.lanewise.transforms;

import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.RegisterClass;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The ways to vectorize a loop, as the planner weighed them.
 *
 * @param best the row with the least time per element
 * @param scalar one iteration of the scalar loop
 * @param rivalVectorizes whether C2 has vector code for the loop too
 */
public record Costs(List<Row> rows, Row best, Cycles scalar, boolean rivalVectorizes) {
    /**
     * One candidate.
     *
     * @param variant the name of the plan, as {@link Trace#forVariant} has it
     * @param mainLoop one iteration of the main loop
     * @param perElement the time of all stages together, over the elements that they take
     */
    public record Row(
            String variant,
            Choice choice,
            Cycles mainLoop,
            Cycles perElement,
            Map<RegisterClass, Pressure> registers) {
        public Pressure pressure(RegisterClass registerClass) {
            return Objects.requireNonNull(registers.get(registerClass));
        }
    }

    /** The registers of one class that the main loop needs, and how many the target has. */
    public record Pressure(int peak, int invariant, int available) {}
}
