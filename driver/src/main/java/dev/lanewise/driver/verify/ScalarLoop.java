package dev.lanewise.driver.verify;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Value;
import java.util.List;

/**
 * What every {@link Replay} of one loop needs.
 *
 * @param headers of the loop, and then of the one inside it, if any
 * @param isReordered whether the kernel may reorder floating-point sums and products
 */
record ScalarLoop(
        Function function, Interpreter interpreter, List<Block> headers, boolean isReordered) {
    static ScalarLoop of(Function function, boolean reassociates) {
        boolean isAnnotated =
                function.blocks().stream()
                        .flatMap(block -> block.body().stream())
                        .anyMatch(ScalarLoop::allowsReordering);
        return new ScalarLoop(
                function,
                new Interpreter(function, 1),
                new LoopForest(function).loops().stream().map(Loop::header).toList(),
                reassociates || isAnnotated);
    }

    private static boolean allowsReordering(Value value) {
        return switch (value.op()) {
            case Op.Binary<Value> binary -> binary.flags().has(Flags.Flag.REASSOC);
            case Op.Fma<Value> fma -> fma.flags().has(Flags.Flag.REASSOC);
            default -> false;
        };
    }

    Block header() {
        return headers.getFirst();
    }

    List<Value> state() {
        return header().phis();
    }
}
