package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import java.util.ArrayList;
import java.util.List;

/** Every kind of operation, on every combination of types that the rules allow. */
public final class Catalogue {
    /** An operand that stands for any value of its type. */
    public static final class Hole extends Node<Hole> {
        public Hole(Type type) {
            super(0, type, null);
        }

        @Override
        public String toString() {
            return type().toString();
        }
    }

    private static final List<Scalar> NUMBERS =
            List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64, Scalar.F32, Scalar.F64);
    private static final Hole ADDRESS = new Hole(Scalar.PTR);
    private static final Hole LONG = new Hole(Scalar.I64);

    private final List<Op<Hole>> ops = new ArrayList<>();
    private final List<Type> types = new ArrayList<>(List.of(Scalar.I1, Scalar.PTR));

    private Catalogue() {}

    /** The operations on scalars, and on vectors and masks of at least eight lanes. */
    public static List<Op<Hole>> of(Lanes lanes) {
        Catalogue all = new Catalogue();
        all.types.addAll(NUMBERS);
        NUMBERS.forEach(element -> all.types.add(new Vector(element, lanes)));
        all.types.addAll(List.of(new Mask(8, lanes), new Mask(32, lanes)));
        all.ops.add(new VScale<>());
        all.ops.add(new Offset<>(ADDRESS, LONG, 1, Flags.of(Flag.INBOUNDS)));
        all.ops.add(new Offset<>(ADDRESS, LONG, 12, Flags.NONE));
        for (Type type : all.types) {
            all.addForAnyShape(new Hole(type));
            if (type instanceof Wide wide) {
                all.addForLanes(new Hole(type), wide);
            }
        }
        return all.ops.stream().filter(op -> TypeRules.problem(op).isEmpty()).toList();
    }

    private void addForAnyShape(Hole x) {
        Hole condition = new Hole(x.type().condition());
        for (UnaryOp op : UnaryOp.values()) {
            ops.add(new Unary<>(op, x));
        }
        for (BinaryOp op : BinaryOp.values()) {
            ops.add(new Binary<>(op, x, x, Flags.NONE));
            ops.add(new Reduce<>(op, x));
            ops.add(new Scan<>(op, x));
            for (Flag flag : Flag.values()) {
                ops.add(new Binary<>(op, x, x, Flags.of(flag)));
            }
        }
        for (Relation relation : Relation.values()) {
            ops.add(new Compare<>(relation, x, x));
        }
        for (CastOp op : CastOp.values()) {
            types.forEach(to -> ops.add(new Cast<>(op, x, to)));
        }
        ops.add(new Fma<>(x, x, x));
        ops.add(new Select<>(condition, x, x));
        for (Hole mask : new Hole[] {null, condition}) {
            ops.add(new Load<>(x.type(), ADDRESS, mask));
            ops.add(new Store<>(ADDRESS, x, mask));
            for (Type indexes : types) {
                ops.add(new Scatter<>(ADDRESS, new Hole(indexes), x, mask));
                if (x.type() instanceof Vector vector) {
                    ops.add(new Gather<>(vector, ADDRESS, new Hole(indexes), mask));
                }
            }
        }
    }

    private void addForLanes(Hole x, Wide type) {
        Hole scalar = new Hole(type.element());
        ops.add(new Splat<>(scalar, type));
        ops.add(
                switch (type) {
                    case Vector vector -> new StepVector<>(vector);
                    case Mask mask -> new ActiveLanes<>(LONG, mask);
                });
        for (int lane : new int[] {0, 3, -1}) {
            ops.add(new ExtractLane<>(x, lane));
            ops.add(new InsertLane<>(x, scalar, lane));
        }
        ops.add(new Slice<>(x, 2, type.lanes().dividedBy(4)));
        ops.add(new Concat<>(x, x));
        ops.add(new Reverse<>(x));
        ops.add(new Splice<>(x, x));
        for (List<Hole> group : List.of(List.of(x, x), List.of(x, x, x))) {
            ops.add(new Unzip<>(group, 1));
            ops.add(new Zip<>(group, 1));
        }
        ops.add(new OrderedSum<>(scalar, x));
        for (Scalar element : NUMBERS) {
            int ratio = Math.max(element.bits() / type.laneBits(), 1);
            Hole sums = new Hole(new Vector(element, type.lanes().dividedBy(ratio)));
            ops.add(new DotProduct<>(sums, x, true, x, false));
        }
        ops.add(new AnyLane<>(x));
        ops.add(new FirstLane<>(x));
        ops.add(new CountLanes<>(x));
        types.forEach(indexes -> ops.add(new Lookup<>(x, new Hole(indexes))));
        if (type instanceof Vector vector) {
            ops.add(new CompressStore<>(ADDRESS, x, new Hole(type.condition())));
            ops.add(new ExpandLoad<>(vector, ADDRESS, new Hole(type.condition())));
        }
    }
}
