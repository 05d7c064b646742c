package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.text.IrPrinter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function one operation at a time, and so defines what the IR means.
 *
 * {@snippet :
 * Memory memory = new Memory();
 * long address = memory.map(MemorySegment.ofArray(numbers));
 * long sum = new Interpreter(function, 1).run(memory, address, numbers.length).result();
 * }
 */
public final class Interpreter {
    private final Function function;
    private final int vscale;
    private final int[] vectorOperationsInBlock;

    /** Verifies a finished function, which can then be run any number of times. */
    public Interpreter(Function function, int vscale) {
        if (vscale < 1) {
            throw new IllegalArgumentException("vscale is positive, not " + vscale);
        }
        Verifier.verify(function);
        this.function = function;
        this.vscale = vscale;
        vectorOperationsInBlock =
                function.blocks().stream().mapToInt(Interpreter::countVectorOperations).toArray();
    }

    /**
     * Runs the function to its end.
     *
     * @param arguments one for each parameter: an integer, the bits of a floating-point number, or
     *     an address from {@link Memory#map}
     * @throws UndefinedBehaviour on an access outside the mapped segments, on a division that
     *     faults, and when poison decides a branch or an access, is stored or is returned
     */
    public Execution run(Memory memory, long... arguments) {
        return run(memory, Surroundings.NONE, scalars(arguments));
    }

    /** Stops ahead of the entry block. The arguments are as for {@link #run(Memory, long...)}. */
    public Stepper step(Memory memory, long... arguments) {
        return new Stepper(enter(memory, Surroundings.NONE, scalars(arguments)));
    }

    static List<long[]> scalars(long... values) {
        return Arrays.stream(values).mapToObj(value -> new long[] {value}).toList();
    }

    /** An argument with fewer lanes than its parameter is repeated. */
    Execution run(Memory memory, Surroundings surroundings, List<long[]> arguments) {
        Frame frame = enter(memory, surroundings, arguments);
        long vectorOperations = 0;
        Block block = function.entry();
        while (true) {
            vectorOperations += vectorOperationsInBlock[block.id()];
            for (Value value : block.body()) {
                try {
                    frame.execute(value);
                } catch (UndefinedBehaviour fault) {
                    String instruction = IrPrinter.print(function, value);
                    throw new UndefinedBehaviour("at `" + instruction + "` " + place(block), fault);
                }
            }
            try {
                if (block.terminator() instanceof Terminator.Return(var result)) {
                    return new Execution(returned(frame, result), vectorOperations);
                }
                block = frame.leave(block).target();
            } catch (UndefinedBehaviour fault) {
                throw new UndefinedBehaviour(place(block), fault);
            }
        }
    }

    private Frame enter(Memory memory, Surroundings surroundings, List<long[]> arguments) {
        List<Value> parameters = function.parameters();
        if (arguments.size() != parameters.size()) {
            throw new IllegalArgumentException(
                    "%s takes %d arguments, not %d"
                            .formatted(function.name(), parameters.size(), arguments.size()));
        }
        Frame frame = new Frame(function, memory, surroundings, vscale);
        for (int i = 0; i < arguments.size(); i++) {
            Register parameter = frame.of(parameters.get(i));
            for (int lane = 0; lane < parameter.size(); lane++) {
                parameter.set(lane, arguments.get(i)[lane % arguments.get(i).length], false);
            }
        }
        return frame;
    }

    private static List<Long> returned(Frame frame, @Nullable Value result) {
        List<Long> lanes = new ArrayList<>();
        if (result != null) {
            Register register = frame.of(result);
            for (int lane = 0; lane < register.size(); lane++) {
                lanes.add(register.defined(lane, "a return"));
            }
        }
        return List.copyOf(lanes);
    }

    private String place(Block block) {
        return "in block " + block + " of " + function.name();
    }

    private static int countVectorOperations(Block block) {
        int count = 0;
        for (Value value : block.body()) {
            if (isWide(value) || value.op().operands().stream().anyMatch(Interpreter::isWide)) {
                count++;
            }
        }
        return count;
    }

    private static boolean isWide(Value value) {
        return value.type() instanceof Type.Wide;
    }
}
