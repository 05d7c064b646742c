package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.tree.FieldNode;

/**
 * What class files alone suggest of a program that is not running. Every reference is taken to
 * link, assertions to be disabled, and the field of a class that is missing to be an ordinary one.
 *
 * @param classes finds a class by its name
 * @param subtypes the classes that may stand in for one that is abstract, the likeliest first
 */
public record ClassPathLinkage(
        Function<String, Optional<ClassFile>> classes, Function<String, List<String>> subtypes)
        implements Linkage {
    private static final String ASSERTIONS_DISABLED = "$assertionsDisabled";
    private static final Map<String, List<String>> USUAL =
            Map.of("java/util/List", List.of("java/util/ArrayList"));

    @Override
    public Outcome<ClassFile> find(String name, String user) {
        return classes.apply(name)
                .map(Outcome::of)
                .orElseGet(
                        () ->
                                refuse(
                                        name,
                                        "is not on the class path; add its jar to the class path"));
    }

    @Override
    public Outcome<Field> field(Member field, Use use, String user) {
        OptionalLong constant =
                field.name().equals(ASSERTIONS_DISABLED)
                        ? OptionalLong.of(1)
                        : OptionalLong.empty();
        for (String type : searchedForField(field.owner())) {
            Optional<FieldNode> declared =
                    classes.apply(type).flatMap(it -> it.field(field.name(), field.descriptor()));
            if (declared.isPresent()) {
                return Outcome.of(new Field(type, declared.orElseThrow().access, constant));
            }
        }
        return Outcome.of(new Field(field.owner(), 0, constant));
    }

    /** In the JVM's order: a type, then all above each of its interfaces, then its superclass. */
    private Set<String> searchedForField(String owner) {
        Set<String> order = new LinkedHashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(owner));
        while (!pending.isEmpty()) {
            String type = pending.pop();
            if (order.add(type)) {
                parents(type).reversed().forEach(pending::push);
            }
        }
        return order;
    }

    private List<String> parents(String type) {
        return classes.apply(type).map(ClassFile::directSupertypes).orElse(List.of());
    }

    @Override
    public Optional<Refusal> checkCall(Member method, Use use, String user) {
        return Optional.empty();
    }

    @Override
    public Optional<Refusal> checkCast(String name, String user) {
        return Optional.empty();
    }

    /** Of a field's type and the type that the call names, the first says at least as much. */
    @Override
    public Outcome<String> likelyClass(Source object, String declared) {
        String descriptor = object.descriptor();
        String own = descriptor.substring(1, descriptor.length() - 1);
        String bound =
                Graphs.reversePostorder(own, this::parents).contains(declared) ? own : declared;
        // The input's own iterators and collections are no likelier than the JDK's.
        List<String> others =
                bound.startsWith("java/")
                        ? USUAL.getOrDefault(bound, List.of())
                        : subtypes.apply(bound);
        return Stream.concat(Stream.of(bound), others.stream())
                .filter(type -> classes.apply(type).filter(it -> !it.isAbstract()).isPresent())
                .findFirst()
                .map(Outcome::of)
                .orElseGet(
                        () ->
                                refuse(
                                        bound,
                                        "is abstract, so only the running program knows the receiver; declare the variable with a concrete class, or use the agent, which sees the object"));
    }

    @Override
    public boolean isLikelyNull(Source reference) {
        return false;
    }

    private static <T> Outcome<T> refuse(String type, String predicate) {
        return new Refusal(Kind.CALL, 0, "`" + Obstacles.simpleName(type) + "` " + predicate)
                .outcome();
    }
}
