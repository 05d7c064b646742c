package dev.lanewise.driver.agent;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassFile.MalformedException;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.Member;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.Bindings;
import dev.lanewise.driver.site.FieldSetter;
import dev.lanewise.driver.site.Sources;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the running JVM knows of the program around one loop. A reference is resolved with the
 * access of the class that has it. The program must not be able to tell, so no class is loaded or
 * initialized: the loop waits until the program has done that itself.
 */
final class JvmLinkage implements Linkage {
    private final JvmInternals jvm;
    private final InstalledCode installed;
    private final InstalledCode.Dependent dependent;
    private final @Nullable Sample sample;
    private final LoadedClasses classes;
    private final Map<String, Outcome<ClassFile>> files = new HashMap<>();
    private final Map<Member, MethodHandle> getters = new HashMap<>();
    private final Set<Member> staticFinals = new HashSet<>();
    private final ViewAccess views;
    private boolean isProvisional;
    private boolean consultedSample;

    JvmLinkage(
            Engine engine,
            Class<?> owner,
            InstalledCode.Dependent dependent,
            @Nullable Sample sample) {
        jvm = engine.jvm();
        views = engine.views();
        installed = engine.installed();
        this.dependent = dependent;
        this.sample = sample;
        classes = new LoadedClasses(jvm);
        var _ = classes.nameOf(owner).orElseThrow();
        // The reader moves a buffer's position with the access of that class.
        var _ = classes.nameOf(Buffer.class).orElseThrow();
    }

    /** Whether some answer was one that the program is likely to change. */
    boolean isProvisional() {
        return isProvisional;
    }

    /** Whether some answer came from the sample, or would have if there had been one. */
    boolean consultedSample() {
        return consultedSample;
    }

    /** Binds the names in a loop that was read with this linkage. */
    Bindings bind(JavaLoop loop) throws ReflectiveOperationException {
        Map<Source, MethodHandle> readers = new LinkedHashMap<>();
        Map<Source, ObjLongConsumer<Object>> writers = new LinkedHashMap<>();
        for (Source source : Sources.of(loop)) {
            if (source instanceof Source.Field field) {
                readers.put(field, getter(field));
                if (loop.fields().contains(field)) {
                    Lookup declarer = jvm.lookupIn(classes.named(field.owner()));
                    writers.put(field, FieldSetter.define(declarer, field));
                }
            }
        }
        return new Bindings(readers, writers, classes.all());
    }

    private MethodHandle getter(Source.Field field) {
        return Objects.requireNonNull(getters.get(field.member()));
    }

    @Override
    public Outcome<ClassFile> find(String name, String user) {
        return load(name, user, Kind.CALL)
                .then(type -> files.computeIfAbsent(name, _ -> parse(type)));
    }

    private Outcome<ClassFile> parse(Class<?> type) {
        try {
            Optional<byte[]> bytes = installed.of(type, dependent, new LateAgents(jvm));
            if (bytes.isPresent()) {
                return Outcome.of(new ClassFile(bytes.orElseThrow()));
            }
            return refuse(
                    Kind.CALL,
                    "the code of "
                            + type.getName()
                            + " is excluded, generated or open to another agent's changes");
        } catch (MalformedException e) {
            return refuse(Kind.CALL, "for " + type.getName() + ", " + e.getMessage());
        }
    }

    private Outcome<Class<?>> load(String name, String user, Kind kind) {
        String shown = name.replace('/', '.');
        Class<?> type = classes.find(name, classes.named(user)).orElse(null);
        if (type == null) {
            return notYet(kind, "the class " + shown + " is not loaded yet");
        }
        try {
            jvm.lookupIn(classes.named(user)).accessClass(type);
        } catch (IllegalAccessException e) {
            return refuse(kind, "the class " + shown + " is not accessible");
        }
        return name(type, kind).map(_ -> type);
    }

    private Outcome<String> name(Class<?> type, Kind kind) {
        return classes.nameOf(type)
                .map(Outcome::of)
                .orElseGet(() -> refuse(kind, "two classes are named " + type.getName()));
    }

    @Override
    public Outcome<Field> field(Member field, Use use, String user) {
        return resolve(field, use, user, Kind.FIELD)
                .then(
                        found ->
                                name(found.getDeclaringClass(), Kind.FIELD)
                                        .map(declarer -> describe(found, declarer, field)));
    }

    private Field describe(MethodHandleInfo found, String declarer, Member field) {
        Class<?> type = found.getDeclaringClass();
        int access = found.getModifiers();
        Class<?> held = found.getMethodType().returnType();
        try {
            MethodHandle getter =
                    getter(jvm.lookupIn(type), type, field.name(), held, Modifier.isStatic(access));
            getters.put(new Member(declarer, field.name(), field.descriptor()), getter);
            boolean isStaticFinal = Modifier.isStatic(access) && Modifier.isFinal(access);
            if (isStaticFinal) {
                staticFinals.add(new Member(declarer, field.name(), field.descriptor()));
            }
            boolean isConstant = isStaticFinal && held.isPrimitive();
            return new Field(
                    declarer,
                    access,
                    isConstant ? OptionalLong.of(bits(getter.invoke())) : OptionalLong.empty());
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }

    private static MethodHandle getter(
            Lookup user, Class<?> owner, String name, Class<?> type, boolean isStatic)
            throws ReflectiveOperationException {
        return isStatic
                ? user.findStaticGetter(owner, name, type)
                : user.findGetter(owner, name, type);
    }

    private static long bits(Object primitive) {
        return switch (primitive) {
            case Boolean flag -> flag ? 1 : 0;
            case Character letter -> letter;
            case Float number -> Float.floatToRawIntBits(number);
            case Double number -> Double.doubleToRawLongBits(number);
            default -> ((Number) primitive).longValue();
        };
    }

    @Override
    public Optional<Refusal> checkCall(Member method, Use use, String user) {
        return problemOf(resolve(method, use, user, Kind.CALL));
    }

    @Override
    public Optional<Refusal> checkCast(String name, String user) {
        return problemOf(load(name, user, Kind.OBJECTS));
    }

    private static <T> Optional<Refusal> problemOf(Outcome<T> outcome) {
        return outcome instanceof Outcome.Refused<T>(var refusal)
                ? Optional.of(refusal)
                : Optional.empty();
    }

    /** Resolves a field or a method, as the kind says. */
    private Outcome<MethodHandleInfo> resolve(Member member, Use use, String user, Kind kind) {
        return load(member.owner(), user, kind)
                .then(owner -> resolve(member, use, owner, classes.named(user), kind));
    }

    private Outcome<MethodHandleInfo> resolve(
            Member member, Use use, Class<?> owner, Class<?> user, Kind kind) {
        String subject = "`%s` of %s ".formatted(member.name(), owner.getName());
        // Resolving would verify an owner that has never been used, and so load more classes. An
        // interface has been verified if its method has a receiver, but need never be initialized.
        if (!jvm.isInitialized(owner) && !(owner.isInterface() && use != Use.STATIC)) {
            return uninitialized(owner, kind);
        }
        Lookup lookup = jvm.lookupIn(user);
        try {
            Optional<MethodHandle> handle = link(member, use, owner, lookup);
            if (handle.isEmpty()) {
                return notYet(kind, subject + "needs a class that is not loaded yet");
            }
            MethodHandleInfo found = lookup.revealDirect(handle.orElseThrow());
            return use == Use.STATIC && !jvm.isInitialized(found.getDeclaringClass())
                    ? uninitialized(found.getDeclaringClass(), kind)
                    : Outcome.of(found);
        } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException e) {
            return refuse(kind, subject + "is missing or not accessible");
        }
    }

    private Optional<MethodHandle> link(Member member, Use use, Class<?> owner, Lookup lookup)
            throws ReflectiveOperationException {
        Class<?> user = lookup.lookupClass();
        String name = member.name();
        if (!member.descriptor().startsWith("(")) {
            Class<?> type = classes.typeOf(member.descriptor(), owner, user).orElse(null);
            return type == null
                    ? Optional.empty()
                    : Optional.of(getter(lookup, owner, name, type, use == Use.STATIC));
        }
        MethodType type = classes.methodTypeOf(member.descriptor(), owner, user).orElse(null);
        return type == null
                ? Optional.empty()
                : Optional.of(
                        switch (use) {
                            case STATIC -> lookup.findStatic(owner, name, type);
                            case INSTANCE -> lookup.findVirtual(owner, name, type);
                            case SPECIAL -> lookup.findSpecial(owner, name, type, user);
                        });
    }

    @Override
    public Outcome<String> likelyClass(Source object, String declared) {
        Object seen = observe(object).value();
        return classes.named(declared).isInstance(seen)
                ? name(Objects.requireNonNull(seen).getClass(), Kind.CALL)
                : notYet(Kind.CALL, "no receiver has been seen yet");
    }

    /** A null often stands for what is yet to be made. */
    @Override
    public boolean isLikelyNull(Source reference) {
        Sample.Found found = observe(reference);
        boolean isNull = found.isReached() && found.value() == null;
        isProvisional |= isNull;
        return isNull;
    }

    @Override
    public OptionalLong constant(Source.Property property) {
        try {
            return property.subject() instanceof Source.StaticField field
                            && staticFinals.contains(field.member())
                            && getter(field).invoke() instanceof Object subject
                    ? OptionalLong.of(
                            bits(views.facts().getter(property.fact(), jvm).invoke(subject)))
                    : OptionalLong.empty();
        } catch (ReflectiveOperationException unknownJdk) {
            return OptionalLong.empty();
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }

    private Sample.Found observe(Source source) {
        consultedSample = true;
        return sample == null ? Sample.Found.NOTHING : sample.fetch(source, this::getter);
    }

    private <T> Outcome<T> uninitialized(Class<?> type, Kind kind) {
        return notYet(kind, "the class " + type.getName() + " is not initialized yet");
    }

    private <T> Outcome<T> notYet(Kind kind, String message) {
        isProvisional = true;
        return refuse(kind, message);
    }

    private static <T> Outcome<T> refuse(Kind kind, String message) {
        return new Refusal(kind, 0, message).outcome();
    }
}
