package dev.lanewise.driver.loops;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.TailStyle;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the comments in front of a method ask for. docs/testing.md describes them. */
final class Directives {
    /** A directive is a comment in lower case with a colon; prose starts with a capital. */
    private static final Pattern LINE = Pattern.compile("\\s*// ([a-z][a-z -]*): (.*)");

    private static final Pattern STAGE = Pattern.compile("(not )?after (.+)");

    /** A text that the loop's form must contain after a stage, or must not. */
    record StageCheck(String stage, String text, boolean present) {}

    /** One for each innermost loop over primitive arrays. */
    final List<String> remarks = new ArrayList<>();

    /** None, or one for each loop over primitive arrays that contains others. */
    final List<String> outerRemarks = new ArrayList<>();

    final List<StageCheck> stageChecks = new ArrayList<>();
    private final List<String> targets = new ArrayList<>();
    private final Set<Scenario> scenarios = EnumSet.noneOf(Scenario.class);

    /** How many elements of an array one iteration may cover. */
    int span = 1;

    boolean comparesNanBits;
    boolean reassociate;
    private boolean force = true;
    private boolean verify = true;
    private @Nullable Integer lanes;
    private @Nullable Integer unroll;
    private @Nullable TailStyle tail;

    /** Takes in a line if it is a directive, and says whether it is. */
    boolean read(String line) {
        Matcher directive = LINE.matcher(line);
        if (!directive.matches()) {
            return false;
        }
        String name = directive.group(1);
        String value = directive.group(2);
        List<String> items = List.of(value.split(", ", -1));
        switch (name) {
            case "remark" -> remarks.add(value);
            case "outer remark" -> outerRemarks.add(value);
            case "targets" -> targets.addAll(items);
            case "run" -> items.forEach(this::readRun);
            case "options" -> items.forEach(this::readOption);
            default -> {
                Matcher stage = STAGE.matcher(name);
                if (!stage.matches()) {
                    throw new IllegalArgumentException("unknown directive: " + line.strip());
                }
                stageChecks.add(new StageCheck(stage.group(2), value, stage.group(1) == null));
            }
        }
        return true;
    }

    private void readRun(String item) {
        if (item.startsWith("span ")) {
            span = Integer.parseInt(argumentOf(item));
        } else if (item.equals("nan bits")) {
            comparesNanBits = true;
        } else {
            scenarios.add(Scenario.valueOf(constantName(item)));
        }
    }

    private void readOption(String item) {
        switch (item.split(" ", -1)[0]) {
            case "reassociate" -> reassociate = true;
            case "cost-model" -> force = false;
            case "unverified" -> verify = false;
            case "lanes" -> lanes = Integer.valueOf(argumentOf(item));
            case "unroll" -> unroll = Integer.valueOf(argumentOf(item));
            case "tail" -> tail = TailStyle.valueOf(constantName(argumentOf(item)));
            default -> throw new IllegalArgumentException("unknown option: " + item);
        }
    }

    private static String argumentOf(String item) {
        return item.substring(item.indexOf(' ') + 1);
    }

    private static String constantName(String words) {
        return words.toUpperCase(Locale.ROOT).replace(' ', '_');
    }

    boolean appliesTo(Engine engine) {
        return targets.isEmpty() || targets.stream().anyMatch(engine.target().name()::startsWith);
    }

    boolean runs(Scenario scenario) {
        return scenarios.contains(scenario)
                || (scenario != Scenario.LONG && Set.of(Scenario.LONG).containsAll(scenarios));
    }

    Options optionsFor(Engine engine) {
        return Options.DEFAULT
                .withVerify(verify)
                .withForce(force)
                .withReassociate(reassociate)
                .withChoice(
                        lanes == null ? null : new Lanes(lanes, engine.isScalable()), unroll, tail);
    }
}
