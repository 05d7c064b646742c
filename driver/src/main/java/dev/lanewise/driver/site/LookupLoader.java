package dev.lanewise.driver.site;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;

/** A loader whose only class hands out its own lookup. */
public final class LookupLoader extends ClassLoader {
    private LookupLoader() {
        super("lanewise", null);
    }

    /** A lookup with full privileges in a new module, which holds no other code. */
    public static Lookup lookupInNewModule() throws ReflectiveOperationException {
        byte[] bytes = Template.bytesOf(Privileged.class);
        Class<?> copy = new LookupLoader().defineClass(null, bytes, 0, bytes.length);
        return (Lookup) copy.getMethod("lookup").invoke(null);
    }

    /** Only its copy is called. */
    public static final class Privileged {
        private Privileged() {}

        public static Lookup lookup() {
            return MethodHandles.lookup();
        }
    }
}
