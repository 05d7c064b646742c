package dev.lanewise.codegen.legalize;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.Predicate;

/** How types map onto a target's vector registers. */
record Shapes(Legality legality) {
    boolean hasRegistersFor(Value value) {
        return everyType(
                value.type(),
                value.operands(),
                type -> !(type instanceof Wide wide) || registerBits(wide) > 0);
    }

    boolean fits(Type type) {
        return !(type instanceof Wide wide) || wide.minimumBits() <= registerBits(wide);
    }

    /** Whether the result and each operand fit a register. */
    boolean fits(Op<Value> op) {
        return everyType(op.type(), op.operands(), this::fits);
    }

    boolean fits(Value value) {
        return everyType(value.type(), value.operands(), this::fits);
    }

    /** The type of each register's worth of a value. */
    Wide partOf(Wide type) {
        return fits(type)
                ? type
                : type.withLanes(type.lanes().dividedBy(type.minimumBits() / registerBits(type)));
    }

    int partCount(Wide type) {
        return Math.ceilDiv(type.minimumBits(), registerBits(type));
    }

    private int registerBits(Wide type) {
        return legality.registerBits(type.lanes().scalable());
    }

    private static boolean everyType(Type result, List<Value> operands, Predicate<Type> holds) {
        for (Value operand : operands) {
            if (!holds.test(operand.type())) {
                return false;
            }
        }
        return holds.test(result);
    }
}
