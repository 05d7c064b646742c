package dev.lanewise.transforms.function;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.Vectorizer;
import dev.lanewise.transforms.nest.NestVectorizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a whole function the kernels that run a nest across its outer loop. A kernel advances the
 * loop by a bounded amount, so each outer iteration starts with it:
 *
 * <pre>
 * header: state = kernel(state); one scalar iteration, or the way out; goto header
 * </pre>
 *
 * Until the rest of the function has been vectorized, a call stands in for the kernel.
 */
final class NestKernels {
    private final Map<Callee, Kernel> kernels = new HashMap<>();

    /** Only a function that {@linkplain Function#isChecked tests for its faults} has any. */
    Function addCalls(Vectorizer settings, Function function) {
        if (!function.isChecked()
                || new LoopForest(function).loops().stream().allMatch(Loop::isInnermost)) {
            return function;
        }
        return new Calls(settings, new LoopForm(function).run()).run();
    }

    /** What a loop gains from the kernel at its header, if it has one. */
    Optional<Remark.Gain> gainOf(Loop loop, LoopForest forest) {
        return loop.blocks().stream()
                .filter(block -> loop.equals(forest.loopOf(block)))
                .flatMap(block -> block.body().stream())
                .flatMap(value -> Stream.ofNullable(kernelOf(value)))
                .findFirst()
                .map(it -> new Remark.Gain(it.choice(), it.prediction(), it.assumptions()));
    }

    private @Nullable Kernel kernelOf(Value value) {
        return value.op() instanceof Op.Call<Value> call ? kernels.get(call.callee()) : null;
    }

    Function inline(Function function) {
        return kernels.isEmpty() ? function : new Inlining(function).run();
    }

    private final class Calls extends Rewriter {
        private final Vectorizer settings;
        private final LoopForest forest;

        Calls(Vectorizer settings, Function function) {
            super(function);
            this.settings = settings;
            forest = new LoopForest(function);
        }

        @Override
        protected void rewriteBlock(Block block) {
            if (forest.loopOf(block) instanceof Loop loop
                    && loop.header().equals(block)
                    && OutlinedNest.suits(loop, forest)) {
                OutlinedNest nest = new OutlinedNest(source, loop);
                if (NestVectorizer.acrossRows(settings, nest.run())
                        instanceof Outcome.Done(var kernel)) {
                    call(kernel, nest.inputs(), block.phis());
                }
            }
            super.rewriteBlock(block);
        }

        private void call(Kernel kernel, List<Value> inputs, List<Value> state) {
            Symbol name =
                    new Symbol(
                            "nest." + kernels.size(),
                            Symbol.Binding.LOCAL,
                            Symbol.Visibility.HIDDEN,
                            0);
            Callee callee = Callee.of(name, Callee.Purity.NONE);
            kernels.put(callee, kernel);
            Place place =
                    new Place.OnStack(
                            Math.max(source.stackBytes(), out.function().stackBytes()),
                            (long) Long.BYTES * state.size());
            Value buffer = out.emit(new Op.AddressOf<>(place));
            List<Value> arguments = new ArrayList<>();
            Stream.of(source.parameters(), inputs, state)
                    .flatMap(List::stream)
                    .forEach(it -> arguments.add(copyOf(it)));
            arguments.add(buffer);
            out.emit(new Op.Call<>(Scalar.VOID, callee, arguments));
            for (int i = 0; i < state.size(); i++) {
                Value phi = state.get(i);
                define(
                        phi,
                        out.load(phi.type(), OutlinedNest.slot(out, buffer, i)).named(phi.name()));
            }
        }
    }

    private final class Inlining extends Rewriter {
        Inlining(Function function) {
            super(function);
        }

        @Override
        protected @Nullable Value rewrite(Value value) {
            if (!(kernelOf(value) instanceof Kernel kernel)) {
                return super.rewrite(value);
            }
            Block after = out.function().addBlock("advanced");
            new Body(
                            kernel.function(),
                            value.operands().stream().map(this::copyOf).toList(),
                            out,
                            after)
                    .run();
            out.moveTo(after);
            return null;
        }
    }

    /** Copies a function with no result to where a builder stands. */
    private static final class Body extends Rewriter {
        private final Block start;
        private final Block after;

        Body(Function callee, List<Value> arguments, IrBuilder caller, Block after) {
            super(callee, caller.function());
            start = caller.block();
            this.after = after;
            for (int i = 0; i < arguments.size(); i++) {
                define(callee.parameters().get(i), arguments.get(i));
            }
        }

        @Override
        protected void rewriteBlock(Block block) {
            out.moveTo(block.equals(source.entry()) ? start : out.block());
            super.rewriteBlock(block);
        }

        @Override
        protected void rewriteTerminator(Block block) {
            if (block.terminator() instanceof Terminator.Return) {
                out.jump(after);
            } else {
                super.rewriteTerminator(block);
            }
        }
    }
}
