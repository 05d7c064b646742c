package dev.lanewise.codegen;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.stream.Stream;

/** Builds a function of a pointer and a count, one bottom-tested loop after another. */
public final class CountedLoop {
    /** What a loop's body computes: the next carried values, from an address and the current. */
    public interface Iteration {
        List<Value> next(Value address, List<Value> carried);
    }

    public final IrBuilder b = new IrBuilder(new Function("f", Scalar.VOID));
    public final Value base = b.function().addParameter(Scalar.PTR);
    private final Value count = b.function().addParameter(Scalar.I64);

    /** Returns the carried values after the loop. */
    public List<Value> loop(List<Value> initial, Iteration body) {
        Block header = b.function().addBlock("loop");
        Block exit = b.function().addBlock("exit");
        List<Value> phis = initial.stream().map(start -> b.addPhi(header, start.type())).toList();
        Value index = b.addPhi(header, Scalar.I64);
        b.terminate(new Terminator.Jump(edge(header, initial, b.i64(0))));
        b.moveTo(header);
        Value next = b.sub(index, count);
        List<Value> results = body.next(b.offset(base, index, 4), phis);
        b.branch(b.compare(Relation.NE, next, count), edge(header, results, next), Edge.to(exit));
        b.moveTo(exit);
        return results;
    }

    /** Loads that nothing can merge or move. */
    public List<Value> loads(Type type, int howMany) {
        return Stream.generate(() -> b.load(type, base)).limit(howMany).toList();
    }

    /** Stores the values and returns. */
    public Function finish(List<Value> results) {
        results.forEach(result -> b.store(base, result));
        b.ret(null);
        return b.function();
    }

    private static Edge edge(Block header, List<Value> carried, Value index) {
        return new Edge(header, Stream.concat(carried.stream(), Stream.of(index)).toList());
    }
}
