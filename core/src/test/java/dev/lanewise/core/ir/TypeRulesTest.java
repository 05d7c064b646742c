package dev.lanewise.core.ir;

import static dev.lanewise.core.ir.BinaryOp.*;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lanewise.core.ir.Catalogue.Hole;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TypeRulesTest {
    private static final Lanes FOUR = Lanes.fixed(4);
    private static final Vector INT_VECTOR = new Vector(Scalar.I32, FOUR);
    private static final Hole INT = new Hole(Scalar.I32);
    private static final Hole FLOAT = new Hole(Scalar.F32);
    private static final Hole POINTER = new Hole(Scalar.PTR);
    private static final Hole INTS = new Hole(INT_VECTOR);
    private static final Hole BYTES = new Hole(new Vector(Scalar.I8, FOUR));
    private static final Hole SCALABLE = new Hole(new Vector(Scalar.I32, Lanes.scalable(4)));
    private static final Hole BYTE_MASK = new Hole(new Mask(8, FOUR));

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(new Binary<>(ADD, INT, INTS, Flags.NONE), "is <4 x i32>, not i32"),
                arguments(new Binary<>(FADD, INT, INT, Flags.NONE), "no floating-point"),
                arguments(new Binary<>(ADD, BYTE_MASK, BYTE_MASK, Flags.NONE), "no integers"),
                arguments(new Binary<>(OR, INT, INT, Flags.of(Flag.NSW)), "no flag NSW"),
                arguments(new Unary<>(UnaryOp.BSWAP, BYTES), "one byte"),
                arguments(new Fma<>(FLOAT, FLOAT, INT), "the addend"),
                arguments(new Compare<>(Relation.SLT, FLOAT, FLOAT), "does not compare"),
                arguments(new Select<>(BYTE_MASK, INTS, INTS), "for 8-bit lanes, not"),
                arguments(new Cast<>(CastOp.TRUNC, BYTES, INT_VECTOR), "does not make"),
                arguments(new Cast<>(CastOp.ZEXT, BYTE_MASK, INT_VECTOR), "does not make"),
                arguments(new Cast<>(CastOp.SEXT, BYTES, Scalar.I32), "does not make"),
                arguments(new Offset<>(POINTER, INT, 4, Flags.NONE), "the index is i32"),
                arguments(new Splat<>(FLOAT, INT_VECTOR), "the scalar is float"),
                arguments(new ExtractLane<>(INTS, -5), "lane -5"),
                arguments(new InsertLane<>(SCALABLE, INT, 1), "lane 1"),
                arguments(new Slice<>(INTS, 2, Lanes.fixed(2)), "no piece 2"),
                arguments(new Slice<>(SCALABLE, 0, Lanes.fixed(2)), "no piece 0"),
                arguments(new Reverse<>(INT), "no lanes"),
                arguments(new Zip<>(List.of(INTS), 0), "2 to 8"),
                arguments(new Unzip<>(List.of(INTS, INTS), 2), "no member 2"),
                arguments(new Reduce<>(SUB, INTS), "does not reduce"),
                arguments(new DotProduct<>(INTS, BYTES, true, BYTES, true), "cannot accumulate"),
                arguments(new AnyLane<>(INTS), "no mask"),
                arguments(new Load<>(INT_VECTOR, POINTER, BYTE_MASK), "the mask is"),
                arguments(new Store<>(POINTER, BYTE_MASK, null), "memory holds no"),
                arguments(new Gather<>(INT_VECTOR, POINTER, BYTES, null), "cannot index"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void namesTheProblem(Op<Hole> op, String expected) {
        String problem = TypeRules.problem(op).orElseThrow();
        assertTrue(problem.contains(expected), problem);
    }

    /** Other tests rely on the catalogue to hold everything. */
    @Test
    void acceptsEveryKindOfOperation() {
        Set<Class<?>> kinds = new HashSet<>();
        for (Class<?> family : List.of(ElementWise.class, CrossLane.class, Effect.class)) {
            Collections.addAll(kinds, family.getPermittedSubclasses());
        }
        List<Op<Hole>> accepted = new ArrayList<>(Catalogue.of(Lanes.fixed(8)));
        // These two need a module around them, so the catalogue cannot run them alone.
        Callee sine = new Callee(Symbol.external("sinf"), null, Callee.Purity.TOTAL, List.of());
        accepted.add(new Call<>(Scalar.F32, sine, List.of(FLOAT)));
        accepted.add(new Assume<>(new Hole(Scalar.I1)));
        accepted.forEach(op -> assertEquals(Optional.empty(), TypeRules.problem(op)));
        assertEquals(kinds, accepted.stream().map(Object::getClass).collect(toSet()));
    }
}
