package dev.lanewise.driver.aot;

import dev.lanewise.api.Target;
import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.agent.ClassPatterns;
import dev.lanewise.transforms.Options;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How a jar is to be rewritten.
 *
 * @param targets kept without repeats, and with the best of each architecture first
 * @param force whether every legal loop is vectorized, whatever it costs
 */
public record Settings(
        List<Target> targets, ClassFilter classes, ClassPatterns reassociate, boolean force) {
    private static final List<String> DEFAULT_TARGETS =
            List.of("x86-64-v2", "x86-64-v3", "x86-64-v4", "armv8-a", "armv8.2-a+sve");

    private static final Comparator<Target> BEST_FIRST =
            Comparator.comparing(Target::architecture)
                    .thenComparingInt(target -> -target.requiredFeatures().size());

    public Settings {
        Map<String, Target> byName = new TreeMap<>();
        targets.forEach(target -> byName.put(target.name(), target));
        targets = byName.values().stream().sorted(BEST_FIRST).toList();
    }

    public static List<Target> defaultTargets() {
        return DEFAULT_TARGETS.stream().map(Target::parse).toList();
    }

    Options optionsFor(String className) {
        return Options.DEFAULT.withForce(force).withReassociate(reassociate.matches(className));
    }
}
