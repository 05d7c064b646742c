package dev.lanewise.jmh;

import dev.lanewise.api.Target;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.RegisterUsage;
import dev.lanewise.vplan.TypeInference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.*;

/** The analyses of a whole plan, whose time should grow with its size and not with its shape. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class PlanAnalyses {
    private static final Type INTS = new Type.Vector(Scalar.I32, Plan.VF);
    private static final List<Lanes> CANDIDATES =
            Stream.of(2, 4, 8, 16, 32, 64, 128, 256).map(Lanes::fixed).toList();

    /** The recipes that each step of {@link Shape#MIXED} adds. */
    private static final int MIXED_STEP = 5;

    /** How the recipes of the loop's body use each other. */
    public enum Shape {
        /** Each uses the one before it. */
        CHAIN,
        /** One value feeds many, each of which is stored at once. */
        FAN,
        /** The first half defines values that the second half sums, so all are alive together. */
        ALIVE,
        /** A chain of compares, selects and casts, whose types keep changing. */
        MIXED
    }

    @Param({"10", "1000", "100000"})
    int recipes;

    @Param Shape shape = Shape.CHAIN;

    private final TargetTransformInfo target = Target.parse("x86-64-v4").backend().tti();
    private final Plan plan = new Plan();

    @Setup
    public void buildPlan() {
        LoopRegion loop = new LoopRegion("vector", true);
        plan.entry()
                .connect(new BasicBlock("preheader"))
                .connect(loop)
                .connect(new BasicBlock("exit"));
        PlanValue array = plan.liveIn(new Function("f", Scalar.VOID).addParameter(Scalar.PTR));
        PlanEditor body = PlanEditor.atEnd(plan, loop.header());
        PlanValue counter = body.add(new Recipe.Counter(body.i64(0), body.i64(0), body.i64(1000)));
        fill(body, body.offset(array, counter, Integer.BYTES));
        PlanEditor.setNext(counter, body.binary(BinaryOp.ADD, counter, 1));
    }

    private void fill(PlanEditor body, PlanValue address) {
        PlanValue input = body.load(INTS, address);
        PlanValue result = input;
        List<PlanValue> products = new ArrayList<>();
        for (int i = 0; i < recipes / (shape == Shape.MIXED ? MIXED_STEP : 2); i++) {
            PlanValue product = body.mul(shape == Shape.CHAIN ? result : input, input);
            switch (shape) {
                case CHAIN -> result = body.add(product, input);
                case FAN -> body.store(address, product);
                case ALIVE -> products.add(product);
                case MIXED -> {
                    PlanValue test = body.compare(Relation.ULT, result, input);
                    PlanValue wide =
                            body.cast(
                                    CastOp.SITOFP, body.select(test, product, result), Scalar.F64);
                    result = body.cast(CastOp.FPTOSI, wide, Scalar.I32);
                }
            }
        }
        body.store(address, products.stream().reduce(result, body::add));
    }

    @Benchmark
    public @Nullable PlanValue inferTypes() {
        return TypeInference.firstStale(plan);
    }

    /** Liveness and the peak number of registers, for eight lane counts. */
    @Benchmark
    public List<RegisterUsage> registerUsage() {
        return RegisterUsage.of(plan, CANDIDATES, target);
    }

    /** The same for one lane count. */
    @Benchmark
    public List<RegisterUsage> registerUsageAtOne() {
        return RegisterUsage.of(plan, CANDIDATES.subList(3, 4), target);
    }
}
