package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Nested loops, branches and early exits over more variables than there are registers. */
final class RandomProgram {
    private static final int DEEPEST = 3;
    private static final List<BinaryOp> OPERATIONS =
            List.of(BinaryOp.ADD, BinaryOp.SUB, BinaryOp.XOR, BinaryOp.MUL, BinaryOp.ROTL);

    private final Body b;
    private List<Value> variables = new ArrayList<>();

    /** The first variable is an {@code i64}, and a vector comes before any mask. */
    RandomProgram(Body body, List<Type> types) {
        b = body;
        for (Type type : types) {
            variables.add(type instanceof Mask ? b.condition(type, 2) : b.input(type));
        }
    }

    void write() {
        statements(0);
        variables.forEach(b::output);
        b.returns(variables.getFirst());
    }

    private void statements(int depth) {
        for (int left = b.random.nextInt(3, 9); left > 0; left--) {
            switch (depth == DEEPEST ? 2 : b.random.nextInt(3 + 3 * depth)) {
                case 0 -> loop(depth + 1);
                case 1 -> branch(depth + 1);
                default -> IntStream.range(0, 3).forEach(_ -> assign());
            }
        }
    }

    private void assign() {
        int target = b.random.nextInt(variables.size());
        Type type = variables.get(target).type();
        Value value =
                switch (type instanceof Mask ? 0 : b.random.nextInt(7)) {
                    case 0 ->
                            type instanceof Mask
                                    ? b.xor(any(type), b.condition(type, 2))
                                    : any(type);
                    case 1 -> b.constant(type, b.random.nextInt(3));
                    case 2 -> b.binary(operation(), any(type), b.random.nextLong());
                    case 3 ->
                            b.select(
                                    type instanceof Wide ? any(type.condition()) : test(),
                                    any(type),
                                    any(type));
                    default -> b.binary(operation(), any(type), variables.get(target));
                };
        variables.set(target, value);
    }

    private void branch(int depth) {
        Block taken = block();
        Block join = block();
        List<Value> phis = phis(join);
        b.ir.branch(test(), Edge.to(taken), new Edge(join, variables));
        b.ir.moveTo(taken);
        statements(depth);
        jump(join);
        enter(join, phis);
    }

    /** It has two exits, and is tested at the top or at the bottom. */
    private void loop(int depth) {
        Block header = block();
        Block rest = block();
        Block exit = block();
        List<Value> results = phis(exit);
        List<Value> carried = phis(header);
        Value left = b.ir.addPhi(header, Scalar.I32);
        b.ir.terminate(new Terminator.Jump(repeat(header, b.constant(Scalar.I32, 2))));
        enter(header, carried);
        Value next = b.binary(BinaryOp.SUB, left, 1);
        boolean topTested = b.random.nextBoolean();
        assign();
        Value stay = topTested ? b.compare(Relation.SGT, left, 0) : test();
        b.ir.branch(stay, Edge.to(rest), new Edge(exit, variables));
        b.ir.moveTo(rest);
        statements(depth);
        if (topTested) {
            b.ir.terminate(new Terminator.Jump(repeat(header, next)));
        } else {
            b.ir.branch(
                    b.compare(Relation.SLE, next, 0),
                    new Edge(exit, variables),
                    repeat(header, next));
        }
        enter(exit, results);
    }

    private Edge repeat(Block header, Value left) {
        return new Edge(header, Stream.concat(variables.stream(), Stream.of(left)).toList());
    }

    private void jump(Block target) {
        b.ir.terminate(new Terminator.Jump(new Edge(target, variables)));
    }

    private void enter(Block block, List<Value> phis) {
        b.ir.moveTo(block);
        variables = new ArrayList<>(phis);
    }

    private List<Value> phis(Block block) {
        return variables.stream().map(variable -> b.ir.addPhi(block, variable.type())).toList();
    }

    private Block block() {
        return b.ir.function().addBlock("block");
    }

    private Value test() {
        return b.compare(Relation.SLE, any(Scalar.I64), any(Scalar.I64));
    }

    private BinaryOp operation() {
        return OPERATIONS.get(b.random.nextInt(OPERATIONS.size()));
    }

    private Value any(Type type) {
        List<Value> choices = variables.stream().filter(each -> each.type().equals(type)).toList();
        return choices.get(b.random.nextInt(choices.size()));
    }
}
