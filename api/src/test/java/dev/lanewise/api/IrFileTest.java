package dev.lanewise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.interpret.Execution;
import dev.lanewise.core.interpret.LoadedModule;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.testing.Tool;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.TailStyle;
import dev.lanewise.transforms.VectorizedFunction;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs each function of the test files on the interpreter, as it was written and vectorized. */
class IrFileTest {
    private static final Options FORCED = Options.DEFAULT.withForce(true).withVerify(true);
    private static final int APART = -1;

    private record Run(long result, List<ByteBuffer> arrays) {}

    private int variantCalls;

    @TestFactory
    Stream<DynamicTest> vectorCodeDoesWhatScalarCodeDoes() {
        List<DynamicTest> tests = new ArrayList<>();
        for (String name : List.of("x86-64-v2", "x86-64-v4", "armv8-a", "armv9-a")) {
            for (String file : IrCase.FILES) {
                String text = IrCase.resource(file + ".ll");
                IrModule module = IrParser.parse(text);
                for (IrCase each : IrCase.in(text)) {
                    Lanes lanes =
                            name.equals("armv9-a") && each.scales() ? Lanes.scalable(16) : null;
                    ModuleCompiler compiler =
                            new ModuleCompiler(
                                    Target.parse(name), FORCED.withChoice(lanes, null, null));
                    tests.add(
                            dynamicTest(
                                    each.name() + " on " + name,
                                    () -> check(each, module, compiler)));
                }
            }
        }
        return tests.stream();
    }

    private void check(IrCase each, IrModule module, ModuleCompiler compiler) {
        Function scalar = IrCase.function(module, each.name());
        VectorizedFunction result = compiler.vectorize(scalar);
        switch (result.remarks().getLast().outcome()) {
            case Outcome.Done<Remark.Gain> _ ->
                    assertEquals(each.refusal(), "", "it was vectorized");
            case Outcome.Refused(var why) ->
                    assertTrue(
                            !each.refusal().isEmpty() && why.message().contains(each.refusal()),
                            why.message());
        }
        IrModule vector =
                IrParser.parse(
                        IrPrinter.print(
                                module.map(it -> it.equals(scalar) ? result.function() : it)));
        long vectorOperations = 0;
        for (int n : new int[] {1, 2, 7, 16, 33, 64, 199}) {
            for (int distance :
                    each.mayOverlap() ? new int[] {APART, 0, 4, 40} : new int[] {APART}) {
                List<Execution> executions = new ArrayList<>();
                assertEquals(
                        run(module, each, n, distance, new ArrayList<>()),
                        run(vector, each, n, distance, executions),
                        "n = " + n + ", distance " + distance);
                vectorOperations +=
                        n == 199 && distance == APART
                                ? executions.getFirst().vectorOperations()
                                : 0;
            }
        }
        assertEquals(each.refusal().isEmpty(), vectorOperations > 0, "whether vector code ran");
    }

    /** Arrays that are apart have no spare byte, so the interpreter catches any stray access. */
    private Run run(IrModule module, IrCase each, int n, int distance, List<Execution> executions) {
        Memory memory = new Memory();
        Random random = new Random(n);
        List<ByteBuffer> arrays = new ArrayList<>();
        long[] arguments = {0, 0, 0, n};
        for (int k = 0; k < 3; k++) {
            byte[] array = new byte[each.bytes().get(k) * n + (distance == APART ? 0 : 2048)];
            random.nextBytes(array);
            arrays.add(ByteBuffer.wrap(array));
            arguments[k] = memory.map(MemorySegment.ofArray(array), 4 * n);
        }
        arguments[2] = distance == APART ? arguments[2] : arguments[0] + distance;
        LoadedModule.External scramble =
                lanes -> Arrays.stream(lanes.getFirst()).map(x -> x * 31 + 7).toArray();
        LoadedModule.External variant =
                lanes -> {
                    variantCalls++;
                    return scramble.call(lanes);
                };
        executions.add(
                new LoadedModule(
                                module,
                                1 + n % 2,
                                memory,
                                Map.of("scramble", scramble, "scramble4", variant))
                        .run(each.name(), arguments));
        return new Run(executions.getLast().result(), arrays);
    }

    private static Function vectorize(String text, String name, Options options) {
        return new ModuleCompiler(Target.parse("x86-64-v3"), options)
                .vectorize(IrCase.function(IrParser.parse(text), name))
                .function();
    }

    @Test
    void declaredVariantPaysForItself() {
        String text = IrCase.resource("calls.ll");
        IrModule vector =
                IrParser.parse(text).map(it -> vectorize(text, it.name(), Options.DEFAULT));
        run(vector, IrCase.in(text).getFirst(), 64, APART, new ArrayList<>());
        assertEquals(64 / 4, variantCalls);
    }

    @Test
    void distinctObjectsNeedNoCheck() {
        String text = IrCase.resource("memory.ll");
        Options unaligned = FORCED.withChoice(null, null, TailStyle.SCALAR);
        assertTrue(
                IrPrinter.print(vectorize(text, "t_mayOverlap", unaligned)).contains("ptrtoint"));
        assertFalse(
                IrPrinter.print(vectorize(text, "t_distinctGlobals", unaligned))
                        .contains("ptrtoint"));
        String exclusive = text.replace("ptr %out, i64 %n", "ptr noalias %out, i64 %n");
        assertFalse(
                IrPrinter.print(vectorize(exclusive, "t_mayOverlap", unaligned))
                        .contains("ptrtoint"));
    }

    @Test
    void whatOnlyFeedsAnAssumptionChangesNothing() {
        String text = IrCase.resource("inductions.ll");
        String without = text.replace("call void @llvm.assume(i1 %sign)", "");
        assertNotEquals(text, without);
        assertEquals(
                IrPrinter.print(vectorize(without, "t_assumedStride", Options.DEFAULT)),
                IrPrinter.print(vectorize(text, "t_assumedStride", Options.DEFAULT)));
    }

    /** Only the variant is defined, so a scalar iteration would fail. */
    @Test
    void wholeVectorsLeaveNoScalarIteration() {
        String text = IrCase.resource("calls.ll");
        Options options = FORCED.withChoice(Lanes.fixed(8), 1, TailStyle.SCALAR);
        IrModule vector = IrParser.parse(text).map(it -> vectorize(text, it.name(), options));
        Memory memory = new Memory();
        long array = memory.map(MemorySegment.ofArray(new int[64]));
        LoadedModule loaded =
                new LoadedModule(vector, 1, memory, Map.of("scramble4", List::getFirst));
        assertTrue(loaded.run("t_variant", array, array, array, 64).vectorOperations() > 0);
        assertThrows(
                IllegalArgumentException.class,
                () -> loaded.run("t_variant", array, array, array, 63));
    }

    @Test
    void pipelineTakesMultiplicationsOutOfAddresses() {
        String text = IrCase.resource("inductions.ll");
        String reduced = IrPrinter.print(vectorize(text, "t_columns", Options.DEFAULT));
        String loop = reduced.substring(reduced.indexOf("\nloop:"));
        assertFalse(
                loop.substring(0, loop.indexOf("br ")).matches("(?s).*mul (nsw )?i64.*"), reduced);
    }

    @Test
    void llvmReadsWhatIsPrinted() {
        ModuleCompiler compiler = new ModuleCompiler(Target.parse("x86-64-v4"), FORCED);
        for (String file : IrCase.FILES) {
            IrModule module = IrParser.parse(IrCase.resource(file + ".ll"));
            String text = IrPrinter.print(module.map(it -> compiler.vectorize(it).function()));
            assertEquals(
                    "", Tool.LLVM_AS.command("--disable-output").input(text).run().successfulOut());
        }
    }
}
