package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** Loads and stores. None touches a byte outside its type or in a lane that is masked off. */
record MemoryAccesses(Builder out, Masks masks, Casts casts) {
    static boolean canMask(Type data, InstructionSet isa) {
        return data instanceof Vector && (isa.hasAvx512() || canGather(data, isa));
    }

    static boolean canGather(Type data, InstructionSet isa) {
        return isa.hasAvx2() && data.laneBits() >= Integer.SIZE;
    }

    static boolean canScatter(Type data, InstructionSet isa) {
        return isa.hasAvx512() && data.laneBits() >= Integer.SIZE;
    }

    Register load(Type type, Value pointer, @Nullable Value mask) {
        Memory address = out.address(pointer);
        int lane = type.laneBits();
        int size = lane * lanesOf(type);
        if (mask != null) {
            Register enabled = masks.exact(mask, bitsOf(type) / lane);
            return out.isa.hasAvx512()
                    ? out.masked(maskedMove(type), new Builder.Predication(enabled, null), address)
                    : out.define(maskedMove(type), use(enabled), address);
        }
        if (X86Selector.isGeneral(type)) {
            return out.general(byWidth(lane, MOVZXB, MOVZXW, MOV, MOV), bitsOf(type), address);
        }
        if (size < Integer.SIZE) {
            return out.binary(
                    size == Byte.SIZE ? PINSRB : PINSRW, XMM, out.zero(XMM), address, imm(0));
        }
        return out.unary(vectorMove(size), bitsOf(type), address);
    }

    void store(Value pointer, Value data, @Nullable Value mask) {
        Memory address = out.address(pointer);
        Type type = data.type();
        int size = type.laneBits() * lanesOf(type);
        if (out.isa.hasAvx512()
                && out.folded(data) instanceof Cast(var op, var wide, _)
                && Casts.isTruncation(op)
                && Builder.fillsRegister(wide.type())) {
            Opcode opcode =
                    requireNonNull(LaneOpcodes.of(op, wide.type().laneBits(), type.laneBits()));
            Register source = casts.readyToNarrow(op, wide);
            storeUnder(
                    new Variant(opcode, bitsOf(wide.type())),
                    address,
                    source,
                    mask == null ? null : out.register(mask));
        } else if (mask != null) {
            Register enabled = masks.exact(mask, bitsOf(type) / type.laneBits());
            if (out.isa.hasAvx512()) {
                storeUnder(maskedMove(type), address, out.register(data), enabled);
            } else {
                out.selection.emit(maskedMove(type), address, use(enabled), out.operand(data));
            }
        } else if (X86Selector.isGeneral(type)
                && out.folded(data) instanceof ExtractLane(var vector, int lane)) {
            int index = Math.floorMod(lane, lanesOf(vector.type()));
            out.effect(MOV, size, address, use(new LaneMoves(out).extractUnmasked(vector, index)));
        } else if (X86Selector.isGeneral(type)) {
            Immediate constant = ScalarArithmetic.immediate(data);
            out.effect(MOV, size, address, constant != null ? constant : out.operand(data));
        } else if (size < Integer.SIZE) {
            out.effect(
                    size == Byte.SIZE ? PEXTRB : PEXTRW, XMM, address, out.operand(data), imm(0));
        } else {
            out.effect(vectorMove(size), bitsOf(type), address, out.operand(data));
        }
    }

    private void storeUnder(
            Variant variant, Memory address, Register data, @Nullable Register mask) {
        if (mask == null) {
            out.selection.emit(variant, address, use(data));
        } else {
            out.selection.emit(variant.with(Variant.Masking.MERGE), address, use(data), use(mask));
        }
    }

    private static Opcode vectorMove(int size) {
        return size == Float.SIZE ? MOVSS : size == Double.SIZE ? MOVSD : MOVUPS;
    }

    private Variant maskedMove(Type type) {
        Opcode byVector = type.laneBits() == Long.SIZE ? VMASKMOVPD : VMASKMOVPS;
        return new Variant(
                out.isa.hasAvx512() ? LaneOpcodes.maskedMove(type.laneBits()) : byVector,
                bitsOf(type));
    }

    /** The result, the indexes and the mask must be three registers, or the instruction faults. */
    Register gather(Vector type, Value base, Value indexes, @Nullable Value mask) {
        Variant variant = indexed(type, indexes, VPGATHERDD, VPGATHERDQ, VPGATHERQD, VPGATHERQQ);
        int bits = bitsOf(type);
        Tied result =
                new Tied(out.temporary(bits), out.zero(bits), Operand.ANY, Tied.Kind.DISTINCT);
        out.selection.emit(
                variant, result, addresses(type, base, indexes), progress(type, indexes, mask));
        return result.register();
    }

    void scatter(Value base, Value indexes, Value data, @Nullable Value mask) {
        Type type = data.type();
        out.selection.emit(
                indexed(type, indexes, VPSCATTERDD, VPSCATTERDQ, VPSCATTERQD, VPSCATTERQQ),
                addresses(type, base, indexes),
                out.operand(data),
                progress(type, indexes, mask));
    }

    private Variant indexed(Type type, Value indexes, Opcode... choices) {
        Opcode opcode = LaneOpcodes.convert(indexes.type().laneBits(), type.laneBits(), choices);
        Variant variant = new Variant(opcode, Math.max(bitsOf(type), bitsOf(indexes.type())));
        return out.isa.hasAvx512() ? variant.with(Variant.Masking.MERGE) : variant;
    }

    private Memory addresses(Type type, Value base, Value indexes) {
        Address start =
                out.selection.address(
                        base,
                        it -> it.index() == null && Builder.isDisplacement(it.displacement()));
        int scale = type.element().bytes();
        return new Memory(
                out.operand(start.base()), out.operand(indexes), scale, start.displacement());
    }

    /** The mask of a gather or scatter, which the instruction clears as it goes. */
    private Tied progress(Type type, Value indexes, @Nullable Value mask) {
        int leastLanes = XMM / Math.max(type.laneBits(), indexes.type().laneBits());
        Register enabled = mask == null ? masks.allLanes(type) : masks.exact(mask, leastLanes);
        return new Tied(
                out.selection.temporary(type.condition()),
                enabled,
                Operand.ANY,
                Tied.Kind.DISTINCT);
    }
}
