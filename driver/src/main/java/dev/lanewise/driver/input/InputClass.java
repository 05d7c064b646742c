package dev.lanewise.driver.input;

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
public record InputClass(ClassFile file, String origin, @Nullable Path neighbour) {
    public static InputClass of(byte[] bytes, String origin, @Nullable Path neighbour) {
        try {
            return new InputClass(new ClassFile(bytes), origin, neighbour);
        } catch (MalformedException e) {
            throw Failure.of(origin, String.valueOf(e.getMessage()));
        }
    }

    /** Fails if no JVM would accept the class's code. */
    public void verify() {
        try {
            file.verify();
        } catch (MalformedException e) {
            throw Failure.of(origin, String.valueOf(e.getMessage()));
        }
    }

    public List<ClassFile.Method> readMethods() {
        try {
            return file.readMethods();
        } catch (MalformedException e) {
            throw Failure.of(origin, String.valueOf(e.getMessage()));
        }
    }
}
