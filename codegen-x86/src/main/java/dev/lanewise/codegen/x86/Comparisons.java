package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.LaneOpcodes.byFloat;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Comparisons of lanes, which give a mask register with AVX-512 and otherwise a vector. */
record Comparisons(Builder out) {
    /** The legacy encoding has only the first eight predicates. */
    private static final int LEGACY_PREDICATES = 8;

    static boolean takes(Relation relation, InstructionSet isa) {
        if (relation.isFloat()) {
            return isa.hasAvx2() || (relation != Relation.FONE && relation != Relation.FUEQ);
        }
        return isa.hasAvx512()
                || relation == Relation.EQ
                || relation == Relation.SGT
                || relation == Relation.SLT;
    }

    /**
     * Compares vectors, or floating-point scalars as one lane.
     *
     * @param within an AVX-512 mask outside which the result is false
     */
    Register compare(Relation relation, Value left, Value right, @Nullable Register within) {
        if (mustSwap(relation) || (prefersSwap(left, right) && !mustSwap(relation.swapped()))) {
            return compare(relation.swapped(), right, left, within);
        }
        Type type = left.type();
        int lane = type.laneBits();
        if (relation.isFloat()) {
            return floats(relation, type, out.register(left), out.source(right), within);
        }
        if (!out.isa.hasAvx512()) {
            Opcode opcode =
                    relation == Relation.EQ
                            ? byWidth(lane, PCMPEQB, PCMPEQW, PCMPEQD, PCMPEQQ)
                            : byWidth(lane, PCMPGTB, PCMPGTW, PCMPGTD, PCMPGTQ);
            return SingleInstruction.of(opcode, left, right, relation == Relation.EQ)
                    .emit(out, type, null);
        }
        if (relation.domain() == Relation.Domain.BITS
                && right.is(0)
                && out.folded(left) instanceof Binary(var op, var a, var b, _)
                && op == BinaryOp.AND) {
            Opcode test =
                    relation == Relation.EQ
                            ? byWidth(lane, VPTESTNMB, VPTESTNMW, VPTESTNMD, VPTESTNMQ)
                            : byWidth(lane, VPTESTMB, VPTESTMW, VPTESTMD, VPTESTMQ);
            return intoMask(test, type, within, out.operand(b), out.source(a));
        }
        Opcode opcode =
                relation.domain() == Relation.Domain.UNSIGNED
                        ? byWidth(lane, VPCMPUB, VPCMPUW, VPCMPUD, VPCMPUQ)
                        : byWidth(lane, VPCMPB, VPCMPW, VPCMPD, VPCMPQ);
        Immediate predicate = imm(predicateFor(relation));
        return intoMask(opcode, type, within, out.operand(left), out.source(right), predicate);
    }

    /** Compares registers by a relation that needs no exchange of operands. */
    Register floats(Relation relation, Type type, Register left, Register right) {
        return floats(relation, type, left, use(right), null);
    }

    private Register floats(
            Relation relation, Type type, Register left, Operand right, @Nullable Register within) {
        Opcode opcode = byFloat(type, CMPPS, CMPPD, CMPSS, CMPSD);
        Immediate predicate = imm(predicateFor(relation));
        return out.isa.hasAvx512()
                ? intoMask(opcode, type, within, use(left), right, predicate)
                : out.binary(opcode, bitsOf(type), left, right, predicate);
    }

    private Register intoMask(
            Opcode opcode, Type type, @Nullable Register within, Operand... inputs) {
        Variant variant = new Variant(opcode, bitsOf(type));
        if (within == null) {
            return out.predicate(variant, inputs);
        }
        Operand[] all = Arrays.copyOf(inputs, inputs.length + 1);
        all[inputs.length] = use(within);
        return out.predicate(variant.with(Variant.Masking.MERGE), all);
    }

    private boolean mustSwap(Relation relation) {
        return relation.isFloat()
                ? !out.isa.hasAvx2() && predicateFor(relation) >= LEGACY_PREDICATES
                : !out.isa.hasAvx512() && relation == Relation.SLT;
    }

    private boolean prefersSwap(Value left, Value right) {
        return out.isInMemory(left) && !out.isInMemory(right);
    }

    private static int predicateFor(Relation relation) {
        return switch (relation) {
            case EQ, FOEQ -> 0;
            case SLT, ULT, FOLT -> 1;
            case SLE, ULE, FOLE -> 2;
            case FUNO -> 3;
            case NE, FUNE -> 4;
            case SGE, UGE, FUGE -> 5;
            case SGT, UGT, FUGT -> 6;
            case FORD -> 7;
            case FUEQ -> 8;
            case FULT -> 9;
            case FULE -> 10;
            case FONE -> 12;
            case FOGE -> 13;
            case FOGT -> 14;
        };
    }
}
