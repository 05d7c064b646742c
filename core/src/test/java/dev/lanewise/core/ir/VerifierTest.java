package dev.lanewise.core.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private final Function function = new Function("f", Scalar.I32);
    private final Value x = function.addParameter(Scalar.I32);
    private final Value test = function.addParameter(Scalar.I1);
    private final IrBuilder ir = new IrBuilder(function);

    private void assertRejected(String expected) {
        String message =
                assertThrows(IllegalStateException.class, () -> Verifier.verify(function))
                        .getMessage();
        assertTrue(message.contains(expected), message);
    }

    @Test
    void acceptsALoop() {
        assertEquals(List.of(), Verifier.problems(Samples.exchange()));
    }

    @Test
    void acceptsAnUnreachableBlock() {
        ir.ret(x);
        ir.moveTo(function.addBlock("dead")).ret(x);
        assertEquals(List.of(), Verifier.problems(function));
    }

    @Test
    void missingTerminator() {
        assertRejected("no terminator");
    }

    @Test
    void jumpToTheEntry() {
        ir.jump(function.entry());
        assertRejected("the entry has");
    }

    @Test
    void wrongResult() {
        ir.ret(test);
        assertRejected("the result is i1, not i32");
    }

    @Test
    void operandsDisagree() {
        ir.ret(ir.add(x, test));
        assertRejected("the right operand is i1");
    }

    @Test
    void valueOfAnotherFunction() {
        ir.ret(Samples.exchange().parameters().getFirst());
        assertRejected("belongs to another function");
    }

    @Test
    void badBranch() {
        Block next = function.addBlock("next");
        ir.addPhi(next, Scalar.I32);
        ir.branch(x, Edge.to(next), Edge.to(next, test));
        ir.moveTo(next).ret(x);
        assertRejected("the condition is i32");
        assertRejected("both edges");
        assertRejected("0 arguments for the 1 phis");
        assertRejected("the argument for");
    }

    @Test
    void definitionOnOnePathOnly() {
        Block side = function.addBlock("side");
        Block join = function.addBlock("join");
        ir.branch(test, Edge.to(side), Edge.to(join));
        Value sum = ir.moveTo(side).add(x, x);
        ir.jump(join);
        ir.moveTo(join).ret(sum);
        assertRejected("does not dominate");
    }

    @Test
    void cycleWithTwoEntries() {
        Block left = function.addBlock("left");
        Block right = function.addBlock("right");
        ir.branch(test, Edge.to(left), Edge.to(right));
        ir.moveTo(left).jump(right);
        ir.moveTo(right).jump(left);
        assertRejected("irreducible");
    }
}
