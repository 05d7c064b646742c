package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Control flow, parameters, addresses, the order of memory accesses, and register pressure. */
final class FlowCases {
    private static final int RANDOM_PROGRAMS = 40;

    private final Widths widths;
    private final List<Case> cases = new ArrayList<>();

    FlowCases(Widths widths) {
        this.widths = widths;
    }

    List<Case> all() {
        for (Type type : widths.types(List.of(Scalar.I8, Scalar.I32, Scalar.F64))) {
            cases.add(new Case("overlapping accesses " + type, b -> overlappingAccesses(b, type)));
            cases.add(new Case("addresses " + type, b -> addresses(b, type)));
            cases.add(new Case("rotating phis " + type, b -> rotatingPhis(b, type)));
        }
        // A scalable spill may take 256 bytes of the frame.
        int vectors = widths.scalable() ? 12 : 36;
        cases.add(new Case("more vectors than registers", this::moreVectorsThanRegisters));
        for (int seed = 0; seed < RANDOM_PROGRAMS; seed++) {
            int share = 1 + seed % 4;
            List<Type> types = new ArrayList<>(Collections.nCopies(9 * share, Scalar.I64));
            Vector vector = widths.registers(Scalar.I32, 1);
            types.addAll(Collections.nCopies(vectors * share / 4, vector));
            types.addAll(
                    Collections.nCopies(widths.scalable() ? 4 * share : share, vector.condition()));
            cases.add(new Case("random program " + seed, b -> new RandomProgram(b, types).write()));
        }
        if (!widths.scalable()) {
            cases.add(new Case("parameters", FlowCases::parameters));
            for (Scalar type : Widths.NUMBERS) {
                cases.add(new Case("branches " + type, b -> branches(b, type)));
            }
        }
        return cases;
    }

    /** Each load must see the stores before it and none after it, in all its parts. */
    private static void overlappingAccesses(Body b, Type type) {
        Value low = b.slot(type.element(), b.laneCount(type) + 1, b.edges(type));
        Value high = b.offset(low, b.i64(1), type.element().bytes());
        Value before = b.load(type, high);
        b.store(high, b.load(type, low));
        Value after = b.load(type, low);
        b.store(low, b.input(type));
        b.output(after);
        b.output(before);
    }

    private static void addresses(Body b, Type type) {
        Value table = b.slot(Scalar.I8, 200 + b.laneCount(type) * Long.BYTES, b.edges(Scalar.I8));
        Value index = b.input(Scalar.I64, () -> b.random.nextInt(4));
        for (int scale : List.of(1, 2, 3, 4, 8, 24)) {
            b.output(b.load(type, b.offset(table, index, scale)));
            b.output(b.load(type, b.offset(table, b.binary(BinaryOp.ADD, index, 2), scale)));
        }
        b.output(b.load(type, b.offset(b.offset(table, index, 4), index, 8)));
        Value far = b.offset(table, b.i64(1L << 40), 1);
        b.output(b.load(type, b.offset(far, b.binary(BinaryOp.ADD, index, -1L << 39), 2)));
        Value number = b.binary(BinaryOp.ADD, b.cast(CastOp.PTRTOINT, table, Scalar.I64), 5);
        b.store(b.cast(CastOp.INTTOPTR, number, Scalar.PTR), b.input(type));
    }

    /** The back edge permutes its values, and the exit reads them from before. */
    private static void rotatingPhis(Body b, Type type) {
        Block loop = b.ir.function().addBlock("rotate");
        Block exit = b.ir.function().addBlock("done");
        Value left = b.ir.addPhi(loop, Scalar.I32);
        List<Value> phis = Stream.generate(() -> b.ir.addPhi(loop, type)).limit(3).toList();
        Value trips = b.input(Scalar.I32, () -> b.random.nextInt(1, 6));
        b.ir.jump(loop, trips, b.input(type), b.input(type), b.constant(type, 7));
        b.ir.moveTo(loop);
        Value next = b.binary(BinaryOp.SUB, left, 1);
        b.ir.branch(
                b.compare(Relation.SGT, next, 0),
                Edge.to(loop, next, phis.get(1), phis.get(2), phis.get(0)),
                Edge.to(exit));
        b.ir.moveTo(exit);
        phis.forEach(b::output);
        b.output(left);
    }

    /** The first store keeps all the loads before it, so every vector is live at once. */
    private void moreVectorsThanRegisters(Body b) {
        Vector type = widths.registers(Scalar.I32, 1);
        Stream.generate(() -> b.input(type)).limit(40).toList().reversed().forEach(b::output);
    }

    private static void parameters(Body b) {
        Value sum = b.i64(0);
        for (int pair = 0; pair < Runner.ARGUMENT_PAIRS; pair++) {
            Value integer = b.ir.function().addParameter(Widths.INTEGERS.get(pair % 4));
            Value real = b.ir.function().addParameter(Widths.FLOATS.get(pair % 2));
            if (pair % 7 != 3) {
                sum = b.add(b.binary(BinaryOp.MUL, sum, 31), b.resize(integer, Scalar.I64, true));
                b.output(integer);
                b.output(real);
            }
        }
        b.returns(sum);
    }

    private static void branches(Body b, Scalar type) {
        for (Relation relation : Relation.values()) {
            if (relation.isFloat() == type.isFloat()) {
                Value left = b.input(type);
                for (Value right : List.of(b.input(type), b.constant(type, 0))) {
                    Block taken = b.ir.function().addBlock("taken");
                    Block join = b.ir.function().addBlock("join");
                    Value which = b.ir.addPhi(join, Scalar.I32);
                    Value test = b.compare(relation, left, right);
                    b.ir.branch(test, Edge.to(taken), Edge.to(join, b.constant(Scalar.I32, 0)));
                    b.ir.moveTo(taken).jump(join, b.input(Scalar.I32));
                    b.ir.moveTo(join);
                    b.output(which);
                }
            }
        }
    }
}
