package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the attempts to translate one loop have found out so far. The header needs a phi for each
 * field that the loop writes, and a path that ends at an obstacle must leave at its first branch;
 * but both show only later. An attempt that learns of either starts again.
 */
final class Survey {
    /** Each obstacle costs one attempt. */
    private static final int MAX_OBSTACLES = 48;

    /** A block of the loop's own method, or of the copy that the given calls lead to. */
    private record Place(List<Instruction> calls, CodeBlock block) {}

    /**
     * Why a block is left to Java.
     *
     * @param calls the calls that lead to the block, starting with the one in the loop
     */
    record Obstacle(List<Instruction> calls, Refusal refusal) {}

    /** Ends an attempt that has learned something. */
    static final class Restart extends Exception {
        private static final long serialVersionUID = 1;

        Restart() {
            super(null, null, false, false);
        }
    }

    private final Map<Place, Obstacle> obstacles = new LinkedHashMap<>();
    private final Map<Source, String> writtenFields = new LinkedHashMap<>();

    /** Records an obstacle. The fields may have been written only on the way to it. */
    void leaveToJava(List<Instruction> calls, CodeBlock block, Refusal refusal) {
        obstacles.put(new Place(calls, block), new Obstacle(calls, refusal));
        writtenFields.clear();
    }

    boolean isLeftToJava(List<Instruction> calls, CodeBlock block) {
        return obstacles.containsKey(new Place(calls, block));
    }

    boolean isExhausted() {
        return obstacles.size() > MAX_OBSTACLES;
    }

    /** The obstacles in the order of their discovery, of the method that the calls lead to. */
    List<Refusal> obstaclesIn(List<Instruction> calls) {
        return obstacles.values().stream()
                .filter(obstacle -> obstacle.calls.equals(calls))
                .map(Obstacle::refusal)
                .toList();
    }

    void writes(Source field, String name) {
        writtenFields.putIfAbsent(field, name);
    }

    void restartUnlessExpected(Set<Source> fields) throws Restart {
        if (!fields.containsAll(writtenFields.keySet())) {
            throw new Restart();
        }
    }

    /** The fields that the loop is known to write, with their names in the source. */
    Map<Source, String> writtenFields() {
        return new LinkedHashMap<>(writtenFields);
    }
}
