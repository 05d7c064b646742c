package dev.lanewise.runtime.aot;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * One loop's machine code for one target, with the class of the site that calls it.
 *
 * @param descriptor the type of the kernel's handle
 * @param paysFrom what the site's account starts from; 0 if it keeps none
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredKernel(
        String target, String descriptor, long paysFrom, byte[] siteClass, byte[] code)
        implements Stored {
    static StoredKernel read(DataInputStream in) throws IOException {
        return new StoredKernel(
                in.readUTF(),
                in.readUTF(),
                in.readLong(),
                Stored.readBytes(in),
                Stored.readBytes(in));
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeUTF(target);
        out.writeUTF(descriptor);
        out.writeLong(paysFrom);
        Stored.writeBytes(out, siteClass);
        Stored.writeBytes(out, code);
    }
}
