package dev.lanewise.driver.loops;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** A random loop in the making: its variables, and the statements of its body. */
final class Draft {
    static final List<String> ELEMENTS =
            List.of("byte", "short", "char", "int", "long", "float", "double");

    /** Where an input lives. */
    private enum Home {
        PARAMETER,
        FIELD,
        STATIC_FIELD
    }

    private record Input(String type, Home home) {}

    private record Local(String type, String start) {}

    /** The text around a body; each takes {@code i} over about {@code 0..N} and allows continue. */
    private static final List<List<String>> FORMS =
            List.of(
                    List.of("for (i = 0; i < N; i++) {", "}"),
                    List.of("for (i = 0; i < N; i++) {", "}"),
                    List.of("for (i = P; i < N; i++) {", "}"),
                    List.of("for (i = 1; i <= N - 1; i++) {", "}"),
                    List.of("for (i = 0; i < N; i += 2) {", "}"),
                    List.of("for (i = N - 1; i >= 0; i -= 3) {", "}"),
                    List.of("for (; P < N; P++) { i = P;", "}"),
                    List.of("for (i = 0; i != N; i++) {", "}"),
                    List.of("for (i = 0; i < A.length - 44; i++) {", "}"),
                    List.of("for (i = 0; N > i && i < A.length; i++) {", "}"),
                    List.of("for (i = N - 1; i >= 0; i--) {", "}"),
                    List.of("for (i = N; i > P; i--) {", "}"),
                    List.of("i = N; while (i-- > 0) {", "}"),
                    List.of("i = -1; while (++i < N) {", "}"),
                    List.of("do {", "} while (++i < N);"),
                    List.of("for (int left = N; left != 0; left--, i++) {", "}"),
                    List.of("for (long wide = 0; wide < N; wide++) { i = (int) wide;", "}"),
                    List.of("i = -1; for (var each : A) { if (++i >= N) break;", "}"));

    final RandomGenerator random;
    final Expressions expressions;
    final Accesses accesses;
    final List<String> body = new ArrayList<>();
    final Set<Trait> traits;

    /** The most elements of an array that one iteration covers. */
    private int span = 1;

    private final Map<String, Input> inputs = new LinkedHashMap<>();

    /** The variables that live through the loop, by name. */
    private final Map<String, Local> locals = new LinkedHashMap<>();

    /** The declarations of the methods, classes and constants that the loop uses. */
    private final Set<String> helpers = new LinkedHashSet<>();

    private final boolean catches;
    private final List<String> form;

    Draft(RandomGenerator random) {
        this.random = random;
        expressions = new Expressions(this);
        accesses = new Accesses(this);
        traits = Trait.draw(random);
        catches = random.nextBoolean();
        List<String> loop = pick(FORMS).stream().map(this::fillIn).toList();
        form = traits.contains(Trait.OUTER_LOOP) ? NestedStatements.inOuterLoop(this, loop) : loop;
    }

    /** Whether a trait applies here: the loop has it, and one chance in so many comes up. */
    boolean uses(Trait trait, int odds) {
        return traits.contains(trait) && random.nextInt(odds) == 0;
    }

    /** The statements that an action adds, as one text and out of the body. */
    String capture(Runnable action) {
        int start = body.size();
        action.run();
        List<String> added = body.subList(start, body.size());
        String text = String.join(" ", added);
        added.clear();
        return text;
    }

    private String fillIn(String part) {
        String text = part.contains("N") ? part.replace("N", input("int", "n")) : part;
        text = text.contains("P") ? text.replace("P", input("int", "from")) : text;
        return text.contains("A") ? text.replace("A", input("int[]", "ints0")) : text;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** Declares an input, which {@link Inputs} will make by its type and name. */
    String input(String type, String name) {
        inputs.computeIfAbsent(
                name,
                _ ->
                        new Input(
                                type,
                                traits.contains(Trait.INPUT_FIELDS)
                                        ? pick(List.of(Home.values()))
                                        : Home.PARAMETER));
        return name;
    }

    /** An array to store to, which mostly nothing else in the loop names. */
    String freshArray(String element) {
        return uses(Trait.SHARED_ARRAYS, 2)
                ? accesses.array(element)
                : input(element + "[]", "out" + inputs.size());
    }

    /** An element to store to. */
    String target(String element) {
        return freshArray(element) + "[" + accesses.index() + "]";
    }

    /** A statement that stores a value to any kind of memory. */
    String store(String type, String value) {
        return accesses.store(type, value);
    }

    /** Makes the arrays long enough for an iteration that covers so many elements. */
    void cover(int elements) {
        span = Math.max(span, elements);
    }

    /** The locals of a type that earlier statements have declared. */
    List<String> localsOf(String type) {
        return locals.keySet().stream()
                .filter(name -> Objects.requireNonNull(locals.get(name)).type.equals(type))
                .toList();
    }

    /** Declares a variable, which may be a field, whose value after the loop is compared. */
    String local(String type, String start) {
        String name = "v" + locals.size();
        String declared = uses(Trait.STATE_FIELDS, 2) ? field(type, name) : type + " " + name;
        locals.put(name, new Local(type, declared + " = " + start + ";"));
        return name;
    }

    /** A local that starts with an arbitrary value. */
    String local(String type) {
        return local(type, expressions.invariant(type));
    }

    /** Declares a field, static or not, that the loop may write. */
    String field(String type, String name) {
        inputs.computeIfAbsent(
                name, _ -> new Input(type, pick(List.of(Home.FIELD, Home.STATIC_FIELD))));
        return name;
    }

    /** Declares a method, whose parameters and body are given, and names it. */
    String helper(String result, String rest) {
        String name = "helper" + helpers.size();
        helpers.add(
                "%s %s %s%s".formatted(pick("static", "private", "final", ""), result, name, rest));
        return name;
    }

    /** Declares a member of the class, once however often it is asked for. */
    void member(String declaration) {
        helpers.add(declaration);
    }

    /** Adds a line to the body. The loop still compiles if any line is left out. */
    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
    void add(String format, Object... arguments) {
        body.add(format.formatted(arguments));
    }

    /** A test file's class with the given part of the body. */
    String source(String name, String options, List<String> statements) {
        String loop =
                form.get(0)
                        + statements.stream()
                                .map(line -> "\n            " + line)
                                .collect(Collectors.joining())
                        + "\n        "
                        + form.get(1);
        return """
                class Holder_%1$s {
                    %2$s
                    // remark: either
                    // run: span %3$d%4$s
                    Object[] %1$s(%5$s) {
                        int i = 0; Object thrown = null; %6$s
                        %7$s
                        return new Object[] {%8$s};
                    }
                }
                """
                .formatted(
                        name,
                        declare(Home.FIELD, "%s %s;", " ")
                                + declare(Home.STATIC_FIELD, " static %s %s;", "")
                                + String.join("\n    ", helpers),
                        span,
                        (traits.contains(Trait.LONG) ? ", long" : "")
                                + (options.isEmpty() ? "" : "\n    // options: " + options),
                        declare(Home.PARAMETER, "%s %s", ", "),
                        locals.values().stream().map(Local::start).collect(Collectors.joining(" ")),
                        catches
                                ? "try { " + loop + " } catch (RuntimeException e) { thrown = e; }"
                                : loop,
                        locals.keySet().stream()
                                .reduce("thrown, i", (all, next) -> all + ", " + next));
    }

    private String declare(Home home, String format, String separator) {
        return inputs.entrySet().stream()
                .filter(input -> input.getValue().home() == home)
                .map(input -> format.formatted(input.getValue().type(), input.getKey()))
                .collect(Collectors.joining(separator));
    }
}
