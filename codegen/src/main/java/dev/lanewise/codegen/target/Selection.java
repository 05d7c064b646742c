package dev.lanewise.codegen.target;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.Predicate;

/** What a {@link Selector} may ask and do while it selects one operation. */
public interface Selection<R extends Row> {
    /**
     * The register that holds a value, which will therefore be computed. A constant is made once,
     * outside loops and as late as may be.
     */
    Register register(Value value);

    /** A constant for {@link #register}, such as a mask that an instruction sequence needs. */
    Value constant(Type type, long bits);

    /**
     * The register of a value that the IR cannot spell and that depends on no operand, such as a
     * shuffle table or a predicate pattern. It is placed and shared like a constant.
     *
     * @param row an instruction whose operands are a {@link Def} of the result, then {@code inputs}
     * @param inputs operands that name no virtual register
     */
    Register invariant(Type type, R row, Operand... inputs);

    /** A new virtual register, to be defined once. The type says how much a spill must keep. */
    Register temporary(Type type);

    /** Scratch memory for the operation at hand; the size is a power of two. */
    StackSlot scratch(int bytes);

    /** Appends an instruction to those of the operation at hand. */
    void emit(Instruction<R> instruction);

    /** The operations of a block, in the order in which they will run. */
    List<Value> operationsOf(Block block);

    /** How many operands, of operations and terminators, are this value. */
    int useCount(Value value);

    /**
     * Whether folding a value into the operation at hand repeats no work: it is in the same block,
     * and its only use leads here through other such values.
     */
    boolean isFoldable(Value value);

    /** Whether a value is a load, masked or not, that is foldable, with no store in between. */
    boolean canFoldLoad(Value value);

    /** Takes over a load that {@link #canFoldLoad}. The caller must read its memory just once. */
    Op.Load<Value> foldLoad(Value value);

    /**
     * Folds as much of a chain of offsets as the target can take.
     *
     * @param fits whether the instruction can encode an address; a bare base always does
     */
    Address address(Value pointer, Predicate<Address> fits);

    default Use use(Value value) {
        return new Use(register(value));
    }

    default void emit(R row, Operand... operands) {
        emit(Instruction.of(row, operands));
    }

    /** Emits an instruction whose operands are a new result, then {@code inputs}. */
    default Register define(Type type, R row, Operand... inputs) {
        Register result = temporary(type);
        emit(Instruction.of(row, new Def(result), inputs));
        return result;
    }

    /** Emits an instruction whose operands are a result tied to {@code source}, then the rest. */
    default Register update(Type type, R row, Register source, Operand... inputs) {
        Register result = temporary(type);
        emit(Instruction.of(row, new Tied(result, source), inputs));
        return result;
    }
}
