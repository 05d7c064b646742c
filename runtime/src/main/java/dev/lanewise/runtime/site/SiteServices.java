package dev.lanewise.runtime.site;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.runtime.Safepoint;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the class of a live site calls. That class names nothing outside {@code java.base}, so the
 * agent can write it as a loop gets hot, and a jar can carry it. Its class data is a list: a handle
 * for each {@link Service}, and then the fields and classes that its loop refers to.
 *
 * <p>A part may be null if the class was written not to use it.
 *
 * @param failed takes a {@code Throwable} that shows a bug
 * @param advanced follows each call that advanced the loop
 * @param forUtf16 the site that takes over where a string is not Latin-1
 */
public record SiteServices(
        MethodHandle kernel,
        MethodHandle failed,
        @Nullable MethodHandle advanced,
        @Nullable Backoff backoff,
        @Nullable MethodHandle forUtf16) {
    /** The static method through which a site is entered. */
    public static final String ENTRY = "advance";

    /** The handles at the start of a site's class data. */
    public enum Service {
        KERNEL,
        POLL,
        FAILED,
        ADVANCED,
        ADMITS,
        RECORD,
        UTF16;

        public int place() {
            return List.of(values()).indexOf(this);
        }
    }

    /**
     * Defines a site's class, which is unloaded once the result is unreachable.
     *
     * @param host has full access to the package that the class file names
     */
    public MethodHandle define(
            Lookup host, byte[] classFile, MethodType entry, List<Object> references)
            throws ReflectiveOperationException {
        List<@Nullable Object> data = new ArrayList<>();
        for (Service service : Service.values()) {
            data.add(handle(service));
        }
        data.addAll(references);
        Lookup site = host.defineHiddenClassWithClassData(classFile, data, true);
        return site.findStatic(site.lookupClass(), ENTRY, entry);
    }

    private @Nullable MethodHandle handle(Service service) {
        return switch (service) {
            case KERNEL -> kernel;
            case POLL -> Safepoint.POLL;
            case FAILED -> failed;
            case ADVANCED -> advanced;
            case ADMITS -> backoff == null ? null : backoff.admitter();
            case RECORD -> backoff == null ? null : backoff.recorder();
            case UTF16 -> forUtf16;
        };
    }

    /**
     * Defines the class through which a site writes a field back.
     *
     * @param declarer has full access to the class that declares the field
     */
    @SuppressWarnings("unchecked") // The site's writer has written this class too.
    public static ObjLongConsumer<Object> defineSetter(Lookup declarer, byte[] classFile)
            throws ReflectiveOperationException {
        Lookup setter = declarer.defineHiddenClass(classFile, true, Lookup.ClassOption.NESTMATE);
        MethodHandle constructor =
                setter.findConstructor(setter.lookupClass(), methodType(void.class));
        try {
            return (ObjLongConsumer<Object>) constructor.invoke();
        } catch (Throwable e) {
            throw new LinkageError("cannot make a setter in " + declarer, e);
        }
    }
}
