package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Refusal.Kind;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Says in the user's terms why an instruction has no translation. */
final class Obstacles {
    private static final String SUBJECT = "the loop ";

    private Obstacles() {}

    /** Whether it calls a method that the source names, rather than a constructor or boxing. */
    static boolean isOpaqueCall(AbstractInsnNode node) {
        return node instanceof MethodInsnNode call
                && !call.name.equals("<init>")
                && !(call.name.equals("valueOf") && call.owner.startsWith("java/"))
                && ViewCall.of(call) == null
                && Translator.operationOf(call) == null;
    }

    static Untranslatable of(AbstractInsnNode node) {
        return switch (node) {
            case MethodInsnNode call ->
                    new Untranslatable(
                            Kind.CALL,
                            "the loop calls `" + simpleName(call.owner) + "." + call.name + "`");
            case InvokeDynamicInsnNode call ->
                    new Untranslatable(Kind.CALL, "the loop " + dynamicAction(call));
            case TypeInsnNode type when type.getOpcode() != ANEWARRAY -> ofTypeInstruction(type);
            default -> ofOpcode(node.getOpcode());
        };
    }

    /** A call is a better explanation than the array that is built for its arguments. */
    static void blameCallForArgument(Instruction instruction, CodeBlock block)
            throws Untranslatable {
        if (instruction.opcode() == ANEWARRAY) {
            for (Instruction later : block.instructions()) {
                if (later.position() > instruction.position() && isOpaqueCall(later.node())) {
                    throw of(later.node());
                }
            }
        }
    }

    /** Explains a call by what keeps it from being inlined. Advice about the callee is dropped. */
    static Untranslatable inside(MethodInsnNode call, Untranslatable cause) {
        String reason = cause.at(0).message().split(";", 2)[0];
        String clause =
                reason.startsWith(SUBJECT)
                        ? ", which " + reason.substring(SUBJECT.length())
                        : ", and " + reason;
        return new Untranslatable(Kind.CALL, of(call).at(0).message() + clause);
    }

    private static String dynamicAction(InvokeDynamicInsnNode call) {
        return switch (call.bsm.getOwner()) {
            case "java/lang/invoke/StringConcatFactory" -> "builds a string";
            case "java/lang/invoke/LambdaMetafactory" -> "makes a lambda";
            default -> "makes the dynamic call `" + call.name + "`";
        };
    }

    private static Untranslatable ofTypeInstruction(TypeInsnNode node) {
        String type = "`" + simpleName(node.desc) + "`";
        return switch (node.getOpcode()) {
            case NEW -> objects("allocates an instance of " + type);

            default -> objects("tests for the type " + type + "; test before the loop");
        };
    }

    private static Untranslatable ofOpcode(int opcode) {
        return switch (opcode) {
            case NEWARRAY, ANEWARRAY, MULTIANEWARRAY ->
                    objects("allocates an array; allocate it before the loop");
            case MONITORENTER, MONITOREXIT -> objects("takes a lock; lock around the loop instead");
            case AASTORE -> objects("stores references in an array");
            case IF_ACMPEQ, IF_ACMPNE -> objects("compares references; compare before the loop");
            case LDC -> objects("uses a constant that is not a number");
            case FREM, DREM ->
                    new Untranslatable(
                            Kind.OPERATION, "the floating-point `%` has no vector instruction");
            default -> throw new IllegalArgumentException("opcode " + opcode + " cannot repeat");
        };
    }

    static Untranslatable objects(String action) {
        return new Untranslatable(Kind.OBJECTS, SUBJECT + action);
    }

    static String simpleName(String internalName) {
        String name = Type.getObjectType(internalName).getClassName();
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
