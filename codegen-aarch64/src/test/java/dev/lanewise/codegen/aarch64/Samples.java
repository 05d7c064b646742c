package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.aarch64.Template.Field;
import dev.lanewise.codegen.aarch64.Template.ImmediateField;
import dev.lanewise.codegen.aarch64.Template.RegisterField;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Every row at every shape, with operands that reach the limits of each field. */
final class Samples {
    private static final long[] CANDIDATES = candidates();

    private Samples() {}

    record Sample(Operation operation, List<Long> operands) {
        int word() {
            return operation.encode(values());
        }

        String text() {
            return operation.print(operands.isEmpty() ? "" : "#" + operands.getLast(), values());
        }

        private long[] values() {
            return operands.stream().mapToLong(Long::longValue).toArray();
        }
    }

    static Stream<Operation> operations() {
        return Stream.<Opcode[]>of(Base.values(), Neon.values(), Sve.values())
                .flatMap(Arrays::stream)
                .flatMap(row -> Arrays.stream(Shape.values()).filter(row::takes).map(row::at));
    }

    /** The first has the least immediates and the second the greatest; the rest are random. */
    static List<Sample> of(Operation operation, int count) {
        var random = new Random(operation.opcode().name().hashCode());
        List<long[]> choices =
                operation.opcode().fields().stream()
                        .map(field -> choices(field, operation.shape()))
                        .toList();
        Sample[] samples = new Sample[count];
        for (int i = 0; i < count; i++) {
            Long[] operands = new Long[choices.size()];
            for (int f = 0; f < operands.length; f++) {
                long[] values = choices.get(f);
                boolean isRegister = operation.opcode().fields().get(f) instanceof RegisterField;
                int pick = i < 2 && !isRegister ? -i : random.nextInt(values.length);
                // A pair may not load one register twice.
                int distinct = isRegister && f == 1 && values[pick] == operands[0] ? 1 : 0;
                operands[f] = values[Math.floorMod(pick + distinct, values.length)];
            }
            samples[i] = new Sample(operation, List.of(operands));
        }
        return List.of(samples);
    }

    private static long[] choices(Field field, Shape shape) {
        return switch (field) {
            // An SVE index cannot be register 31.
            case RegisterField(var view, int places, _) ->
                    LongStream.range(0, view == View.X && places == 1 << 16 ? 31 : view.range())
                            .toArray();
            case ImmediateField(var kind) ->
                    Arrays.stream(CANDIDATES).filter(value -> kind.fits(value, shape)).toArray();
        };
    }

    private static long[] candidates() {
        var all = LongStream.builder();
        LongStream.rangeClosed(-300, 300).forEach(all);
        for (int shift = 0; shift < 64; shift++) {
            for (int ones = 1; ones < 64; ones++) {
                long run = Long.rotateLeft((1L << ones) - 1, shift);
                all.add(run).add(BitPatterns.replicate(run, 8 << (shift % 3)));
            }
            all.add(0xA5L << shift).add(0xFF00FFFF0000FF00L >> shift);
        }
        DoubleStream.of(0.125, -0.5, 1, 1.9375, -31, 0.1, 32)
                .forEach(x -> all.add(Scalar.F32.encode(x)).add(Scalar.F64.encode(x)));
        return all.build().distinct().sorted().toArray();
    }
}
