package dev.lanewise.runtime.aot;

import dev.lanewise.runtime.site.SiteServices;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;

/**
 * Something that a site's class is given. What is the program's is looked up with the access of its
 * {@code user}, a class of the jar, and none initializes a class. Names have slashes.
 */
public sealed interface StoredReference extends Stored {
    Object resolve(ClassLoader loader) throws ReflectiveOperationException, Declined;

    /** The runtime lies in the jar's own module, so nothing needs to be opened. */
    private static Lookup lookupIn(String user, ClassLoader loader)
            throws ReflectiveOperationException {
        Class<?> type = Class.forName(user.replace('/', '.'), false, loader);
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    /**
     * Reads a field, which may belong to another jar and have changed since.
     *
     * @param erased the handle's type, which has no parameter if the field is static
     */
    record Getter(String user, String owner, String name, String descriptor, String erased)
            implements StoredReference {
        static final byte TAG = 'G';

        @Override
        public void write(DataOutputStream out) throws IOException {
            out.writeByte(TAG);
            for (String part : new String[] {user, owner, name, descriptor, erased}) {
                out.writeUTF(part);
            }
        }

        @Override
        public Object resolve(ClassLoader loader) throws ReflectiveOperationException, Declined {
            Lookup lookup = lookupIn(user, loader);
            Class<?> holder = lookup.findClass(owner.replace('/', '.'));
            Class<?> held =
                    MethodType.fromMethodDescriptorString("()" + descriptor, loader).returnType();
            MethodType type = MethodType.fromMethodDescriptorString(erased, null);
            MethodHandle getter =
                    type.parameterCount() == 0
                            ? lookup.findStaticGetter(holder, name, held)
                            : lookup.findGetter(holder, name, held);
            if (Modifier.isVolatile(lookup.revealDirect(getter).getModifiers())) {
                throw new Declined("the field `" + name + "` is volatile");
            }
            return MethodHandles.explicitCastArguments(getter, type);
        }
    }

    /** Writes a field of its user. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Setter(String user, byte[] classFile) implements StoredReference {
        static final byte TAG = 'S';

        @Override
        public void write(DataOutputStream out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(user);
            Stored.writeBytes(out, classFile);
        }

        @Override
        public Object resolve(ClassLoader loader) throws ReflectiveOperationException {
            return SiteServices.defineSetter(lookupIn(user, loader), classFile);
        }
    }

    /** One of the methods of {@link HeapBuffers}. */
    record BufferQuery(String method) implements StoredReference {
        static final byte TAG = 'B';

        @Override
        public void write(DataOutputStream out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(method);
        }

        @Override
        public Object resolve(ClassLoader loader) throws ReflectiveOperationException {
            return HeapBuffers.query(method);
        }
    }

    /** Asks for the byte order of a {@code VarHandle}, whose type has the given JVM letter. */
    record OrderQuery(char element, boolean overBuffer) implements StoredReference {
        static final byte TAG = 'O';

        @Override
        public void write(DataOutputStream out) throws IOException {
            out.writeByte(TAG);
            out.writeChar(element);
            out.writeBoolean(overBuffer);
        }

        @Override
        public Object resolve(ClassLoader loader) throws ReflectiveOperationException {
            return ViewOrder.query(Class.forName("[" + element), overBuffer);
        }
    }

    /** A class that a guard names. */
    record Named(String user, String name) implements StoredReference {
        static final byte TAG = 'C';

        @Override
        public void write(DataOutputStream out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(user);
            out.writeUTF(name);
        }

        @Override
        public Object resolve(ClassLoader loader) throws ReflectiveOperationException {
            return lookupIn(user, loader).findClass(name.replace('/', '.'));
        }
    }
}
