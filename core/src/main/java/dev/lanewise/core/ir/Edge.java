package dev.lanewise.core.ir;

import java.util.List;

/** A transfer of control, with one argument for each phi of the target. */
public record Edge(Block target, List<Value> arguments) {
    public Edge {
        arguments = List.copyOf(arguments);
    }

    public static Edge to(Block target, Value... arguments) {
        return new Edge(target, List.of(arguments));
    }
}
