package dev.lanewise.driver.site;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A loader whose only class hands over its own lookup. Reflection would take far longer. */
public final class LookupLoader extends ClassLoader implements Consumer<Lookup> {
    private @Nullable Lookup handedOver;

    private LookupLoader() {
        super("lanewise", null);
    }

    /** A lookup with full privileges in a new module, which holds no other code. */
    public static Lookup lookupInNewModule() throws ReflectiveOperationException {
        byte[] bytes = Template.bytesOf(Privileged.class);
        LookupLoader loader = new LookupLoader();
        Class.forName(loader.defineClass(null, bytes, 0, bytes.length).getName(), true, loader);
        return Objects.requireNonNull(loader.handedOver);
    }

    @Override
    public void accept(Lookup lookup) {
        handedOver = lookup;
    }

    /** Only its copy is initialized. */
    private static final class Privileged {
        static {
            @SuppressWarnings("unchecked") // The copy cannot name its loader's class.
            Consumer<Lookup> loader = (Consumer<Lookup>) Privileged.class.getClassLoader();
            loader.accept(MethodHandles.lookup());
        }
    }
}
