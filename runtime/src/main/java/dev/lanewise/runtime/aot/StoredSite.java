package dev.lanewise.runtime.aot;

import dev.lanewise.runtime.aot.StoredReference.Getter;
import dev.lanewise.runtime.aot.StoredReference.Named;
import dev.lanewise.runtime.aot.StoredReference.Setter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a jar knows of one loop that has kernels.
 *
 * @param number the site's, in its holder
 * @param place the class, method and line, for the report
 * @param descriptor the type of the call in front of the loop
 * @param kernels the resource that has them
 * @param inlines whether they contain the code of other methods
 * @param classes those on which they rest, the loop's own first
 */
public record StoredSite(
        int number,
        String place,
        String descriptor,
        String kernels,
        boolean inlines,
        List<StoredClass> classes,
        List<StoredReference> references)
        implements Stored {
    static StoredSite read(DataInputStream in) throws IOException {
        return new StoredSite(
                in.readInt(),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readBoolean(),
                readClasses(in),
                readReferences(in));
    }

    private static List<StoredClass> readClasses(DataInputStream in) throws IOException {
        List<StoredClass> classes = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            classes.add(StoredClass.read(in));
        }
        return classes;
    }

    private static List<StoredReference> readReferences(DataInputStream in) throws IOException {
        List<StoredReference> references = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            references.add(readReference(in));
        }
        return references;
    }

    private static StoredReference readReference(DataInputStream in) throws IOException {
        return switch (in.readByte()) {
            case Getter.TAG ->
                    new Getter(
                            in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF());
            case Setter.TAG -> new Setter(in.readUTF(), Stored.readBytes(in));
            case Named.TAG -> new Named(in.readUTF(), in.readUTF());
            default -> throw new IOException("a site's data is damaged");
        };
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeInt(number);
        out.writeUTF(place);
        out.writeUTF(descriptor);
        out.writeUTF(kernels);
        out.writeBoolean(inlines);
        Stored.writeAll(out, classes);
        Stored.writeAll(out, references);
    }
}
