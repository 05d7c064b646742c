package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Says in the user's terms why an instruction has no translation. */
final class Obstacles {
    private static final String SUBJECT = "the loop ";
    private static final Pattern CHAIN =
            Pattern.compile(SUBJECT + "calls `[^`]*`, which (calls|leads to) ");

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

    /**
     * Explains a call by what keeps it from being inlined. Of a chain of calls it names the first
     * and the last, and none inside the JDK, which the user cannot change. Advice holds at any
     * depth only if it is about a call.
     */
    static Untranslatable inside(MethodInsnNode call, Untranslatable cause) {
        if (call.owner.equals("java/util/Iterator")) {
            return new Untranslatable(
                    Kind.CALL,
                    "the loop walks a collection with an `Iterator`; keep the numbers in a primitive array, and loop over that");
        }
        Refusal inner = cause.at(0);
        String reason =
                inner.kind() == Kind.CALL ? inner.message() : inner.message().split(";", 2)[0];
        Matcher chain = CHAIN.matcher(reason);
        String clause;
        if (call.owner.startsWith("java/") && reason.startsWith(SUBJECT + "calls")) {
            clause = ", which has no vector form";
        } else if (chain.lookingAt()) {
            clause = ", which leads to " + reason.substring(chain.end());
        } else if (reason.startsWith(SUBJECT)) {
            clause = ", which " + reason.substring(SUBJECT.length());
        } else {
            clause = ", and " + reason;
        }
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
