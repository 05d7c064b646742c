package dev.lanewise.examples;

import dev.lanewise.api.CompiledLibrary;
import dev.lanewise.api.JavaMethods;
import dev.lanewise.api.Lanewise;
import dev.lanewise.api.Target;
import dev.lanewise.core.ir.Function;
import dev.lanewise.transforms.Remark;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Compiles {@link #brighten} for a target, into the object and the header that main.c uses. */
public final class JavaToC {
    private JavaToC() {}

    /** Returns the number of pixels that are white afterwards. */
    public static int brighten(byte[] pixels, int count, int amount) {
        int white = 0;
        for (int i = 0; i < count; i++) {
            int level = Math.min((pixels[i] & 0xFF) + (amount & 0xFF), 255);
            pixels[i] = (byte) level;
            white += level == 255 ? 1 : 0;
        }
        return white;
    }

    /** Takes a target, such as {@code armv8-a}, and the folder to write to. */
    public static void main(String[] arguments) throws Exception {
        Method method = JavaToC.class.getMethod("brighten", byte[].class, int.class, int.class);
        Function function = JavaMethods.read(method).orElseThrow();
        CompiledLibrary library =
                Lanewise.of(Target.parse(arguments[0])).library(List.of(function)).orElseThrow();

        Files.write(Path.of(arguments[1], "brighten.o"), library.object().elf());
        Files.writeString(Path.of(arguments[1], "brighten.h"), library.header());
        Remark loop = library.remarks().firstEntry().getValue().getFirst();
        System.out.println(
                "vectors of " + loop.outcome().orElseThrow().choice().lanes() + " pixels");
    }
}
