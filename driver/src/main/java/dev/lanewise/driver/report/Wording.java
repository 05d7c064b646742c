package dev.lanewise.driver.report;

import dev.lanewise.core.Refusal;
import dev.lanewise.transforms.Choice;
import java.util.Optional;

/** The phrases that the text and the page share. */
final class Wording {
    private Wording() {}

    /** Why a loop stays scalar, and what would help. */
    record Reason(String cause, Optional<String> help) {
        static Reason of(LoopReport loop, Refusal refusal) {
            String[] parts = loop.reason(refusal).split("; ", 2);
            return new Reason(
                    parts[0], parts.length > 1 ? Optional.of(parts[1]) : usualHelp(refusal.kind()));
        }
    }

    /** What helps with most causes of a kind, for a refusal that has no advice of its own. */
    private static Optional<String> usualHelp(Refusal.Kind kind) {
        return switch (kind) {
            case OUTER_LOOP ->
                    Optional.of("see the loops inside it, each of which is judged by itself");
            case CALL ->
                    Optional.of(
                            "move the call out of the loop, or give the arithmetic a loop of its own");
            case OBJECTS ->
                    Optional.of("give the arithmetic on primitive arrays a loop of its own");
            case TRIP_COUNT ->
                    Optional.of(
                            "count by a constant step, to a limit that the loop does not change");
            case CARRIED_VALUE ->
                    Optional.of(
                            "compute it from the loop's counter, or give the rest of the work a loop of its own");
            case DEPENDENCE ->
                    Optional.of("if no iteration needs another's result, write to a second array");
            case LIMIT -> Optional.of("split it into smaller loops");
            case SHAPE, FIELD, OPERATION, FLOATING_POINT_ORDER, ACCESS, HOST, COST ->
                    Optional.empty();
        };
    }

    static String of(Choice choice) {
        String tail =
                switch (choice.tail()) {
                    case EXPLICIT_LENGTH -> "no tail";
                    case SCALAR -> "a scalar tail";
                    case EPILOGUE -> "a tail of narrower vectors";
                    case MASKED -> "a masked tail";
                };
        return choice.lanes()
                + " lanes, "
                + count(choice.unroll(), "vector")
                + " per iteration, "
                + tail;
    }

    static String of(Refusal.Kind kind) {
        return switch (kind) {
            case OUTER_LOOP -> "inner loops";
            case SHAPE -> "control flow";
            case CALL -> "calls";
            case OBJECTS -> "objects and references";
            case FIELD -> "fields";
            case OPERATION -> "operations with no vector form";
            case TRIP_COUNT -> "an unknown number of iterations";
            case CARRIED_VALUE -> "values carried between iterations";
            case FLOATING_POINT_ORDER -> "the order of floating-point operations";
            case ACCESS -> "irregular array indexes";
            case DEPENDENCE -> "dependences through memory";
            case LIMIT -> "size limits";
            case HOST -> "no native code on this JVM";
            case COST -> "no expected gain";
        };
    }

    static String ofBug(Throwable bug) {
        return "a bug in Lanewise leaves it scalar: " + Report.describe(bug);
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
