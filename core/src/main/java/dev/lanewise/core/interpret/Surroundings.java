package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Symbol;
import java.util.List;

/** What lies outside a running function: the symbols that it names. */
interface Surroundings {
    /** For a function that stands alone. */
    Surroundings NONE =
            new Surroundings() {
                @Override
                public long addressOf(Symbol symbol) {
                    throw new IllegalStateException(symbol.name() + " needs a LoadedModule");
                }

                @Override
                public long[] call(long address, List<long[]> arguments) {
                    throw new IllegalStateException("a call needs a LoadedModule");
                }
            };

    long addressOf(Symbol symbol);

    /** Each argument, and the result, is the lanes of one value. */
    long[] call(long address, List<long[]> arguments);
}
