package dev.lanewise.runtime.aot;

import dev.lanewise.runtime.aot.StoredReference.BufferQuery;
import dev.lanewise.runtime.aot.StoredReference.Getter;
import dev.lanewise.runtime.aot.StoredReference.Named;
import dev.lanewise.runtime.aot.StoredReference.OrderQuery;
import dev.lanewise.runtime.aot.StoredReference.Setter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a jar knows of one loop that has kernels. Those of a class lie in one resource, where they
 * compress to a fraction, since they have much in common.
 *
 * @param number the site's, in its holder
 * @param place the class, method and line, for the report
 * @param descriptor the type of the call in front of the loop
 * @param inlines whether the kernels contain the code of other methods
 * @param classes those on which they rest, the loop's own first
 */
public record StoredSite(
        int number,
        String place,
        String descriptor,
        List<StoredKernel> kernels,
        boolean inlines,
        List<StoredClass> classes,
        List<StoredReference> references)
        implements Stored {
    static StoredSite read(DataInputStream in) throws IOException {
        return new StoredSite(
                in.readInt(),
                in.readUTF(),
                in.readUTF(),
                readKernels(in),
                in.readBoolean(),
                readClasses(in),
                readReferences(in));
    }

    private static List<StoredKernel> readKernels(DataInputStream in) throws IOException {
        List<StoredKernel> kernels = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            kernels.add(StoredKernel.read(in));
        }
        return kernels;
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
            case BufferQuery.TAG -> new BufferQuery(in.readUTF());
            case OrderQuery.TAG -> new OrderQuery(in.readChar(), in.readBoolean());
            case Named.TAG -> new Named(in.readUTF(), in.readUTF());
            default -> throw new IOException("a site's data is damaged");
        };
    }

    /**
     * A lesser target's kernel was priced against a lesser JIT compiler, so it is no substitute.
     */
    StoredKernel kernelFor(String target) throws Declined {
        for (StoredKernel kernel : kernels) {
            if (kernel.target().equals(target)) {
                return kernel;
            }
        }
        throw new Declined("it has no kernel for " + target);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeInt(number);
        out.writeUTF(place);
        out.writeUTF(descriptor);
        Stored.writeAll(out, kernels);
        out.writeBoolean(inlines);
        Stored.writeAll(out, classes);
        Stored.writeAll(out, references);
    }
}
