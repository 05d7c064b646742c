package dev.lanewise.transforms.nest;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.VectorizedFunction;
import dev.lanewise.transforms.Vectorizer;
import dev.lanewise.transforms.function.FunctionVectorizer;
import dev.lanewise.transforms.pass.InPlaceOfLoop;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.planner.Decision;
import dev.lanewise.transforms.planner.Planner;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes one kernel of a Java loop that contains another. The lanes come from the outer loop where
 * that reads memory in order, as in a filter or a matrix product. Otherwise they come from the
 * inner loop, and the kernel saves a call for each row.
 */
public final class NestVectorizer {
    /** The inner iterations from which a call pays. */
    private static final long LEAST_WORK = 192;

    /** A longer row is worth a call of its own, which also aligns it. */
    private static final long LONGEST_SHORT_ROW = 400;

    private final Vectorizer settings;
    private final Function scalar;
    private final NestChecks checks;

    private NestVectorizer(Vectorizer settings, Function scalar) {
        this.settings = settings;
        this.scalar = scalar;
        checks = new NestChecks(scalar);
    }

    public static Outcome<Kernel> kernel(Vectorizer settings, Function scalar) {
        return new NestVectorizer(settings, scalar).kernel(/* takesShortRows= */ true);
    }

    /** For a nest in a whole function, which pays for no call in each row and so gains only so. */
    public static Outcome<Kernel> acrossRows(Vectorizer settings, Function scalar) {
        return new NestVectorizer(settings, scalar).kernel(/* takesShortRows= */ false);
    }

    private Outcome<Kernel> kernel(boolean takesShortRows) {
        String obstacle = checks.decide();
        if (obstacle != null) {
            return refusal(obstacle);
        }
        Function nest = settings.checked("check-nest", new CheckedNest(scalar, checks).run());
        LoopForest loops = new LoopForest(nest);
        Loop outer = loops.loops().getFirst();
        Outcome<Decision> across = planAcrossRows(nest, loops);
        if (!(across instanceof Outcome.Done(var decision) && readsInOrder(decision))) {
            VectorizedFunction along =
                    FunctionVectorizer.run(settings, nest, Planner.Host.SHORT_ROWS);
            for (Remark remark : along.remarks()) {
                if (remark.outcome() instanceof Outcome.Done(var gain)
                        && gain.assumptions().isEmpty()) {
                    return takesShortRows
                            ? Outcome.of(kernel(along.function(), gain, LONGEST_SHORT_ROW))
                            : refusal("its lanes are better taken from the inner loop");
                }
            }
        }
        return switch (across) {
            case Outcome.Done(var decision) ->
                    Outcome.of(
                            kernel(
                                    settings.checked(
                                            "lower",
                                            InPlaceOfLoop.lower(decision.plan(), nest, outer)),
                                    decision.gain(),
                                    Integer.MAX_VALUE));
            case Outcome.Refused(var why) -> refusal(why.message());
        };
    }

    private Outcome<Decision> planAcrossRows(Function nest, LoopForest loops) {
        Loop outer = loops.loops().getFirst();
        if (!checks.rowsShareBound()) {
            return refusal("the bound of its inner loop changes from row to row");
        }
        if (!leavesOnlyItsState(outer, loops.loops().getLast())) {
            return refusal("it uses a value from the middle of its inner loop");
        }
        return Planner.plan(
                nest,
                outer,
                settings.target(),
                settings.options(),
                settings.trace(),
                Planner.Host.JVM);
    }

    private static <T> Outcome<T> refusal(String why) {
        String prefix = "the loop contains another loop, and ";
        return new Refusal(Kind.OUTER_LOOP, 0, why.startsWith(prefix) ? why : prefix + why)
                .outcome();
    }

    /** Whether all that the rest of the nest takes from the inner loop is its header's phis. */
    private static boolean leavesOnlyItsState(Loop outer, Loop inner) {
        Block after = inner.exits().getFirst().target();
        if (!inner.exits().stream().allMatch(Edge.to(after)::equals)
                || !after.predecessors().stream().allMatch(inner::contains)) {
            return false;
        }
        for (Block block : outer.blocks()) {
            List<Value> used = new ArrayList<>(block.terminator().operands());
            block.body().forEach(value -> used.addAll(value.op().operands()));
            used.removeAll(inner.header().phis());
            if (!inner.contains(block) && used.stream().anyMatch(inner::defines)) {
                return false;
            }
        }
        return true;
    }

    private static boolean readsInOrder(Decision decision) {
        return MemoryAccess.among(decision.prepared().loop().values()).stream()
                .allMatch(
                        it ->
                                it.strided() instanceof Address at
                                        && Math.abs(at.stride()) <= it.element().bytes());
    }

    private Kernel kernel(Function function, Remark.Gain gain, long longestRow) {
        return new Kernel(
                function,
                gate(longestRow),
                progress(),
                gain.choice(),
                gain.prediction(),
                gain.assumptions());
    }

    /** The first row stands for all. */
    private Function gate(long longestRow) {
        ScevAlgebra<Value> algebra = checks.algebra;
        Scev<Value> row = algebra.atIteration(checks.innerTrips(), checks.outer, algebra.i64(0));
        boolean isKnown = row.isInvariantIn(checks.outer);
        Scev<Value> work =
                isKnown
                        ? algebra.mul(checks.allowedTrips(), algebra.binary(ADD, row, 1))
                        : checks.allowedTrips();
        Scev<Value> pays =
                algebra.compare(
                        Relation.SGE,
                        work,
                        settings.options().force() || !isKnown ? 1 : LEAST_WORK);

        if (isKnown && !settings.options().force()) {
            pays = algebra.and(pays, algebra.compare(Relation.SLE, row, longestRow));
        }

        IrBuilder builder = new IrBuilder(scalar.withSameParameters(Scalar.I1));
        boolean needsOnlyIntegers =
                Graphs.postorder(List.of(pays), Scev::parts).stream()
                        .allMatch(it -> it.type().isInteger());
        Expander<Value> expander =
                new Expander<>(new Folder<>(builder))
                        .withUnknowns(parameter -> builder.emit(parameter.op()));
        builder.ret(needsOnlyIntegers ? expander.expand(pays) : builder.constant(Scalar.I1, -1));
        return builder.function();
    }

    /** The site calls again after any progress; the gate stops it when nothing is left. */
    private Kernel.Progress progress() {
        List<Value> phis = checks.outer.header().phis();
        for (int i = 0; i < phis.size(); i++) {
            if (checks.evolutionOf(phis.get(i)).recurrenceIn(checks.outer)
                            instanceof Scev.Recurrence<Value> it
                    && it.step().isConstant()) {
                return new Kernel.Progress(i, 1, 1);
            }
        }
        return Kernel.Progress.NEVER_AGAIN;
    }
}
