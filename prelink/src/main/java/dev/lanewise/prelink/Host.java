package dev.lanewise.prelink;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class whose {@code invokedynamic} sites are being linked. Each becomes a static call with the
 * same effect on the stack, so the frames around it stay right. A site of a kind that is not known
 * here is left to the JVM.
 */
final class Host {
    private final ClassNode node = new ClassNode();

    private Host(byte[] classFile) {
        new ClassReader(classFile).accept(node, 0);
    }

    static byte[] link(byte[] classFile, Lambdas lambdas) {
        Host host = new Host(classFile);
        for (MethodNode method : List.copyOf(host.node.methods)) {
            method.localVariables = null; // Only a debugger reads them, but every load parses them.
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site) {
                    AbstractInsnNode call = host.link(site, lambdas);
                    if (!call.equals(site)) {
                        method.instructions.set(site, call);
                    }
                }
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        host.node.accept(writer);
        return writer.toByteArray();
    }

    private AbstractInsnNode link(InvokeDynamicInsnNode site, Lambdas lambdas) {
        return switch (site.bsm.getOwner() + "." + site.bsm.getName()) {
            case "java/lang/invoke/LambdaMetafactory.metafactory" -> lambdas.link(this, site);
            case "java/lang/runtime/SwitchBootstraps.typeSwitch" -> TypeSwitches.link(this, site);
            case "java/lang/runtime/ObjectMethods.bootstrap" -> RecordMethods.link(this, site);
            default -> site;
        };
    }

    /** The internal name. */
    String name() {
        return node.name;
    }

    /** Adds a static method that the class's package can call, and returns a call of it. */
    MethodInsnNode addMethod(String purpose, String descriptor, Code.Body body) {
        boolean isInterface = (node.access & ACC_INTERFACE) != 0;
        int access = ACC_STATIC | ACC_SYNTHETIC | (isInterface ? ACC_PUBLIC : 0);
        String name = purpose + "$" + node.methods.size();
        Code.write(node, access, name, descriptor, body);
        return new MethodInsnNode(INVOKESTATIC, node.name, name, descriptor, isInterface);
    }
}
