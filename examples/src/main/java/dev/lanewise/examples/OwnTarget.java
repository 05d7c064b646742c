package dev.lanewise.examples;

import dev.lanewise.api.FunctionBuilder;
import dev.lanewise.api.Lanewise;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.VectorizedFunction;
import java.util.List;

/** Describes a made-up machine, and lets its costs choose the lanes of a loop's vector IR. */
public final class OwnTarget {
    /**
     * A machine with 1,024-bit registers and no masked or indexed accesses. An operation takes a
     * cycle for each register that it fills, and a penalty if it fills more than one.
     */
    record Abacus(double splitPenalty) implements TargetTransformInfo {
        @Override
        public String name() {
            return "abacus";
        }

        @Override
        public int vectorBits(boolean scalable) {
            return scalable ? 0 : 1024;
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
            return switch (op) {
                case Op.Load<V> load -> load.mask() == null;
                case Op.Store<V> store -> store.mask() == null;
                case Op.Effect<V> _, Op.DotProduct<V> _, Op.Lookup<V> _ -> false;
                default -> true;
            };
        }

        @Override
        public boolean foldsScaledIndex(Type.Vector accessed, int scale) {
            return true;
        }

        @Override
        public Estimate estimate(Function function) {
            return Estimate.ofOperations(
                    function,
                    value -> {
                        int registers = registersFor(value.type());
                        return registers > 1 ? registers + splitPenalty : 1;
                    });
        }
    }

    private OwnTarget() {}

    /** {@code out[i] = in[i]}, from 16 bits to 32. */
    private static Function widen() {
        FunctionBuilder f = new FunctionBuilder("widen", Scalar.VOID);
        FunctionBuilder.Array in = f.array("in", Scalar.I16);
        FunctionBuilder.Array out = f.array("out", Scalar.I32);
        f.forEach(
                in.length(), i -> out.set(i, f.resize(in.get(i), Scalar.I32, /* signed= */ true)));
        return f.returning();
    }

    public static void main(String[] arguments) {
        for (Abacus machine : List.of(new Abacus(0), new Abacus(50))) {
            VectorizedFunction result = Lanewise.of(machine).vectorize(widen());
            Choice choice = result.remarks().getFirst().outcome().orElseThrow().choice();
            System.out.println("; " + machine + " takes " + choice.lanes() + " lanes");
            System.out.println(IrPrinter.print(result.function()));
        }
    }
}
