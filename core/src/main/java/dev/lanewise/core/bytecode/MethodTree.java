package dev.lanewise.core.bytecode;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** One method as ASM's tree, in a class that has no other member. */
record MethodTree(ClassNode owner, MethodNode method) {
    static MethodTree parse(ClassReader file, String method, String descriptor) {
        ClassNode owner =
                new ClassNode(Opcodes.ASM9) {
                    @Override
                    public @Nullable FieldVisitor visitField(
                            int access, String name, String type, String generic, Object value) {
                        return null;
                    }

                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        return name.equals(method) && type.equals(descriptor)
                                ? super.visitMethod(access, name, type, generic, thrown)
                                : null;
                    }
                };
        file.accept(owner, ClassReader.EXPAND_FRAMES | ClassReader.SKIP_DEBUG);
        return new MethodTree(owner, owner.methods.getFirst());
    }
}
