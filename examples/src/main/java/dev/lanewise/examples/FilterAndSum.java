package dev.lanewise.examples;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.api.FunctionBuilder;
import dev.lanewise.api.FunctionBuilder.Array;
import dev.lanewise.api.Lanewise;
import dev.lanewise.api.LinkedFunction;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compiles {@code SELECT SUM(c0) WHERE c1 >= 5 AND c2 < 24} at run time, as a query engine does.
 */
public final class FilterAndSum {
    record Filter(int column, Relation relation, int constant) {}

    private FilterAndSum() {}

    static LinkedFunction compile(int summed, List<Filter> where) {
        FunctionBuilder f = new FunctionBuilder("query", Scalar.I64);
        List<Array> table =
                IntStream.range(0, 3).mapToObj(c -> f.array("c" + c, Scalar.I32)).toList();
        FunctionBuilder.Body<Value> addRow =
                (row, sum) -> {
                    Value term = table.get(summed).get(row);
                    for (Filter filter : where) {
                        Value cell = table.get(filter.column()).get(row);
                        Value passes = f.compare(filter.relation(), cell, filter.constant());
                        term = f.select(passes, term, f.i32(0));
                    }
                    return f.add(sum, f.resize(term, Scalar.I64, /* signed= */ true));
                };
        Value total = f.fold(table.get(summed).length(), f.i64(0), addRow);
        var type = methodType(long.class, int[].class, int[].class, int[].class);
        return Lanewise.host().link(f.returning(total), type).orElseThrow();
    }

    public static void main(String[] arguments) throws Throwable {
        var where = List.of(new Filter(1, Relation.SGE, 5), new Filter(2, Relation.SLT, 24));
        LinkedFunction query = compile(0, where);

        int[] price = IntStream.range(0, 1_000_000).toArray();
        int[] discount = IntStream.of(price).map(row -> row % 10).toArray();
        int[] quantity = IntStream.of(price).map(row -> row % 50).toArray();
        long revenue = (long) query.handle().invokeExact(price, discount, quantity);

        var lanes = query.remarks().getFirst().outcome().orElseThrow().choice().lanes();
        System.out.println(revenue + ", in vectors of " + lanes + " rows");
    }
}
