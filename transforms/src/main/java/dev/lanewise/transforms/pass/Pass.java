package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Trace;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanPrinter;
import dev.lanewise.vplan.PlanVerifier;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One row of a pipeline: a change to a plan, which may find that the loop must stay scalar. */
public record Pass(String name, Form accepts, Form leaves, Check body) {
    /** How far a plan has come. */
    public enum Form {
        /** The loop's body has the branches of the source. */
        BRANCHING,
        /** The body is one block, with masks and selects. */
        PREDICATED,
        /** The trip count is known, and addresses and inductions are in closed form. */
        COUNTED,
        /** Every carried value says how the lanes share it. */
        CLASSIFIED,
        /** The body is in the order in which vector code runs it, which is checked to be safe. */
        ORDERED,
        /** Values have vector types, for a lane count that is still open. */
        WIDE,
        /** There is a loop for each lane count: head, main and tail. */
        STAGED
    }

    /** The work of a pass. */
    @FunctionalInterface
    public interface Check {
        Optional<Refusal> run(Draft draft);
    }

    /** A pass that takes the plan to its next form, or refuses it. */
    public static Pass checked(String name, Form accepts, Form leaves, Check body) {
        return new Pass(name, accepts, leaves, body);
    }

    public static Pass required(String name, Form accepts, Form leaves, Consumer<Draft> body) {
        return new Pass(
                name,
                accepts,
                leaves,
                draft -> {
                    body.accept(draft);
                    return Optional.empty();
                });
    }

    /** A pass whose absence would change speed, or what can be vectorized, but never a result. */
    public static Pass optional(String name, Form form, Consumer<Draft> body) {
        return required(name, form, form, body);
    }

    /** Runs passes in order, simplifying, verifying and tracing after each. */
    public static Outcome<Draft> runAll(
            List<Pass> passes, Draft draft, Options options, Trace trace) {
        Form form = passes.getFirst().accepts();
        for (Pass pass : passes) {
            if (pass.accepts() != form) {
                throw new IllegalArgumentException(
                        pass.name() + " cannot take a " + form + " plan");
            }
            int edits = draft.plan().edits();
            Plan before = draft.plan();
            Optional<Refusal> refusal = pass.body().run(draft);
            if (refusal.isPresent()) {
                return refusal.get().outcome();
            }
            if (!draft.plan().equals(before) || before.edits() != edits) {
                Simplification.run(draft.plan());
            }
            if (options.verify()) {
                PlanVerifier.verify(draft.plan(), pass.name());
            }
            trace.after(pass.name(), Trace.Form.PLAN, () -> PlanPrinter.print(draft.plan()));
            form = pass.leaves();
        }
        return Outcome.of(draft);
    }
}
