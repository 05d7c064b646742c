package dev.lanewise.codegen.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A named loop body that reads inputs and writes outputs. */
public record Case(String name, Consumer<Body> recipe) {
    /** The cases on scalars and on control flow, and on vectors for a register of this size. */
    public static List<Case> all(int registerBits, boolean scalable) {
        Widths widths = new Widths(registerBits, scalable);
        List<Case> cases = new ArrayList<>();
        cases.addAll(new ArithmeticCases(widths).all());
        cases.addAll(new FusionCases(widths).all());
        cases.addAll(new LaneCases(widths).all());
        cases.addAll(new PermutationCases(widths).all());
        cases.addAll(new WideningCases(widths).all());
        cases.addAll(new FlowCases(widths).all());
        return cases;
    }

    /** The same case and {@code vscale} always give the same trial. */
    public Trial build(int vscale) {
        Body body = new Body(name, vscale);
        recipe.accept(body);
        return body.finish();
    }
}
