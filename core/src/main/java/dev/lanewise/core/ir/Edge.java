package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import java.util.List;

/** A transfer of control, with one argument for each phi of the target. */
public record Edge(Block target, FlatList<Value> arguments) {
    public Edge(Block target, List<Value> arguments) {
        this(target, FlatList.copyOf(arguments));
    }

    public static Edge to(Block target, Value... arguments) {
        return new Edge(target, FlatList.copyOf(arguments));
    }
}
