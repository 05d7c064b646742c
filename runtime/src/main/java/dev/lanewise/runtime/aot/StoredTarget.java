package dev.lanewise.runtime.aot;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** A target for which a jar has kernels. */
public record StoredTarget(String name, Architecture architecture, List<String> features)
        implements Stored {
    static StoredTarget read(DataInputStream in) throws IOException {
        return new StoredTarget(
                in.readUTF(), Architecture.valueOf(in.readUTF()), List.of(in.readUTF().split(",")));
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeUTF(name);
        out.writeUTF(architecture.name());
        out.writeUTF(String.join(",", features));
    }

    boolean runsOn(Cpu cpu) {
        return cpu.architecture() == architecture && cpu.features().containsAll(features);
    }
}
