package dev.lanewise.codegen.target;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the instructions for the legal operations of one function, and emits them into its {@link
 * Selection}.
 *
 * <p>A block's body is in its final order and is selected backwards. So users come before their
 * operands, and an operation is selected only if it has a side effect or if some user asked for its
 * {@link Selection#register}. So to fold an operand, match its {@code op()} and do not ask for its
 * register. Loads alone need permission: see {@link Selection#foldLoad}. The condition flags do not
 * survive from one call to the next.
 */
public interface Selector<R extends Row> {
    /**
     * Emits an operation or a constant; never a parameter or a phi. A constant that takes a single
     * instruction, which reads no virtual register and keeps the flags, is never spilled but made
     * again.
     *
     * @return the virtual register with the result, which may be an operand's if the operation is
     *     free; null if there is no result
     */
    @Nullable Register select(Value value);

    /** Emits whatever must precede a jump on an {@code i1}, and describes the jump. */
    ConditionalJump<R> branch(Value condition);

    /** Edits the selected blocks in place, for what no single operation shows. */
    default void improve(List<MachineBlock<R>> blocks) {}

    /**
     * A jump in both senses, so that layout can choose. The instruction gets these operands and
     * then its {@link Label}.
     */
    record ConditionalJump<R extends Row>(R ifTrue, R ifFalse, List<Operand> operands) {}
}
