package dev.lanewise.codegen.x86;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.conformance.Conformance;
import dev.lanewise.codegen.conformance.Runner;
import dev.lanewise.runtime.NativeCode;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the shared conformance suite on the host, for each target that the host can run. */
class ConformanceTest {
    @TestFactory
    Stream<DynamicTest> everyOperationAgreesWithTheInterpreter() {
        return Targets.LEVELS.stream()
                .map(name -> dynamicTest(name, () -> check(X86Target.parse(name))));
    }

    private static void check(X86Target target) {
        Targets.assumeHostRuns(target);
        Conformance.check(target.backend(), false, 1, jobs -> run(target, jobs));
    }

    private static List<Runner.Result> run(X86Target target, List<Runner.Job> jobs) {
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        List<Integer> entries = new ArrayList<>();
        for (Runner.Job job : jobs) {
            Targets.assertWithinFeatures(target, job.code());
            entries.add(image.size());
            image.writeBytes(job.code().bytes());
            image.writeBytes(new byte[Math.floorMod(-image.size(), MachineCode.ALIGNMENT)]);
        }
        NativeCode code = NativeCode.install(image.toByteArray());
        MethodType type = MethodType.methodType(long.class, byte[].class);
        for (int pair = 0; pair < Runner.ARGUMENT_PAIRS; pair++) {
            type = type.appendParameterTypes(long.class, double.class);
        }
        List<Runner.Result> results = new ArrayList<>();
        for (Runner.Job job : jobs) {
            results.add(call(code.function(entries.get(results.size()), type), job));
        }
        return results;
    }

    private static Runner.Result call(MethodHandle function, Runner.Job job) {
        byte[] memory = job.memory().clone();
        ByteBuffer words = ByteBuffer.wrap(memory).order(ByteOrder.LITTLE_ENDIAN);
        List<Object> arguments = new ArrayList<>();
        arguments.add(memory);
        for (int pair = 0; pair < Runner.ARGUMENT_PAIRS; pair++) {
            arguments.add(words.getLong());
            arguments.add(words.getDouble());
        }
        try {
            return new Runner.Result((long) function.invokeWithArguments(arguments), memory);
        } catch (Throwable e) {
            throw new AssertionError(job.name(), e);
        }
    }
}
