package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Node;
import java.util.List;

/** A loop whose branches have become selects and masks, so that its body is one sequence. */
public interface LinearLoop<V extends Node<V>> extends LoopStructure<V> {
    LoopScope scope();

    /** The values that pass from one iteration to the next. */
    List<V> phis();

    /** All else in the loop, in order. */
    List<V> body();

    /** The users of a value inside the loop, once for each use. A phi uses its next value. */
    List<V> usersOf(V value);
}
