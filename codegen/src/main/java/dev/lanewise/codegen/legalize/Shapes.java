package dev.lanewise.codegen.legalize;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;

/** How types map onto a target's vector registers. */
record Shapes(Legality legality, int fixedBits, int scalableBits) {
    Shapes(Legality legality) {
        this(legality, legality.registerBits(false), legality.registerBits(true));
    }

    boolean hasRegistersFor(Value value) {
        for (Value operand : value.operands()) {
            if (!hasRegistersFor(operand.type())) {
                return false;
            }
        }
        return hasRegistersFor(value.type());
    }

    private boolean hasRegistersFor(Type type) {
        return type instanceof Scalar || registerBits((Wide) type) > 0;
    }

    boolean fits(Type type) {
        return type instanceof Scalar || ((Wide) type).minimumBits() <= registerBits((Wide) type);
    }

    /** Whether the result and each operand fit a register. */
    boolean fits(Op<Value> op) {
        return fits(op.type()) && allFit(op.operands());
    }

    boolean fits(Value value) {
        return fits(value.type()) && allFit(value.operands());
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
        return type.lanes().scalable() ? scalableBits : fixedBits;
    }

    private boolean allFit(FlatList<Value> operands) {
        for (Value operand : operands) {
            if (!fits(operand.type())) {
                return false;
            }
        }
        return true;
    }
}
