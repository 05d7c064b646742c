package dev.lanewise.codegen.aarch64;

import static dev.lanewise.core.target.RegisterClass.GENERAL;
import static dev.lanewise.core.target.RegisterClass.PREDICATE;
import static dev.lanewise.core.target.RegisterClass.VECTOR;
import static java.util.stream.Collectors.joining;

import dev.lanewise.core.target.RegisterClass;
import java.util.stream.IntStream;

/** How an operand sees its register, and so how assembly names it. */
enum View {
    /** A general register of the instruction's size; number 31 is zero. */
    R(GENERAL),
    W(GENERAL),
    X(GENERAL),
    /** A general register of the instruction's size; number 31 is the stack pointer. */
    RS(GENERAL),
    XS(GENERAL),
    /** A scalar in a vector register: of the instruction's size, of 32 bits, of 64 bits. */
    F(VECTOR),
    FS(VECTOR),
    FD(VECTOR),
    /** A NEON vector. */
    V(VECTOR),
    /** The whole register, in elements of twice the width. */
    VW(VECTOR),
    /** As many bits, in elements of twice the width. */
    VP(VECTOR),
    /** As many bits, in bytes. */
    VB(VECTOR),
    /** The whole register in bytes, as a table. */
    VT(VECTOR),
    /** One element, whose lane follows. */
    VE(VECTOR),
    /** Two, three and four consecutive NEON registers. */
    VII(VECTOR, 2),
    VIII(VECTOR, 3),
    VIV(VECTOR, 4),
    /** An SVE vector: in the instruction's elements, their halves, their quarters. */
    Z(VECTOR),
    ZH(VECTOR),
    ZQ(VECTOR),
    /** An SVE vector: in words, in doublewords, with no element size. */
    ZS(VECTOR),
    ZD(VECTOR),
    ZN(VECTOR),
    ZII(VECTOR, 2),
    ZIII(VECTOR, 3),
    ZIV(VECTOR, 4),
    /** A predicate: on the instruction's elements, on bytes, with no element size. */
    P(PREDICATE),
    PB(PREDICATE),
    PN(PREDICATE),
    /** A governing predicate, whose field has room for p0 to p7 only. */
    G(PREDICATE);

    final RegisterClass registerClass;

    /** The number of consecutive registers that the operand stands for. */
    final int count;

    View(RegisterClass registerClass) {
        this(registerClass, 1);
    }

    View(RegisterClass registerClass, int count) {
        this.registerClass = registerClass;
        this.count = count;
    }

    /** The number of registers that the operand's field can name. */
    int range() {
        return this == G ? 8 : registerClass == PREDICATE ? 16 : 32;
    }

    boolean isSve() {
        return compareTo(Z) >= 0;
    }

    String spell(int number, Shape shape) {
        return switch (this) {
            case R -> (shape.size == 3 ? X : W).spell(number, shape);
            case W -> number == 31 ? "wzr" : "w" + number;
            case X -> number == 31 ? "xzr" : "x" + number;
            case RS -> number != 31 ? R.spell(number, shape) : shape.size == 3 ? "sp" : "wsp";
            case XS -> RS.spell(number, Shape.D);
            case F -> shape.element().suffix() + number;
            case FS -> "s" + number;
            case FD -> "d" + number;
            case V -> "v" + number + "." + shape.suffix();
            case VW -> V.spell(number, shape.wider().arranged(true));
            case VP -> V.spell(number, shape.wider().arranged(shape.isWhole()));
            case VB -> V.spell(number, Shape.B.arranged(shape.isWhole()));
            case VT -> V.spell(number, Shape.B16);
            case VE -> V.spell(number, shape.element());
            case VII, VIII, VIV -> consecutive(V, number, shape);
            case Z -> "z" + number + "." + shape.suffix();
            case ZH -> Z.spell(number, shape.narrower());
            case ZQ -> ZH.spell(number, shape.narrower());
            case ZS -> Z.spell(number, Shape.S);
            case ZD -> Z.spell(number, Shape.D);
            case ZN -> "z" + number;
            case ZII, ZIII, ZIV -> consecutive(Z, number, shape);
            case P -> "p" + number + "." + shape.suffix();
            case PB -> P.spell(number, Shape.B);
            case PN, G -> "p" + number;
        };
    }

    private String consecutive(View each, int first, Shape shape) {
        return IntStream.range(first, first + count)
                .mapToObj(number -> each.spell(number % 32, shape))
                .collect(joining(", "));
    }
}
