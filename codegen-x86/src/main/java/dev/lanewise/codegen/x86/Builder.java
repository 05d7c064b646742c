package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Emits instructions into a {@link Selection}. It hides the one difference that runs through all
 * vector code: a legacy instruction overwrites its first source, and a VEX or EVEX one does not.
 */
final class Builder {
    /**
     * An AVX-512 mask on an instruction.
     *
     * @param otherwise what the lanes that are masked off get; zero if null
     */
    record Predication(Register mask, @Nullable Register otherwise) {}

    private static final Type PREDICATE = new Mask(Byte.SIZE, Lanes.fixed(Long.SIZE));

    final Selection<Variant> selection;
    final InstructionSet isa;

    Builder(Selection<Variant> selection, InstructionSet isa) {
        this.selection = selection;
        this.isa = isa;
    }

    static Use use(Register register) {
        return new Use(register);
    }

    static Immediate imm(long value) {
        return new Immediate(value);
    }

    /** The size of the register, or the part of one, in which instructions work on a type. */
    static int bitsOf(Type type) {
        if (type instanceof Wide wide) {
            return Math.max(XMM, wide.minimumBits());
        }
        return type.element().isFloat() ? XMM : Math.max(Integer.SIZE, type.laneBits());
    }

    static int lanesOf(Type type) {
        return type instanceof Wide wide ? wide.lanes().minimum() : 1;
    }

    /** Whether a type has lanes, and leaves none of its register's unused. */
    static boolean fillsRegister(Type type) {
        return type instanceof Wide wide && wide.minimumBits() >= XMM;
    }

    private static Vector vector(int laneBits, int bits) {
        return new Vector(Scalar.integer(laneBits), Lanes.fixed(bits / laneBits));
    }

    Register register(Value value) {
        return selection.register(value);
    }

    Use operand(Value value) {
        return selection.use(value);
    }

    /** The operation behind a value, if the operation at hand may absorb it. */
    @Nullable Op<Value> folded(Value value) {
        return selection.isFoldable(value) ? value.op() : null;
    }

    // Memory

    Memory address(Value pointer) {
        Address address =
                selection.address(
                        pointer, it -> isScale(it.scale()) && isDisplacement(it.displacement()));
        Use index = address.index() == null ? null : operand(address.index());
        return new Memory(operand(address.base()), index, address.scale(), address.displacement());
    }

    static boolean isScale(long scale) {
        return scale == 1 || scale == 2 || scale == 4 || scale == 8;
    }

    static boolean isDisplacement(long value) {
        return value == (int) value;
    }

    /** Whether a value is an unmasked load that the operation at hand may do itself. */
    boolean isPlainLoad(Value value) {
        return value.op() instanceof Load(_, _, var mask)
                && mask == null
                && selection.canFoldLoad(value);
    }

    /**
     * Whether an instruction that reads a value's whole register could read it from memory. Legacy
     * instructions cannot, as they fault on unaligned vectors.
     */
    boolean isInMemory(Value value) {
        Type type = value.type();
        boolean whole =
                type instanceof Wide
                        ? isa.hasAvx2() && fillsRegister(type)
                        : type.laneBits() >= Integer.SIZE;
        return whole && isPlainLoad(value);
    }

    Memory foldLoad(Value load) {
        return address(selection.foldLoad(load).address());
    }

    /** A value for the place in an instruction that takes a register or memory. */
    Operand source(Value value) {
        return isInMemory(value) ? foldLoad(value) : operand(value);
    }

    // General registers

    Register general(Opcode opcode, int bits, Operand... inputs) {
        return selection.define(Scalar.I64, new Variant(opcode, bits), inputs);
    }

    /** An instruction on general registers that overwrites its first source. */
    Register update(Opcode opcode, int bits, Register first, Operand... inputs) {
        return selection.update(Scalar.I64, new Variant(opcode, bits), first, inputs);
    }

    /** An instruction with no result in a register. */
    void effect(Opcode opcode, int bits, Operand... operands) {
        selection.emit(new Variant(opcode, bits), operands);
    }

    Register integer(long value) {
        return register(selection.constant(Scalar.I64, value));
    }

    // Vector registers

    Register temporary(int bits) {
        return selection.temporary(vector(Byte.SIZE, bits));
    }

    /** An instruction whose result has a register of its own in every encoding. */
    Register unary(Opcode opcode, int bits, Operand... inputs) {
        return define(new Variant(opcode, bits), inputs);
    }

    Register define(Variant variant, Operand... inputs) {
        return selection.define(vector(Byte.SIZE, Math.max(XMM, variant.bits())), variant, inputs);
    }

    /** An instruction that overwrites its first source only in the legacy encoding. */
    Register binary(Opcode opcode, int bits, Register first, Operand... rest) {
        return binary(new Variant(opcode, bits), Tied.Kind.PLAIN, first, rest);
    }

    Register binary(Opcode opcode, int bits, Register first, Register second) {
        return binary(opcode, bits, first, use(second));
    }

    /** As {@link #binary}, where the allocator may exchange the sources to save a copy. */
    Register commuting(Opcode opcode, int bits, Register first, Register second) {
        return binary(new Variant(opcode, bits), Tied.Kind.COMMUTES, first, use(second));
    }

    Register binary(Variant variant, Tied.Kind kind, Register first, Operand... rest) {
        if (!isa.hasAvx2()) {
            return overwrite(variant, kind, first, rest);
        }
        Operand[] inputs = new Operand[1 + rest.length];
        inputs[0] = use(first);
        System.arraycopy(rest, 0, inputs, 1, rest.length);
        return define(variant, inputs);
    }

    /** An instruction that overwrites its first source in every encoding. */
    Register overwrite(Variant variant, Tied.Kind kind, Register first, Operand... rest) {
        boolean isGeneral = first.registerClass() == RegisterClass.GENERAL;
        Register result =
                isGeneral
                        ? selection.temporary(Scalar.I64)
                        : temporary(Math.max(XMM, variant.bits()));
        Tied tied = new Tied(result, first, Operand.ANY, kind);
        selection.emit(Instruction.of(variant, tied, rest));
        return result;
    }

    Register overwrite(Opcode opcode, int bits, Register first, Operand... rest) {
        return overwrite(new Variant(opcode, bits), Tied.Kind.PLAIN, first, rest);
    }

    Register masked(Variant variant, Predication under, Operand... inputs) {
        Operand[] all = Arrays.copyOf(inputs, inputs.length + 1);
        all[inputs.length] = use(under.mask());
        return under.otherwise() == null
                ? define(variant.with(Variant.Masking.ZERO), all)
                : overwrite(
                        variant.with(Variant.Masking.MERGE),
                        Tied.Kind.PLAIN,
                        under.otherwise(),
                        all);
    }

    /** Takes each lane from one of two vectors, by a mask in whichever form the target has. */
    Register blend(int laneBits, int bits, Register mask, Operand ifTrue, Register ifFalse) {
        if (isa.hasAvx512()) {
            Opcode opcode = byWidth(laneBits, VPBLENDMB, VPBLENDMW, VPBLENDMD, VPBLENDMQ);
            Variant merging = new Variant(opcode, bits).with(Variant.Masking.MERGE);
            return define(merging, use(ifFalse), ifTrue, use(mask));
        }
        Variant blend =
                new Variant(byWidth(laneBits, PBLENDVB, PBLENDVB, BLENDVPS, BLENDVPD), bits);
        if (isa.hasAvx2()) {
            return define(blend, use(ifFalse), ifTrue, use(mask));
        }
        Use inXmm0 = new Use(mask, SystemV.XMM0.bit());
        return overwrite(blend.withImplicit(1), Tied.Kind.PLAIN, ifFalse, ifTrue, inXmm0);
    }

    Register and(int bits, Register left, Register right) {
        return commuting(PANDD, bits, left, right);
    }

    Register or(int bits, Register left, Register right) {
        return commuting(PORD, bits, left, right);
    }

    Register xor(int bits, Register left, Register right) {
        return commuting(PXORD, bits, left, right);
    }

    /** A constant with the same value in every lane. */
    Register splat(int laneBits, int bits, long value) {
        return register(selection.constant(vector(laneBits, bits), value));
    }

    Register zero(int bits) {
        return splat(Integer.SIZE, bits, 0);
    }

    /** A constant with a value of its own in each lane. */
    Register table(int laneBits, int bits, IntToLongFunction lane) {
        long[] lanes = new long[bits / laneBits];
        Arrays.setAll(lanes, lane);
        PoolConstant constant = PoolConstant.ofLanes(laneBits / Byte.SIZE, lanes);
        return selection.invariant(vector(laneBits, bits), new Variant(MOVUPS, bits), constant);
    }

    // Masks

    /** An instruction whose result is a mask register. */
    Register predicate(Variant variant, Operand... inputs) {
        return selection.define(PREDICATE, variant, inputs);
    }

    Register predicate(Opcode opcode, Operand... inputs) {
        return predicate(new Variant(opcode), inputs);
    }

    /** The mask, in whichever form the target has, of the lanes whose bits are set. */
    Register constantMask(int laneBits, int bits, long lanes) {
        if (!isa.hasAvx512()) {
            return table(laneBits, bits, lane -> -((lanes >>> lane) & 1));
        }
        PoolConstant constant = PoolConstant.ofLanes(Long.BYTES, lanes);
        return selection.invariant(PREDICATE, new Variant(KMOVQ), constant);
    }

    static long lowBits(int count) {
        return -1L >>> -count;
    }
}
