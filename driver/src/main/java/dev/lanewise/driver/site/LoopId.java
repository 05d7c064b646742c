package dev.lanewise.driver.site;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;

/**
 * Names one loop of a class file.
 *
 * @param className with dots
 * @param ordinal the loop's place among those of its method
 * @param line the source line of its header, or 0 if unknown
 */
public record LoopId(String className, String method, String descriptor, int ordinal, int line) {
    /** Translates the loop from the class file in which it was found. */
    public Outcome<JavaLoop> readFrom(byte[] classFile, Linkage linkage) {
        BytecodeLoop loop =
                ClassFile.readMethod(classFile, method, descriptor).findLoops().get(ordinal);
        return LoopReader.read(loop, method, linkage);
    }
}
