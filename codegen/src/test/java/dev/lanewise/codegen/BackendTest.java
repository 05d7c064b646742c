package dev.lanewise.codegen;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.conformance.Case;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shared stages together, on a made-up machine, with the allocation checker on. */
class BackendTest {
    private static final Vector ONE = new Vector(Scalar.I32, Lanes.fixed(4));
    private static final Vector FOUR = new Vector(Scalar.I32, Lanes.fixed(16));
    private static final Set<String> OVERHEAD =
            Set.of("move", "spill", "reload", "constant", "jump");

    private final Backend backend = Backend.of(new Toy());
    private final CountedLoop f = new CountedLoop();
    private final IrBuilder b = f.b;

    @Test
    void everyAllocationOfTheControlFlowCasesPassesTheChecker() {
        List<Case> cases = new ArrayList<>(Case.all(128, false));
        cases.removeIf(
                each -> !each.name().matches("(random|rotating|parameters|branches|SDIV|masks).*"));
        long spilling =
                cases.stream()
                        .filter(each -> assembly(each.build(1).function()).contains("spill"))
                        .count();
        assertTrue(spilling > 20 && spilling < cases.size(), spilling + " cases spill");
    }

    @Test
    void aSplitSumKeepsItsAccumulatorsInPlaceAndFoldsItsLoads() {
        List<Value> sum =
                f.loop(
                        List.of(b.constant(FOUR, 0)),
                        (at, carried) -> List.of(b.add(carried.getFirst(), b.load(FOUR, at))));
        assertEquals(
                List.of(List.of("add", "add", "add", "add", "sub", "other", "if")),
                loopsOf(f.finish(sum)));
    }

    @Test
    void aLoadIsNotFoldedPastAStore() {
        f.loop(
                List.of(),
                (at, none) -> {
                    Value old = b.load(ONE, at);
                    b.store(at, b.constant(ONE, 1));
                    b.store(f.base, b.add(b.load(ONE, f.base), old));
                    return none;
                });
        assertEquals(
                List.of("load", "store", "load", "add", "store"),
                loopsOf(f.finish(List.of())).getFirst().subList(0, 5));
    }

    @Test
    void partsAreComputedDepthFirstSoThatTheyFitTheRegisters() {
        f.loop(
                List.of(),
                (at, none) -> {
                    Value first = b.mul(b.load(FOUR, at), b.load(FOUR, f.base));
                    Value second = b.mul(b.load(FOUR, at), b.load(FOUR, f.base));
                    b.store(at, b.binary(BinaryOp.XOR, b.sub(first, second), 5));
                    return none;
                });
        assertNoOverhead(loopsOf(f.finish(List.of())), 1);
    }

    @Test
    void whatOnlyLivesAcrossALoopIsSpilledOutsideIt() {
        List<Value> results = new ArrayList<>();
        for (int loops = 0; loops < 3; loops++) {
            List<Value> steps = f.loads(ONE, 2);
            results.addAll(
                    f.loop(
                            f.loads(ONE, 6),
                            (_, sums) ->
                                    sums.stream()
                                            .map(
                                                    sum ->
                                                            b.mul(
                                                                    steps.get(0),
                                                                    b.sub(sum, steps.get(1))))
                                            .toList()));
        }
        Function function = f.finish(results);
        assertTrue(assembly(function).contains("spill"));
        assertNoOverhead(loopsOf(function), 3);
    }

    @Test
    void constantsThatDoNotFitAreMadeAgainAndNotSpilled() {
        List<Value> result =
                f.loop(
                        f.loads(ONE, 1),
                        (_, carried) -> {
                            Value x = carried.getFirst();
                            for (int constant = 1; constant <= 10; constant++) {
                                x = b.binary(BinaryOp.SUB, x, constant);
                            }
                            return List.of(x);
                        });
        Function function = f.finish(result);
        assertFalse(assembly(function).contains("spill"));
        // One register holds the sum, and one takes turns at the constants that six cannot hold.
        assertEquals(4, Collections.frequency(loopsOf(function).getFirst(), "constant"));
    }

    @Test
    void aLoopThatIsTestedAtTheTopIsTurned() {
        Block header = b.function().addBlock("header");
        Block body = b.function().addBlock("body");
        Block exit = b.function().addBlock("exit");
        b.jump(header);
        b.moveTo(header)
                .branch(
                        b.compare(Relation.EQ, b.load(Scalar.I32, f.base), 0),
                        Edge.to(exit),
                        Edge.to(body));
        b.moveTo(body).store(f.base, b.i64(1));
        b.jump(header);
        b.moveTo(exit);
        assertEquals(
                List.of(List.of("store", "load", "other", "unless")), loopsOf(f.finish(List.of())));
    }

    @Test
    void stackParametersAreLoadedWhereTheyAreUsedAndNothingIsSaved() {
        List<Value> parameters =
                Stream.generate(() -> b.function().addParameter(Scalar.I64)).limit(250).toList();
        List<String> code = mnemonics(assembly(f.finish(parameters.subList(50, 250))));
        assertEquals(
                Stream.concat(
                                Collections.nCopies(200, List.of("reload", "store")).stream()
                                        .flatMap(List::stream),
                                Stream.of("return"))
                        .toList(),
                code);
    }

    @Test
    void aFrameThatCouldPassFourKilobytesIsRefused() {
        Function function = f.finish(f.loads(new Vector(Scalar.I32, Lanes.scalable(4)), 30));
        Refusal refusal =
                backend.compile(function, true) instanceof Outcome.Refused(var cause)
                        ? cause
                        : null;
        assertEquals(Refusal.Kind.LIMIT, requireNonNull(refusal).kind());
    }

    private static void assertNoOverhead(List<List<String>> loops, int count) {
        assertEquals(count, loops.size());
        loops.forEach(loop -> assertTrue(Collections.disjoint(loop, OVERHEAD), loop::toString));
    }

    private String assembly(Function function) {
        return backend.compile(function, true).orElseThrow().assembly();
    }

    /** The mnemonics from each aligned label to the jump back to it. */
    private List<List<String>> loopsOf(Function function) {
        return Pattern.compile("(?s)p2align 4\n(\\S+):\n.*? \\1\n")
                .matcher(assembly(function))
                .results()
                .map(loop -> mnemonics(loop.group()))
                .toList();
    }

    private static List<String> mnemonics(String assembly) {
        return assembly.lines()
                .filter(line -> line.matches("\t[a-z].*"))
                .map(line -> line.strip().replaceAll(" .*", ""))
                .toList();
    }
}
