package dev.lanewise.api;

import static java.lang.invoke.MethodType.methodType;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.Relocation;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Unstable;
import dev.lanewise.core.interpret.Execution;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.PlanPass;
import dev.lanewise.transforms.Remark;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way through the front door. */
class LanewiseTest {
    private static final Lanewise HASWELL = Lanewise.of(Target.parse("x86-64-v3"));

    /** Clears the negative elements, and returns how many those were plus the sum of the others. */
    private static Function rectify(String name) {
        FunctionBuilder f = new FunctionBuilder(name, Scalar.I32);
        FunctionBuilder.Array a = f.array("a", Scalar.I32);
        List<Value> totals =
                f.foldAll(
                        a.length(),
                        List.of(f.i32(0), f.i32(0)),
                        (i, sofar) -> {
                            Value x = a.get(i);
                            Value isNegative = f.compare(Relation.SLT, x, 0);
                            f.when(isNegative, () -> a.set(i, f.i32(0)));
                            return List.of(
                                    f.add(sofar.get(0), f.select(isNegative, f.i32(1), f.i32(0))),
                                    f.add(sofar.get(1), f.select(isNegative, f.i32(0), x)));
                        });
        return f.returning(f.add(totals.get(0), totals.get(1)));
    }

    private static Function sum() {
        FunctionBuilder f = new FunctionBuilder("sum", Scalar.I32);
        FunctionBuilder.Array a = f.array("a", Scalar.I32);
        return f.returning(f.fold(a.length(), f.i32(0), (i, total) -> f.add(total, a.get(i))));
    }

    private static Lanes lanesOf(List<Remark> remarks) {
        return remarks.getFirst().outcome().orElseThrow().choice().lanes();
    }

    /** Runs {@link #rectify} on -50 to 49. */
    private static void assertRectifiesInVectors(Function function) {
        int[] a = IntStream.range(-50, 50).toArray();
        Memory memory = new Memory();
        Execution execution =
                new Interpreter(function, 1)
                        .run(memory, memory.map(MemorySegment.ofArray(a)), a.length);
        assertEquals(50 + 49 * 50 / 2, execution.result());
        assertArrayEquals(IntStream.range(-50, 50).map(x -> Math.max(x, 0)).toArray(), a);
        assertTrue(execution.vectorOperations() > 0);
    }

    /** A machine on which every operation takes a cycle for each register of its result. */
    private record Uniform(int bits) implements TargetTransformInfo {
        @Override
        public String name() {
            return "uniform";
        }

        @Override
        public int vectorBits(boolean scalable) {
            return scalable ? 0 : bits;
        }

        @Override
        public int expectedVScale() {
            return 1;
        }

        @Override
        public RegisterClass registerClassOf(Type type) {
            return type instanceof Type.Wide ? RegisterClass.VECTOR : RegisterClass.GENERAL;
        }

        @Override
        public int registerCount(RegisterClass registerClass) {
            return 32;
        }

        @Override
        public <V extends Node<V>> boolean supports(Op<V> op) {
            return true;
        }

        @Override
        public boolean foldsScaledIndex(Type.Vector accessed, int scale) {
            return true;
        }

        @Override
        public Estimate estimate(Function function) {
            return Estimate.ofOperations(function, value -> registersFor(value.type()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {128, 1024})
    void ownTtiGetsVectorIrAndTypedRemarks(int bits) {
        Lanewise own = Lanewise.of(new Uniform(bits));
        assertEquals(Lanes.fixed(bits / 32), lanesOf(own.vectorize(sum()).remarks()));
        assertRectifiesInVectors(own.vectorize(rectify("f")).function());
        assertEquals(Refusal.Kind.HOST, Refusals.of(own.compile(rectify("f"))).kind());
    }

    @Test
    void ownTtiSteersABackEndAndChangesNoOtherInstance() {
        CompiledFunction narrow = HASWELL.withTti(new Uniform(128)).compile(sum()).orElseThrow();
        assertEquals(Lanes.fixed(4), lanesOf(narrow.remarks()));
        assertEquals(Lanes.fixed(8), lanesOf(HASWELL.vectorize(sum()).remarks()));
    }

    @Test
    void ownPassEditsThePlanOrRefusesIt() {
        PlanPass signBits =
                (plan, _) -> {
                    for (PlanValue value : plan.loop().values()) {
                        if (value.op() instanceof Op.Compare(var relation, var x, var zero)
                                && relation == Relation.SLT
                                && zero.is(0)) {
                            PlanEditor out = PlanEditor.before(plan, value);
                            value.replaceWith(
                                    out.compare(Relation.EQ, out.unary(UnaryOp.CTLZ, x), 0));
                        }
                    }
                    return Optional.empty();
                };
        List<String> stages = new ArrayList<>();
        Function vector =
                HASWELL.withOptions(Options.DEFAULT.withForce(true).withVerify(true))
                        .withPass("sign-bits", signBits)
                        .withTrace((stage, _, _) -> stages.add(stage))
                        .vectorize(rectify("f"))
                        .function();
        assertTrue(IrPrinter.print(vector).contains("llvm.ctlz.v"));
        assertTrue(stages.contains("sign-bits"));
        assertRectifiesInVectors(vector);

        Refusal veto = new Refusal(Refusal.Kind.COST, 0, "not today");
        assertEquals(
                veto,
                Refusals.of(
                        HASWELL.withPass("veto", (_, _) -> Optional.of(veto))
                                .vectorize(rectify("f"))
                                .remarks()
                                .getFirst()
                                .outcome()));
        assertTrue(PlanPass.class.isAnnotationPresent(Unstable.class));
    }

    @Test
    void bytesRunAsTheyAreUnlessTheyHaveRelocations() throws Throwable {
        MachineCode code = Lanewise.host().compile(rectify("f")).orElseThrow().code();
        assertEquals(List.of(), code.relocations());
        MethodHandle raw =
                NativeCode.install(code.bytes())
                        .function(methodType(int.class, int[].class, int.class));
        assertEquals(8, (int) raw.invokeExact(new int[] {-9, 7}, 2));

        Function calling =
                IrCase.function(
                        IrParser.parse(
                                "declare void @g()\ndefine void @f() {\ncall void @g()\nret void\n}"),
                        "f");
        assertEquals(
                List.of("g"),
                HASWELL.compile(calling).orElseThrow().code().relocations().stream()
                        .map(Relocation::symbol)
                        .toList());
    }

    @Test
    void threadsShareACompilerAFunctionAndAHandle() {
        Lanewise host = Lanewise.host();
        Function function = rectify("f");
        assertEquals(
                1,
                IntStream.range(0, 16)
                        .parallel()
                        .mapToObj(
                                _ ->
                                        Arrays.toString(
                                                host.compile(function)
                                                        .orElseThrow()
                                                        .code()
                                                        .bytes()))
                        .distinct()
                        .count());
        MethodHandle handle =
                host.link(function, methodType(int.class, int[].class)).orElseThrow().handle();
        IntStream.range(0, 32)
                .parallel()
                .forEach(
                        k -> {
                            int[] a = new int[600_000 + k];
                            Arrays.fill(a, k);
                            assertEquals(
                                    k * a.length, (int) assertDoesNotThrow(() -> handle.invoke(a)));
                        });
    }

    @Test
    void mistakesAreNamed() {
        FunctionBuilder f = new FunctionBuilder("f", Scalar.I32);
        assertEquals(
                "the right operand is i64, not i32",
                assertThrows(IllegalArgumentException.class, () -> f.add(f.i32(1), f.i64(1)))
                        .getMessage());
        assertThrows(
                IllegalArgumentException.class,
                () -> f.array("a", Scalar.I8).set(f.i32(0), f.i32(0)));
        assertThrows(
                IllegalArgumentException.class, () -> HASWELL.vectorize(f.blocks().function()));
        assertThrows(
                IllegalArgumentException.class,
                () -> HASWELL.library(List.of(rectify("f"), rectify("f"))));
        Target other =
                Target.parse(Architecture.host() == Architecture.X86_64 ? "armv8-a" : "x86-64-v2");
        assertEquals(
                Refusal.Kind.HOST,
                Refusals.of(
                                Lanewise.of(other)
                                        .link(rectify("f"), methodType(int.class, int[].class)))
                        .kind());
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "c++"})
    void headerGivesEveryNameAValidSpellingAndReportsFaults(String language, @TempDir Path folder)
            throws IOException {
        List<Function> functions = new ArrayList<>();
        for (String name :
                List.of("plain", "a.b", "a_b", "int", "size_t", "NULL", "7 \"é\"\n*/ ??/")) {
            functions.add(rectify(name));
        }
        functions.add(
                JavaMethods.read(JavaMethodsTest.method(Samples.Vectorized.class, "gather"))
                        .orElseThrow());
        CompiledLibrary library = Lanewise.host().library(functions).orElseThrow();
        library.remarks().get("plain").getFirst().outcome().orElseThrow();
        Files.write(folder.resolve("lib.o"), library.object().elf());
        Files.writeString(folder.resolve("lib.h"), library.header());
        Files.writeString(
                folder.resolve("main.txt"),
                """
                #include <stdio.h>
                #include <stdlib.h>
                #include "lib.h"
                #include "lib.h"
                #ifdef REPORT
                void lanewise_fail(int32_t fault, int32_t line, int64_t index, int64_t length) {
                  printf("%d %d %d %d", fault == LANEWISE_INDEX, line > 0, (int)index, (int)length);
                  exit(0);
                }
                #endif
                int main(void) {
                  int32_t a[] = {1, 2};
                  const int8_t at[] = {1, 5};
                  printf("%d ", plain(a, 2) + a_b(a, 2) + a_b_2(a, 2) + a_int(a, 2) + a_size_t_(a, 2)
                      + a_NULL(a, 2) + a_7___________(a, 2));
                  return dev_lanewise_api_Samples_Vectorized_gather(a, 2, at, 2, 2);
                }
                """);
        Command program = Command.of(folder.resolve("a.out"));
        List<String> build =
                List.of("-Wall", "-Wextra", "-Werror", "lib.o", "-x", language, "main.txt");
        Tool.CLANG.command("-DREPORT").with(build).in(folder).run().successfulOut();
        assertEquals("21 1 1 5 2", program.run().successfulOut());
        Tool.CLANG.command().with(build).in(folder).run().successfulOut();
        assertTrue(program.in(folder).run().status() > 128, "a signal ends it");
    }
}
