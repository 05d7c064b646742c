package dev.lanewise.codegen.legalize;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.codegen.conformance.Case;
import dev.lanewise.codegen.conformance.Conformance;
import dev.lanewise.codegen.conformance.Trial;
import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs the conformance cases through the legalizer alone, on the interpreter. */
class LegalizerTest {
    @Test
    void fixedVectorsOnTheLeastTarget() {
        checkEveryCase(new MinimalLegality(false), false, 1);
    }

    @Test
    void fixedVectorsOnARicherTarget() {
        checkEveryCase(new MinimalLegality(true), false, 1);
    }

    @Test
    void scalableVectorsOnTheLeastTarget() {
        checkEveryCase(new MinimalLegality(false), true, 2);
    }

    @Test
    void scalableVectorsOnARicherTarget() {
        checkEveryCase(new MinimalLegality(true), true, 1);
    }

    @Test
    void scalableCountsAndReductionsAtTheLongestLength() {
        List<Case> cases = new ArrayList<>(Case.all(MinimalLegality.BITS, true));
        cases.removeIf(each -> !each.name().matches("(masks|lanes|reduce (ADD|MUL)) .*"));
        check(cases, new MinimalLegality(false), 16);
    }

    @Test
    void anExtendedLoadIsCutToSuitItsUsers() {
        Function function = new Function("widen", Scalar.VOID);
        Value at = function.addParameter(Scalar.PTR);
        IrBuilder b = new IrBuilder(function);
        Value bytes = b.load(new Vector(Scalar.I8, Lanes.fixed(16)), at);
        b.store(at, b.cast(CastOp.ZEXT, bytes, Scalar.I32));
        b.ret(null);

        Function legal =
                Legalizer.run(function, new MinimalLegality(true), _ -> true).orElseThrow();

        assertEquals(
                Collections.nCopies(4, new Vector(Scalar.I8, Lanes.fixed(4))),
                legal.entry().body().stream()
                        .filter(value -> value.op() instanceof Op.Load<Value>)
                        .map(Value::type)
                        .toList());
    }

    @Test
    void anUnsupportedOperationIsRefusedByName() {
        Function function = new Function("fused", Scalar.F32);
        Value x = function.addParameter(Scalar.F32);
        IrBuilder b = new IrBuilder(function);
        b.ret(b.atLine(7).emit(new Op.Fma<>(x, x, x)));

        assertEquals(
                new Refusal(
                                Refusal.Kind.OPERATION,
                                7,
                                "the target has no such fma of float; choose a newer target")
                        .outcome(),
                Legalizer.run(function, new MinimalLegality(false), _ -> false));
    }

    private static void checkEveryCase(Legality legality, boolean scalable, int vscale) {
        check(Case.all(MinimalLegality.BITS, scalable), legality, vscale);
    }

    private static void check(List<Case> cases, Legality legality, int vscale) {
        List<String> failures = new ArrayList<>();
        for (Case each : cases) {
            try {
                Trial trial = each.build(vscale);
                Function legal = Legalizer.run(trial.function(), legality, _ -> true).orElseThrow();
                firstIllegal(legal, legality)
                        .or(() -> trial.judge(trial.interpret(legal)))
                        .ifPresent(fault -> failures.add(each.name() + ": " + fault));
            } catch (RuntimeException e) {
                failures.add(each.name() + ": " + e);
            }
        }
        Conformance.assertNone(failures);
        assertFalse(cases.isEmpty());
    }

    private static Optional<String> firstIllegal(Function function, Legality legality) {
        Shapes shapes = new Shapes(legality);
        return function.blocks().stream()
                .flatMap(block -> block.body().stream())
                .map(Value::op)
                .filter(op -> !shapes.fits(op) || Promotion.applies(op) || !legality.isLegal(op))
                .map(op -> op + " is left")
                .findFirst();
    }
}
