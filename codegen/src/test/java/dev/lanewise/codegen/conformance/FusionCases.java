package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Operations that feed one another in the ways that some machine does in one instruction. */
final class FusionCases {
    private final Widths widths;

    FusionCases(Widths widths) {
        this.widths = widths;
    }

    List<Case> all() {
        List<Case> cases = new ArrayList<>();
        for (Type type : widths.types(Widths.NUMBERS)) {
            cases.add(new Case("masked updates " + type, b -> maskedUpdates(b, type)));
            if (type.element().isFloat()) {
                cases.add(new Case("negated factors " + type, b -> negatedFactors(b, type)));
                continue;
            }
            cases.add(new Case("compound terms " + type, b -> compoundTerms(b, type)));
            if (type.laneBits() > Byte.SIZE) {
                cases.add(new Case("narrowing shifts " + type, b -> narrowingShifts(b, type)));
                cases.add(new Case("signed widening " + type, b -> widening(b, type, true)));
                cases.add(new Case("unsigned widening " + type, b -> widening(b, type, false)));
            }
        }
        return cases;
    }

    private static void maskedUpdates(Body b, Type type) {
        List<BinaryOp> operations =
                type.element().isFloat()
                        ? List.of(BinaryOp.FADD, BinaryOp.FSUB, BinaryOp.FMUL)
                        : List.of(BinaryOp.ADD, BinaryOp.SUB, BinaryOp.AND, BinaryOp.OR);
        Value old = b.input(type);
        Value other = b.input(type);
        Value mask = b.condition(type, 2);
        for (BinaryOp op : operations) {
            b.computed(b.select(mask, b.binary(op, old, other), old));
            b.computed(b.select(b.not(mask), old, b.binary(op, b.input(type), old)));
            b.computed(b.select(mask, b.binary(op, old, 1), old));
        }
    }

    private static void negatedFactors(Body b, Type type) {
        Value x = b.input(type);
        Value y = b.input(type);
        Value sum = b.input(type);
        Value minusX = b.unary(UnaryOp.FNEG, x);
        b.computed(b.emit(new Op.Fma<>(minusX, y, sum)));
        b.computed(b.emit(new Op.Fma<>(minusX, b.unary(UnaryOp.FNEG, y), sum)));
        b.computed(b.select(b.condition(type, 2), b.emit(new Op.Fma<>(y, minusX, sum)), sum));
    }

    private static void compoundTerms(Body b, Type type) {
        Value x = b.input(type);
        Value zero = b.constant(type, 0);
        List<Supplier<Value>> terms =
                List.of(
                        () -> b.mul(x, b.input(type)),
                        () -> b.not(b.input(type)),
                        () -> b.binary(BinaryOp.LSHR, b.input(type), 3),
                        () -> b.binary(BinaryOp.ASHR, b.input(type), 5),
                        () -> b.select(b.condition(type, 2), b.constant(type, 1), zero),
                        () -> b.select(b.condition(type, 2), b.mul(x, b.input(type)), zero),
                        () -> b.constant(type, 100));
        for (Supplier<Value> term : terms) {
            for (BinaryOp op :
                    List.of(BinaryOp.ADD, BinaryOp.SUB, BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR)) {
                b.output(b.binary(op, b.input(type), term.get()));
            }
        }
    }

    private static void narrowingShifts(Body b, Type type) {
        Scalar half = halfOf(type);
        for (int count : List.of(3, half.bits(), half.bits() + 1)) {
            b.output(b.cast(CastOp.TRUNC, b.binary(BinaryOp.LSHR, b.input(type), count), half));
            b.output(b.cast(CastOp.TRUNC, b.binary(BinaryOp.ASHR, b.input(type), count), half));
        }
    }

    private static void widening(Body b, Type type, boolean signed) {
        Scalar half = halfOf(type);
        Type narrow = type.withElement(half);
        Value x = b.resize(b.input(narrow), type.element(), signed);
        Supplier<Value> alike = () -> b.resize(b.input(narrow), type.element(), signed);
        Value unlike = b.resize(b.input(narrow), type.element(), !signed);
        for (BinaryOp op : List.of(BinaryOp.ADD, BinaryOp.SUB)) {
            b.output(b.binary(op, x, alike.get()));
            b.output(b.binary(op, x, unlike));
            b.output(b.binary(op, b.input(type), x));
            b.output(b.binary(op, b.input(type), b.mul(x, alike.get())));
        }
        b.output(b.mul(x, unlike));
        for (long factor : List.of(77L, -77L, half.unsigned(-3), half.unsigned(-1) + 4)) {
            b.output(b.binary(BinaryOp.MUL, x, factor));
        }
        for (int count : List.of(3, half.bits(), half.bits() + 1)) {
            b.output(b.binary(BinaryOp.SHL, x, count));
        }
    }

    private static Scalar halfOf(Type type) {
        return Scalar.integer(type.laneBits() / 2);
    }
}
