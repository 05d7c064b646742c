package dev.lanewise.driver.cli;

import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassFile.MalformedException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A class that the user gave.
 *
 * @param origin the file or the jar's entry, for messages
 * @param neighbour a file that the class's source may lie beside
 */
record InputClass(ClassFile file, String origin, @Nullable Path neighbour) implements Origin {
    static InputClass of(byte[] bytes, String origin, @Nullable Path neighbour) {
        try {
            return new InputClass(new ClassFile(bytes), origin, neighbour);
        } catch (MalformedException e) {
            throw Failure.of(origin, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String place(String method, int line) {
        String source = file.sourceFile().orElse("Unknown Source");
        return file.name() + "." + method + "(" + source + (line > 0 ? ":" + line : "") + ")";
    }

    @Override
    public String rival() {
        return "the JIT compiler's code";
    }

    List<ClassFile.Method> readMethods() {
        try {
            return file.readMethods();
        } catch (MalformedException e) {
            throw Failure.of(origin, String.valueOf(e.getMessage()));
        }
    }
}
