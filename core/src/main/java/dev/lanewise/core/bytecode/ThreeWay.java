package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The comparisons that give -1, 0 or 1. */
enum ThreeWay {
    SIGNED(Domain.SIGNED),
    UNSIGNED(Domain.UNSIGNED),
    NAN_IS_LESS(Domain.FLOAT),
    NAN_IS_GREATER(Domain.FLOAT);

    private final Domain domain;

    ThreeWay(Domain domain) {
        this.domain = domain;
    }

    static @Nullable ThreeWay of(AbstractInsnNode node) {
        if (node instanceof MethodInsnNode call && call.getOpcode() == Opcodes.INVOKESTATIC) {
            return switch (Intrinsics.keyOf(call)) {
                case "java/lang/Integer.compare(II)I", "java/lang/Long.compare(JJ)I" -> SIGNED;
                case "java/lang/Integer.compareUnsigned(II)I",
                        "java/lang/Long.compareUnsigned(JJ)I" ->
                        UNSIGNED;
                default -> null;
            };
        }
        return switch (node.getOpcode()) {
            case Opcodes.LCMP -> SIGNED;
            case Opcodes.FCMPL, Opcodes.DCMPL -> NAN_IS_LESS;
            case Opcodes.FCMPG, Opcodes.DCMPG -> NAN_IS_GREATER;
            default -> null;
        };
    }

    /** The relation of the operands that holds when the result has the given one to zero. */
    Relation when(Relation toZero) {
        boolean unordered =
                switch (this) {
                    case SIGNED, UNSIGNED -> false;
                    case NAN_IS_LESS -> toZero.holdsIfLess();
                    case NAN_IS_GREATER -> toZero.holdsIfGreater();
                };
        return Relation.of(
                domain,
                toZero.holdsIfLess(),
                toZero.holdsIfEqual(),
                toZero.holdsIfGreater(),
                unordered);
    }

    Value result(Iteration ir, Value x, Value y) {
        Value notLess = Intrinsics.toInt(ir, ir.compare(when(Relation.SGT), x, y));
        return ir.select(
                ir.compare(when(Relation.SLT), x, y), ir.constant(Scalar.I32, -1), notLess);
    }
}
