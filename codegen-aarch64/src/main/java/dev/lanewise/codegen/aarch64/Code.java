package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.aarch64.Template.Field;
import dev.lanewise.codegen.aarch64.Template.RegisterField;
import dev.lanewise.codegen.aarch64.Template.Role;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Emits instructions for the selectors. A row's template says which operand is the result, whether
 * it is tied and which registers will do, so a selector names only the inputs.
 */
final class Code {
    private static final Mask PREDICATE = new Mask(8, Lanes.scalable(16));

    final Selection<Operation> selection;
    private final AArch64Target target;

    Code(Selection<Operation> selection, AArch64Target target) {
        this.selection = selection;
        this.target = target;
    }

    static Operand imm(long value) {
        return new Operand.Immediate(value);
    }

    static IllegalArgumentException notLegal(Op<Value> op) {
        return new IllegalArgumentException("not legal on AArch64: " + op);
    }

    /** What a value is the complement of, if it is one. */
    static @Nullable Value complemented(Value value) {
        return value.op() instanceof Binary(var op, var operand, var ones, _)
                        && op == BinaryOp.XOR
                        && ones.is(-1)
                ? operand
                : null;
    }

    /** Whether the target has an instruction, at a shape. */
    boolean has(Opcode opcode, Shape shape) {
        return target.has(opcode, shape);
    }

    Use in(Value value) {
        return selection.use(value);
    }

    /** An integer, for a field in which register 31 reads as zero. */
    Use inOrZero(Value value) {
        return value.is(0) ? Registers.ZERO : in(value);
    }

    Use constant(Type type, long bits) {
        return in(selection.constant(type, bits));
    }

    /** A value's operation, if it is of one kind and can become part of the one at hand. */
    @Nullable Binary<Value> foldable(Value value, BinaryOp kind) {
        return value.op() instanceof Binary<Value> binary
                        && binary.op() == kind
                        && selection.isFoldable(value)
                ? binary
                : null;
    }

    /** Whether the operation at hand can probably overwrite a value without a copy. */
    boolean isExpendable(Value value) {
        return selection.isFoldable(value)
                || (value.op() instanceof Op.Phi<Value> && selection.useCount(value) == 1);
    }

    /** The predicate that is true at the start of every element of a size. */
    Use allLanes(Shape element) {
        return invariant(Sve.PTRUE, element);
    }

    /** The predicate that is true throughout, which serves elements of any size. */
    Use allLanes() {
        return allLanes(Shape.B);
    }

    /** The number of lanes that a scalable mask has set. */
    Use countLanes(Value mask) {
        return make(Sve.CNTP, Layout.container(mask.type()), allLanes(), in(mask));
    }

    /** Like {@link #make}, but placed outside loops and shared. */
    Use invariant(Opcode opcode, Shape shape, Operand... inputs) {
        return new Use(selection.invariant(resultType(opcode), row(opcode, shape), inputs));
    }

    /** Emits an instruction with one result. If it updates a register, that is the first input. */
    Use make(Opcode opcode, Shape shape, Operand... inputs) {
        return make(opcode, shape, Tied.Kind.PLAIN, inputs);
    }

    Use make(Opcode opcode, Shape shape, Tied.Kind kind, Operand... inputs) {
        Register result = result(opcode);
        List<Operand> operands = new ArrayList<>(Arrays.asList(inputs));
        if (((RegisterField) opcode.fields().getFirst()).role() == Role.UPDATED) {
            operands.set(0, new Tied(result, ((Use) inputs[0]).register(), Operand.ANY, kind));
        } else {
            operands.addFirst(new Def(result));
        }
        emit(opcode, shape, operands);
        return new Use(result);
    }

    /** A new register that can hold the result of an instruction. */
    Register result(Opcode opcode) {
        return selection.temporary(resultType(opcode));
    }

    void emit(Opcode opcode, Shape shape, Operand... operands) {
        emit(opcode, shape, Arrays.asList(operands));
    }

    void emit(Opcode opcode, Shape shape, List<Operand> operands) {
        List<Operand> restricted = new ArrayList<>(operands);
        int index = 0;
        for (Field field : opcode.fields()) {
            if (field instanceof RegisterField(var view, _, _) && view == View.G) {
                Register governing = ((Use) operands.get(index)).register();
                restricted.set(index, new Use(governing, (1L << view.range()) - 1));
            }
            index += field.operandCount();
        }
        selection.emit(new Instruction<>(row(opcode, shape), restricted));
    }

    private Operation row(Opcode opcode, Shape shape) {
        if (!has(opcode, shape)) {
            throw new IllegalStateException(target + " lacks " + opcode + " for " + shape);
        }
        return opcode.at(shape);
    }

    private static Type resultType(Opcode opcode) {
        View view = ((RegisterField) opcode.fields().getFirst()).view();
        return switch (view.registerClass) {
            case GENERAL -> Scalar.I64;
            case VECTOR -> Layout.filled(8, view.isSve());
            case PREDICATE -> PREDICATE;
        };
    }
}
