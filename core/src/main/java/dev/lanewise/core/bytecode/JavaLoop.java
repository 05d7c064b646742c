package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Function;
import java.util.List;

/**
 * A bytecode loop in SSA form.
 *
 * <p>The function holds one loop, entered from its entry block, with one latch. The header's phis
 * are the {@link LoopInterface#state} in order. Every way out of an iteration, be it the loop's
 * test, a {@code break} or a check that Java would fail, is an edge to one last block, which hands
 * back the header's phis: packed in an {@code i64} result, or else in the state buffer. A kernel
 * runs only iterations that reach the latch, so that Java can take over from that state.
 *
 * <p>The loop may contain one {@link InnerLoop}. A check that fails in there also hands back the
 * outer header's phis.
 *
 * @param arguments one for each parameter of the function
 */
public record JavaLoop(LoopInterface locals, Function function, List<Argument> arguments) {}
