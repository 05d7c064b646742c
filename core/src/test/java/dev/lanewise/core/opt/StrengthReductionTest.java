package dev.lanewise.core.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.analysis.ScalarLoops;
import dev.lanewise.core.evolution.InductionUsers;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrPrinter;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StrengthReductionTest {
    /** Sums a triangle by columns, with two spare cursors, and uses them all after the nest. */
    private static final String NEST =
            """
            define i64 @f(ptr %a, i64 %n) {
            entry:
              br label %outer
            outer:
              %j = phi i64 [ 0, %entry ], [ %j.next, %next ]
              %total = phi i64 [ 0, %entry ], [ %s.next, %next ]
              br label %inner
            inner:
              %k = phi i64 [ %j, %outer ], [ %k.next, %inner ]
              %p = phi ptr [ %a, %outer ], [ %p.next, %inner ]
              %small = phi i32 [ 7, %outer ], [ %small.next, %inner ]
              %s = phi i64 [ %total, %outer ], [ %s.next, %inner ]
              %row = mul i64 %k, %n
              %index = add i64 %row, %j
              %at = getelementptr i64, ptr %a, i64 %index
              %x = load i64, ptr %at
              %y = load i64, ptr %p
              %product = mul i64 %k, %j
              %z = xor i64 %x, %product
              %w = xor i64 %y, %z
              %s.next = add i64 %s, %w
              %p.next = getelementptr i64, ptr %p, i64 1
              %small.next = add i32 %small, 1
              %k.next = add nsw i64 %k, 1
              %over = icmp eq i64 %k.next, %n
              br i1 %over, label %next, label %inner
            next:
              %j.next = add nsw i64 %j, 1
              %more = icmp slt i64 %j.next, %n
              br i1 %more, label %outer, label %done
            done:
              %wide = sext i32 %small.next to i64
              %late = mul i64 %k, %s.next
              %one = xor i64 %wide, %late
              %two = xor i64 %index, %product
              %three = mul i64 %one, %two
              %r = xor i64 %three, %k.next
              ret i64 %r
            }
            """;

    private static Function parse(String text) {
        return Cleanup.run(IrParser.parse(text).definitions().getFirst().function());
    }

    private static long run(Function function, int n) {
        Memory memory = new Memory();
        long array = memory.map(MemorySegment.ofArray(new Random(n).longs((long) n * n).toArray()));
        return new Interpreter(function, 1).run(memory, array, n).result();
    }

    @Test
    void nestLosesItsMultiplicationsAndSpareCounters() {
        Function original = parse(NEST);
        Function reduced = StrengthReduction.run(original);
        Block inner = new LoopForest(reduced).loops().getLast().header();
        String text = IrPrinter.print(reduced);
        assertTrue(
                inner.body().stream()
                        .noneMatch(
                                it ->
                                        it.op() instanceof Op.Binary(var op, _, _, _)
                                                && op == BinaryOp.MUL),
                text);
        assertTrue(inner.phis().stream().noneMatch(it -> it.type() != Scalar.I64), text);
        for (int n = 1; n < 9; n++) {
            assertEquals(run(original, n), run(reduced, n));
        }
    }

    @Test
    void useAfterANestIsNormalizedForBothLoops() {
        ScalarLoops loops = new ScalarLoops(parse(NEST));
        ScalarEvolution<Value> evolution = new ScalarEvolution<>(loops);
        InductionUsers users = new InductionUsers(loops, evolution);
        InductionUsers.Use last = users.uses().getLast();
        assertEquals("k.next", last.site().operand().name());
        assertEquals(Set.copyOf(loops.forest().loops()), last.incremented());
        assertEquals("{{-1,+,1},+,1}", last.expression().toString());
        assertEquals(
                evolution.of(last.site().operand()),
                users.denormalize(last.expression(), last.incremented()));
    }

    @Test
    void loopThatGainsNothingStaysAsItIs() {
        Function exchange = Cleanup.run(dev.lanewise.core.ir.Samples.exchange());
        assertEquals(exchange, StrengthReduction.run(exchange));
    }
}
