package dev.lanewise.transforms.function;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Assumptions;
import dev.lanewise.core.opt.Cleanup;
import dev.lanewise.core.opt.StrengthReduction;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.VectorizedFunction;
import dev.lanewise.transforms.Vectorizer;
import dev.lanewise.transforms.planner.Decision;
import dev.lanewise.transforms.planner.Planner;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanLowering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Vectorizes the innermost loops of a whole function. Each plan runs on its loop's entry edge, and
 * the scalar loop does whatever is left, which is everything if a guard fails.
 *
 * <pre>
 * entry -> plan -> scalar loop -> exit
 *              \-- if it is over --^
 * </pre>
 */
public final class FunctionVectorizer {
    private final Vectorizer settings;
    private final Planner.Host host;
    private final Function scalar;
    private final LoopForest loops;
    private final Map<Block, LatchTest> tests = new HashMap<>();
    private final Map<Block, Plan> plans = new HashMap<>();
    private final TopTestedView view;
    private final NestKernels nests;

    private FunctionVectorizer(
            Vectorizer settings, Function function, Planner.Host host, NestKernels nests) {
        this.nests = nests;
        this.host = host;
        this.settings = settings;
        scalar = new LoopForm(Assumptions.apply(function)).run();
        loops = new LoopForest(scalar);
        for (Loop loop : loops.loops()) {
            if (loop.isInnermost() && LatchTest.of(loop) instanceof LatchTest test) {
                tests.put(loop.header(), test);
            }
        }
        view = new TopTestedView(scalar, tests);
    }

    /** Vectorizes the innermost loops, and tidies the scalar ones. */
    public static VectorizedFunction run(
            Vectorizer settings, Function function, Planner.Host host) {
        return run(settings, function, host, new NestKernels());
    }

    /** Vectorizes nests too. See {@link Vectorizer#function(Function, UnaryOperator)}. */
    public static VectorizedFunction whole(
            Vectorizer settings, Function function, UnaryOperator<Function> instrument) {
        NestKernels nests = new NestKernels();
        VectorizedFunction result =
                run(
                        settings,
                        instrument.apply(nests.addCalls(settings, function)),
                        Planner.Host.FUNCTION,
                        nests);
        Function inlined = nests.inline(result.function());
        return inlined.equals(result.function())
                ? result
                : new VectorizedFunction(
                        settings.checked("inline-nests", inlined), result.remarks());
    }

    private static VectorizedFunction run(
            Vectorizer settings, Function function, Planner.Host host, NestKernels nests) {
        FunctionVectorizer pass = new FunctionVectorizer(settings, function, host, nests);
        List<Remark> remarks = new ArrayList<>();
        pass.loops.loops().forEach(loop -> remarks.add(pass.withNest(pass.plan(loop), loop)));
        remarks.sort(Comparator.comparingInt(Remark::line));
        Function vector = settings.checked("lower", Cleanup.run(pass.new Splice().run()));
        return new VectorizedFunction(
                settings.checked("reduce-strength", StrengthReduction.run(vector)),
                List.copyOf(remarks));
    }

    /** Both loops of a nest run in its kernel's lanes. */
    private Remark withNest(Remark own, Loop loop) {
        return Optional.ofNullable(loop.isInnermost() ? loop.parent() : loop)
                .flatMap(outer -> nests.gainOf(outer, loops))
                .map(gain -> new Remark(own.line(), own.isInnermost(), Outcome.of(gain)))
                .orElse(own);
    }

    private Remark plan(Loop loop) {
        int line =
                loop.blocks().stream()
                        .flatMap(
                                block ->
                                        Stream.concat(block.phis().stream(), block.body().stream()))
                        .mapToInt(Value::line)
                        .findFirst()
                        .orElse(0);
        Refusal obstacle = obstacle(loop);
        if (obstacle != null) {
            return new Remark(line, loop.isInnermost(), obstacle.outcome());
        }
        Outcome<Decision> outcome =
                Planner.plan(
                        view.function(),
                        view.viewOf(loop),
                        settings.target(),
                        settings.options(),
                        settings.trace().forLoop(line),
                        host);
        if (outcome instanceof Outcome.Done(var decision)) {
            plans.put(loop.header(), decision.plan());
        }
        return new Remark(line, true, outcome.map(Decision::gain));
    }

    /** What a plan cannot even state. */
    private @Nullable Refusal obstacle(Loop loop) {
        if (!loop.isInnermost()) {
            return new Refusal(Refusal.Kind.OUTER_LOOP, 0, "it contains another loop");
        }
        for (Block block : loop.blocks()) {
            if (block.hasVectors()) {
                return new Refusal(Refusal.Kind.OPERATION, 0, "it is vector code already");
            }
            boolean always = loops.dominators().dominates(block, loop.latches().getFirst());
            for (Value value : block.body()) {
                String problem =
                        value.op() instanceof Op.Call<Value> call
                                ? problemWith(call, always)
                                : null;
                if (problem != null) {
                    return new Refusal(Refusal.Kind.CALL, value.line(), problem);
                }
            }
        }
        return null;
    }

    private static @Nullable String problemWith(Op.Call<Value> call, boolean always) {
        Callee callee = call.callee();
        String calls = "it calls " + callee.describe();
        if (callee.purity() == Callee.Purity.NONE) {
            return calls
                    + ", which may touch memory or not return; inline it, or declare it `const` and `nothrow`";
        } else if (!always && callee.purity() != Callee.Purity.TOTAL) {
            return calls + " in only some iterations, and it may fail in the others";
        }
        boolean onNumbers =
                Stream.concat(Stream.of(call.type()), call.inputs().stream().map(Value::type))
                        .allMatch(type -> type != Scalar.PTR && type.laneBits() >= Byte.SIZE);
        return onNumbers ? null : calls + " with values that no vector holds";
    }

    private final class Splice extends Rewriter {
        Splice() {
            super(scalar);
        }

        @Override
        protected void rewriteTerminator(Block block) {
            if (!(block.terminator() instanceof Terminator.Jump(var edge))
                    || !(plans.get(edge.target()) instanceof Plan plan)
                    || loops.dominators().dominates(edge.target(), block)) {
                super.rewriteTerminator(block);
                return;
            }
            List<Value> state =
                    PlanLowering.lower(plan, out, value -> copyOf(view.originalOf(value)));
            int phis = edge.arguments().size();
            Edge resume = new Edge(copyOf(edge.target()), state.subList(0, phis));
            LatchTest test = tests.get(edge.target());
            if (test == null) {
                out.terminate(new Terminator.Jump(resume));
                return;
            }
            // The test means nothing until an iteration has run.
            LatchTest.Verdict verdict = test.emit(state, this::copyOf, out);
            Block advanced = out.function().addBlock("advanced");
            Block remainder = out.function().addBlock("remainder");
            out.branch(
                    out.compare(Relation.NE, state.get(phis), 0),
                    Edge.to(advanced),
                    Edge.to(remainder));
            out.moveTo(advanced)
                    .branch(
                            verdict.isOver(),
                            new Edge(copyOf(test.exitBlock()), verdict.results()),
                            Edge.to(remainder));
            out.moveTo(remainder).terminate(new Terminator.Jump(resume));
        }
    }
}
