package dev.lanewise.driver.site;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.LoopFinder;
import dev.lanewise.core.bytecode.LoopReader;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Names one loop of a class file.
 *
 * @param className with dots
 * @param ordinal the loop's place among those of its method
 * @param line the source line of its header, or 0 if unknown
 */
public record LoopId(String className, String method, String descriptor, int ordinal, int line) {
    /** Translates the loop from the class file in which it was found. */
    public Outcome<JavaLoop> readFrom(byte[] classFile) {
        ClassNode owner =
                new ClassNode(Opcodes.ASM9) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        return name.equals(method) && type.equals(descriptor)
                                ? super.visitMethod(access, name, type, generic, thrown)
                                : null;
                    }
                };
        new ClassReader(classFile).accept(owner, ClassReader.EXPAND_FRAMES);
        return LoopReader.read(LoopFinder.find(owner, owner.methods.getFirst()).get(ordinal));
    }
}
