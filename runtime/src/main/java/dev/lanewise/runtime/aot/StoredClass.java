package dev.lanewise.runtime.aot;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.zip.CRC32;

/**
 * A class as the rewritten jar has it.
 *
 * @param name with slashes
 * @param methods how many it declares, not counting constructors and its initializer
 */
public record StoredClass(String name, long checksum, int methods) implements Stored {
    /** The length and the CRC-32. It guards against accidents, not against an attacker. */
    public static long checksumOf(byte[] classFile) {
        CRC32 checksum = new CRC32();
        checksum.update(classFile);
        return (long) classFile.length << Integer.SIZE | checksum.getValue();
    }

    static StoredClass read(DataInputStream in) throws IOException {
        return new StoredClass(in.readUTF(), in.readLong(), in.readInt());
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeUTF(name);
        out.writeLong(checksum);
        out.writeInt(methods);
    }

    /** Loads the class but does not initialize it, and checks that it is still this one. */
    Class<?> load(ClassLoader loader) throws Declined, IOException, ClassNotFoundException {
        Class<?> type = Class.forName(name.replace('/', '.'), false, loader);
        if (!loader.equals(type.getClassLoader())
                || checksumOf(Stored.contentsOf(type, "/" + name + ".class")) != checksum) {
            throw new Declined(type.getName() + " is not the class that was optimized");
        }
        return type;
    }
}
