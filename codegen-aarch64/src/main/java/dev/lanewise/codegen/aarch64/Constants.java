package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes constants, in one instruction where one will do. */
final class Constants {
    private final Code code;

    Constants(Code code) {
        this.code = code;
    }

    Use make(Type type, long bits) {
        return switch (type) {
            case Scalar.I1 -> integer(Shape.S, bits & 1);
            case Scalar scalar when scalar.isFloat() ->
                    Base.FMOV_IMMEDIATE.fits(Layout.scalar(type), bits)
                            ? code.make(Base.FMOV_IMMEDIATE, Layout.scalar(type), imm(bits))
                            : neon(Layout.element(type), bits);
            case Scalar _ -> integer(Layout.scalar(type), bits);
            case Mask mask when mask.lanes().scalable() ->
                    code.make(bits == 0 ? Sve.PFALSE : Sve.PTRUE, Shape.B);
            case Wide wide when wide.lanes().scalable() -> sve(Layout.element(type), bits);
            case Wide _ -> neon(Layout.element(type), bits);
        };
    }

    /** Starts from all zeros or all ones, whichever leaves fewer halfwords to set. */
    private Use integer(Shape shape, long value) {
        List<Integer> notZeros = shiftsOfHalfwordsOtherThan(0, value, shape);
        List<Integer> notOnes = shiftsOfHalfwordsOtherThan(0xFFFF, value, shape);
        boolean fromOnes = notOnes.size() < notZeros.size();
        List<Integer> shifts = fromOnes ? notOnes : notZeros;
        if (shifts.size() > 1 && Base.ORR_IMMEDIATE.fits(shape, value)) {
            return code.make(Base.ORR_IMMEDIATE, shape, Registers.ZERO, imm(value));
        }
        int first = shifts.isEmpty() ? 0 : shifts.removeFirst();
        long halfword = halfword(fromOnes ? ~value : value, first);
        Use result = code.make(fromOnes ? Base.MOVN : Base.MOVZ, shape, imm(halfword), imm(first));
        for (int shift : shifts) {
            result = code.make(Base.MOVK, shape, result, imm(halfword(value, shift)), imm(shift));
        }
        return result;
    }

    private Use neon(Shape element, long bits) {
        long pattern = BitPatterns.replicate(bits, element.bits());
        for (Shape shape : shapesThatRepeatIn(pattern)) {
            Shape whole = shape.arranged(true);
            Scalar lane = Scalar.integer(shape.bits());
            for (Neon row :
                    List.of(Neon.MOVI, Neon.MOVI_SHIFTED, Neon.MVNI, Neon.MOVI_MASK, Neon.FMOV)) {
                long value = lane.unsigned(row == Neon.MVNI ? ~pattern : pattern);
                if (row.takes(whole) && row.fits(whole, value)) {
                    return code.make(row, whole, imm(value));
                }
            }
        }
        return code.make(Neon.LDR_LITERAL, Shape.Q, PoolConstant.repeating(8, pattern, 2));
    }

    private Use sve(Shape element, long bits) {
        long pattern = BitPatterns.replicate(bits, element.bits());
        for (Shape shape : shapesThatRepeatIn(pattern)) {
            long value = Scalar.integer(shape.bits()).wrap(pattern);
            for (Sve row : List.of(Sve.DUP_IMMEDIATE, Sve.FDUP, Sve.DUPM)) {
                if (row.takes(shape) && row.fits(shape, value)) {
                    return code.make(row, shape, imm(value));
                }
            }
        }
        return code.make(Sve.DUP, element, integer(element.size == 3 ? element : Shape.S, bits));
    }

    private static List<Shape> shapesThatRepeatIn(long pattern) {
        return Stream.of(Shape.B, Shape.H, Shape.S, Shape.D)
                .filter(shape -> BitPatterns.replicate(pattern, shape.bits()) == pattern)
                .toList();
    }

    private static List<Integer> shiftsOfHalfwordsOtherThan(int filler, long value, Shape shape) {
        List<Integer> shifts = new ArrayList<>();
        for (int shift = 0; shift < shape.bits(); shift += 16) {
            if (halfword(value, shift) != filler) {
                shifts.add(shift);
            }
        }
        return shifts;
    }

    private static long halfword(long value, int shift) {
        return (value >>> shift) & 0xFFFF;
    }
}
