package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.RawClass;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.objectweb.asm.Type;

/** One of Lanewise's own class files, to be defined elsewhere under another name. */
public final class Template {
    private static final String ANNOTATIONS = "Ldev/lanewise/driver/site/HotSpot$";

    private static final String GATES = Type.getInternalName(Gates.class);

    private final RawClass file;

    public Template(Class<?> type) {
        file = new RawClass(bytesOf(type));
    }

    static byte[] bytesOf(Class<?> type) {
        String resource = type.getName().replace('.', '/') + ".class";
        try (InputStream stream = type.getModule().getResourceAsStream(resource)) {
            return Objects.requireNonNull(stream, resource).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The class file with other internal names.
     *
     * @param gates what {@link Gates} is called
     */
    public byte[] named(String name, String gates) {
        byte[] bytes = file.bytes();
        ByteSink out = new ByteSink(bytes.length + 256);
        int copied = 0;
        for (int index = 1; index < file.constantCount(); index++) {
            int at = file.constant(index);
            if (at != 0 && file.u1(at - 1) == ConstantPool.UTF8) {
                String text = new String(bytes, at + 2, file.u2(at), StandardCharsets.US_ASCII);
                out.write(bytes, copied, at - copied);
                out.utf8(
                        text.equals(file.name())
                                ? name
                                : text.replace(GATES, gates)
                                        .replace(ANNOTATIONS, "Ljdk/internal/vm/annotation/"));
                copied = at + 2 + file.u2(at);
            }
        }
        out.write(bytes, copied, bytes.length - copied);
        return out.toByteArray();
    }
}
