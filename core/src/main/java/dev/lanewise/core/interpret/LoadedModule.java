package dev.lanewise.core.interpret;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A module in the interpreter's memory, whose functions can call each other and the host. */
public final class LoadedModule {
    /** A function that the module imports. */
    @FunctionalInterface
    public interface External {
        /** Each argument, and the result, is the lanes of one value. */
        long[] call(List<long[]> arguments);
    }

    private final Memory memory;
    private final Map<String, Long> addresses = new HashMap<>();
    private final Map<String, MemorySegment> variables = new HashMap<>();
    private final Map<String, Interpreter> definitions = new HashMap<>();

    /** A function's address is its position here, plus one. */
    private final List<External> functions = new ArrayList<>();

    private final Surroundings surroundings = new Symbols();
    private long vectorOperationsInCalls;

    /** Maps the module's variables, with their first contents. */
    public LoadedModule(IrModule module, int vscale, Memory memory, Map<String, External> imports) {
        this.memory = memory;
        new TreeMap<>(imports).forEach(this::addFunction);
        for (IrModule.Definition definition : module.definitions()) {
            Interpreter interpreter = new Interpreter(definition.function(), vscale);
            definitions.put(definition.symbol().name(), interpreter);
            addFunction(definition.symbol().name(), arguments -> call(interpreter, arguments));
        }
        for (IrModule.Variable variable : module.variables()) {
            MemorySegment segment = MemorySegment.ofArray(variable.bytes(0, variable.size()));
            variables.put(variable.symbol().name(), segment);
            addresses.put(variable.symbol().name(), memory.map(segment));
        }
        for (IrModule.Variable variable : module.variables()) {
            for (IrModule.Pointer pointer : variable.pointers()) {
                variable(variable.symbol().name())
                        .set(
                                ValueLayout.JAVA_LONG_UNALIGNED,
                                pointer.offset(),
                                surroundings.addressOf(pointer.target()) + pointer.addend());
            }
        }
    }

    /** The present contents of a variable. */
    public MemorySegment variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    /** Runs a function as {@link Interpreter#run} does. The operations of its callees count too. */
    public Execution run(String function, long... arguments) {
        vectorOperationsInCalls = 0;
        Execution own =
                requireNonNull(definitions.get(function), function)
                        .run(memory, surroundings, Interpreter.scalars(arguments));
        return new Execution(own.lanes(), own.vectorOperations() + vectorOperationsInCalls);
    }

    private void addFunction(String name, External function) {
        functions.add(function);
        addresses.put(name, (long) functions.size());
    }

    private long[] call(Interpreter callee, List<long[]> arguments) {
        Execution execution = callee.run(memory, surroundings, arguments);
        vectorOperationsInCalls += execution.vectorOperations();
        return execution.lanes().stream().mapToLong(Long::longValue).toArray();
    }

    private final class Symbols implements Surroundings {
        @Override
        public long addressOf(Symbol symbol) {
            Long address = addresses.get(symbol.name());
            if (address == null && symbol.binding() != Symbol.Binding.WEAK) {
                throw new IllegalArgumentException("nothing defines " + symbol.name());
            }
            return address == null ? 0 : address;
        }

        @Override
        public long[] call(long address, List<long[]> arguments) {
            if (address < 1 || address > functions.size()) {
                throw new UndefinedBehaviour("a call of something that is no function");
            }
            return functions.get((int) address - 1).call(arguments);
        }
    }
}
