package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Function;
import java.util.List;
import java.util.stream.Stream;

/**
 * A bytecode loop in SSA form.
 *
 * <p>The function holds one loop, entered from its entry block, with one latch. The header's phis
 * are the {@link #state} in order. Every way out of an iteration, be it the loop's test, a {@code
 * break} or a check that Java would fail, is an edge to one last block, which hands back the
 * header's phis: packed in an {@code i64} result, or else in the state buffer. A kernel runs only
 * iterations that reach the latch, so that Java can take over from that state.
 *
 * <p>The loop may contain one {@link InnerLoop}. A check that fails in there also hands back the
 * outer header's phis.
 *
 * @param fields the primitive fields that the loop may write
 * @param arguments one for each parameter of the function
 * @param assumptions in a user's words, the guesses without which a kernel gets nowhere
 */
public record JavaLoop(
        LoopInterface locals,
        List<Source> fields,
        Function function,
        List<Argument> arguments,
        List<Guard> guards,
        List<String> assumptions) {
    /** What the loop changes: the locals of its interface's state, and then the fields. */
    public List<Source> state() {
        return stateOf(locals, fields);
    }

    /** The same as {@link LoopInterface#isStatePacked}, but with the fields. */
    public boolean isStatePacked() {
        return isPacked(state());
    }

    static List<Source> stateOf(LoopInterface locals, List<Source> fields) {
        return Stream.concat(locals.state().stream().map(Source.Variable::new), fields.stream())
                .toList();
    }

    static boolean isPacked(List<Source> state) {
        List<Local> asLocals = state.stream().map(it -> new Local(0, it.descriptor())).toList();
        return new LoopInterface(asLocals, asLocals).isStatePacked();
    }
}
