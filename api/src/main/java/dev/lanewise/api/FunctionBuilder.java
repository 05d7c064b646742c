package dev.lanewise.api;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.TypeRules;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Builds a function from arrays, counted loops and conditions. Arithmetic, compares and selects
 * come from {@link Emitter}. A builder belongs to one thread; the function that it returns can be
 * shared.
 *
 * {@snippet :
 * FunctionBuilder f = new FunctionBuilder("sum", Scalar.I32);
 * FunctionBuilder.Array a = f.array("a", Scalar.I32);
 * Function sum = f.returning(f.fold(a.length(), f.i32(0), (i, total) -> f.add(total, a.get(i))));
 * }
 */
public final class FunctionBuilder implements Emitter<Value> {
    /** A parameter that points to numbers, and the {@code i32} length that is passed after it. */
    public final class Array {
        private final Scalar element;
        private final Value start;
        private final Value length;

        private Array(String name, Scalar element) {
            Function function = out.function();
            this.element = element;
            start =
                    function.addParameter(
                                    Scalar.PTR,
                                    Pointee.JavaArray.of(element, function.parameters().size() + 1))
                            .named(name);
            length = parameter(name + ".length", Scalar.I32);
        }

        public Value length() {
            return length;
        }

        /** Loads the element at a signed index. */
        public Value get(Value index) {
            return load(element, address(index));
        }

        /** Stores a value of the element type at a signed index. */
        public void set(Value index, Value data) {
            requireType(element, data);
            store(address(index), data);
        }

        private Value address(Value index) {
            return offset(start, resize(index, Scalar.I64, true), element.bytes());
        }
    }

    /** One iteration of a loop that carries values. */
    @FunctionalInterface
    public interface Body<T> {
        /** Emits the iteration, and returns what the next one starts with. */
        T run(Value index, T carried);
    }

    private final IrBuilder out;

    public FunctionBuilder(String name, Scalar result) {
        out = new IrBuilder(new Function(name, result));
    }

    /** Adds a parameter. */
    public Value parameter(String name, Scalar type) {
        return out.function().addParameter(type).named(name);
    }

    /** Adds the two parameters of an array. A handle takes one array or segment for both. */
    public Array array(String name, Scalar element) {
        return new Array(name, element);
    }

    /** The builder underneath, for source lines and for control flow of any other shape. */
    public IrBuilder blocks() {
        return out;
    }

    /**
     * Appends an operation.
     *
     * @throws IllegalArgumentException if its operands have the wrong types
     */
    @Override
    public Value emit(Op<Value> op) {
        Optional<String> problem = TypeRules.problem(op);
        if (problem.isPresent()) {
            throw new IllegalArgumentException(problem.orElseThrow());
        }
        return out.emit(op);
    }

    public Value i32(int value) {
        return constant(Scalar.I32, value);
    }

    /** Runs a body for each index from 0 up to a signed count. The index has the count's type. */
    public void forEach(Value count, Consumer<Value> body) {
        foldAll(
                count,
                List.of(),
                (index, nothing) -> {
                    body.accept(index);
                    return nothing;
                });
    }

    /** A {@linkplain #forEach loop} that carries a value, and gives its last state. */
    public Value fold(Value count, Value start, Body<Value> body) {
        return foldAll(
                        count,
                        List.of(start),
                        (index, all) -> List.of(body.run(index, all.getFirst())))
                .getFirst();
    }

    /** A {@linkplain #forEach loop} that carries several values, and gives their last states. */
    public List<Value> foldAll(Value count, List<Value> starts, Body<List<Value>> body) {
        Block header = out.function().addBlock("loop");
        Block inside = out.function().addBlock("body");
        Block after = out.function().addBlock("after");
        Value index = out.addPhi(header, count.type()).named("i");
        List<Value> carried = starts.stream().map(it -> out.addPhi(header, it.type())).toList();
        jump(header, constant(count.type(), 0), starts);
        out.moveTo(header)
                .branch(compare(Relation.SLT, index, count), Edge.to(inside), Edge.to(after));
        out.moveTo(inside);
        List<Value> next = body.run(index, carried);
        jump(header, binary(BinaryOp.ADD, index, 1), next);
        out.moveTo(after);
        return carried;
    }

    private void jump(Block header, Value index, List<Value> carried) {
        out.jump(header, Stream.concat(Stream.of(index), carried.stream()).toArray(Value[]::new));
    }

    /** Runs a body only if a condition holds. */
    public void when(Value condition, Runnable body) {
        requireType(Scalar.I1, condition);
        Block inside = out.function().addBlock("then");
        Block after = out.function().addBlock("after");
        out.branch(condition, Edge.to(inside), Edge.to(after));
        out.moveTo(inside);
        body.run();
        out.jump(after);
        out.moveTo(after);
    }

    /** Ends a function that has a result. */
    public Function returning(Value result) {
        requireType(out.function().returnType(), result);
        out.ret(result);
        return out.function();
    }

    /** Ends a function whose result is {@code void}. */
    public Function returning() {
        out.ret(null);
        return out.function();
    }

    private static void requireType(Type wanted, Value value) {
        if (!value.type().equals(wanted)) {
            throw new IllegalArgumentException(value + " is " + value.type() + ", not " + wanted);
        }
    }
}
