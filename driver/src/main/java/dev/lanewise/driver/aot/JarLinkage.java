package dev.lanewise.driver.aot;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.Member;
import dev.lanewise.core.bytecode.Source;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import org.objectweb.asm.tree.MethodNode;

/**
 * What one loop may take for granted about the program in which its jar will run. Only the jar's
 * own classes are known, and each that an answer rests on is noted, so that the runtime can check
 * it. Of other classes a loop may read instance fields, which are resolved when it is linked.
 */
final class JarLinkage implements Linkage {
    private static final String OBJECT = "java/lang/Object";
    private static final int COMPILER_CONSTANT = ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC;

    private final InputJar jar;
    private final Linkage dependencies;
    private final Initializers initializers;
    private final SequencedSet<JarClass> consulted = new LinkedHashSet<>();
    private final SequencedSet<Source.StaticField> assertions = new LinkedHashSet<>();
    private final Map<Member, String> foreignFieldUsers = new HashMap<>();
    private final Map<String, String> castUsers = new HashMap<>();
    private boolean inlines;

    JarLinkage(InputJar jar, Linkage dependencies, JarClass owner) {
        this.jar = jar;
        this.dependencies = dependencies;
        consulted.add(owner);
        initializers = new Initializers(jar, this::consult, owner);
    }

    /** The classes that the answers rest on, the loop's own first. */
    List<JarClass> consulted() {
        return List.copyOf(consulted);
    }

    /** The classes that the program must have initialized before a kernel runs. */
    List<JarClass> awaited() {
        return initializers.awaited();
    }

    /** The fields that were taken to say that assertions are disabled. */
    List<Source.StaticField> assertions() {
        return List.copyOf(assertions);
    }

    boolean inlines() {
        return inlines;
    }

    /** The class with whose access a field is to be resolved. */
    String userOf(Member field) {
        return foreignFieldUsers.getOrDefault(field, field.owner());
    }

    /** The same for a class that a guard names. */
    String userOf(String className) {
        return castUsers.getOrDefault(className, className);
    }

    /** Another class's name for a field could hide that the loop writes it. */
    boolean mayBeForeign(String fieldName) {
        return foreignFieldUsers.keySet().stream().anyMatch(it -> it.name().equals(fieldName));
    }

    private Optional<JarClass> consult(String name) {
        Optional<JarClass> type = jar.find(name);
        type.ifPresent(consulted::add);
        return type;
    }

    /** Every search for a method may end in {@code Object}, whose code is specified. */
    @Override
    public Outcome<ClassFile> find(String name, String user) {
        return name.equals(OBJECT)
                ? dependencies.find(name, user)
                : consult(name)
                        .map(type -> Outcome.of(type.input.file()))
                        .orElseGet(() -> unknown(Kind.CALL, name).outcome());
    }

    @Override
    public Optional<Refusal> checkCast(String name, String user) {
        if (user.equals(castUsers.computeIfAbsent(name, _ -> user)) || canName(name, user)) {
            return Optional.empty();
        }
        return Optional.of(unknown(Kind.OBJECTS, name));
    }

    @Override
    public Outcome<Field> field(Member field, Use use, String user) {
        Field found =
                new ClassPathLinkage(
                                name -> consult(name).map(it -> it.input.file()), jar::subtypes)
                        .field(field, use, user)
                        .orElseThrow();
        Optional<JarClass> declarer =
                jar.find(found.declarer()).filter(type -> declares(type, field));
        if (declarer.isEmpty()) {
            return foreignField(field, use, user);
        }
        Optional<Refusal> problem =
                checkUse(Kind.FIELD, field, use, declarer.orElseThrow(), found.access(), user);
        if (problem.isPresent()) {
            return problem.orElseThrow().outcome();
        }
        boolean isAssertionFlag =
                found.constant().isPresent()
                        && (found.access() & COMPILER_CONSTANT) == COMPILER_CONSTANT;
        if (isAssertionFlag) {
            assertions.add(new Source.StaticField(found.declarer(), field.name(), "Z"));
            return Outcome.of(found);
        }
        return Outcome.of(new Field(found.declarer(), found.access(), OptionalLong.empty()));
    }

    private static boolean declares(JarClass type, Member field) {
        return type.outline.fields.stream()
                .anyMatch(it -> it.name.equals(field.name()) && it.desc.equals(field.descriptor()));
    }

    /** One user's access is checked at run time, and one is all that the field may have. */
    private Outcome<Field> foreignField(Member field, Use use, String user) {
        if (use == Use.STATIC
                || !user.equals(foreignFieldUsers.computeIfAbsent(field, _ -> user))) {
            String message =
                    "the field `%s` is declared outside the jar's own classes; keep its value in a local"
                            .formatted(field.name());
            return new Refusal(Kind.FIELD, 0, message).outcome();
        }
        return dependencies
                .field(field, use, user)
                .map(found -> new Field(field.owner(), found.access(), OptionalLong.empty()));
    }

    @Override
    public Optional<Refusal> checkCall(Member method, Use use, String user) {
        for (String name : lineageOf(method.owner())) {
            Optional<JarClass> type = consult(name);
            Optional<MethodNode> declared =
                    type.flatMap(it -> it.method(method.name(), method.descriptor()));
            if (declared.isPresent()) {
                inlines = true;
                int access = declared.orElseThrow().access;
                return checkUse(Kind.CALL, method, use, type.orElseThrow(), access, user);
            }
        }
        return Optional.of(unknown(Kind.CALL, OBJECT));
    }

    /** A type and those above it as the JVM searches them for a method: classes come first. */
    private SequencedSet<String> lineageOf(String type) {
        SequencedSet<String> lineage = new LinkedHashSet<>(jar.superclasses(type));
        lineage.addAll(
                Graphs.reversePostorder(
                        type,
                        name ->
                                jar.find(name)
                                        .map(it -> it.input.file().directSupertypes())
                                        .orElse(List.of())));
        return lineage;
    }

    private Optional<Refusal> checkUse(
            Kind kind, Member member, Use use, JarClass declarer, int access, String user) {
        if ((use == Use.STATIC) != ((access & ACC_STATIC) != 0)
                || !canName(member.owner(), user)
                || !canAccess(declarer, access, user)) {
            return Optional.of(
                    new Refusal(kind, 0, "`" + member.name() + "` is missing or not accessible"));
        }
        return use == Use.STATIC
                ? initializers.await(declarer).map(reason -> new Refusal(kind, 0, reason))
                : Optional.empty();
    }

    private boolean canName(String name, String user) {
        return consult(name)
                .filter(type -> (type.outline.access & ACC_PUBLIC) != 0 || sharePackage(name, user))
                .isPresent();
    }

    private boolean canAccess(JarClass declarer, int access, String user) {
        if ((access & ACC_PRIVATE) != 0) {
            return consult(user)
                    .filter(it -> it.nestHost().equals(declarer.nestHost()))
                    .isPresent();
        }
        return (access & ACC_PUBLIC) != 0
                || sharePackage(declarer.name(), user)
                || ((access & ACC_PROTECTED) != 0 && lineageOf(user).contains(declarer.name()));
    }

    private static boolean sharePackage(String first, String second) {
        return JarClass.packageOf(first).equals(JarClass.packageOf(second));
    }

    @Override
    public Outcome<String> likelyClass(Source object, String declared) {
        return new ClassPathLinkage(
                        name -> jar.find(name).map(it -> it.input.file()), jar::subtypes)
                .likelyClass(object, declared);
    }

    @Override
    public boolean isLikelyNull(Source reference) {
        return false;
    }

    private Refusal unknown(Kind kind, String name) {
        String predicate = jar.whyUnknown(name).orElse("is not accessible");
        return new Refusal(kind, 0, "the class " + name.replace('/', '.') + " " + predicate);
    }
}
