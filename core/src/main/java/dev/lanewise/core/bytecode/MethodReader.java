package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.opt.Cleanup;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Translates a whole static method over primitives and primitive arrays. There is no Java to hand a
 * path back to, so a failed check raises a {@link Fault}, and any obstacle refuses the method. This
 * class makes the signature; {@link MethodBody} fills in the rest.
 */
public final class MethodReader {
    private MethodReader() {}

    /** The name of a method's function: its class and its own name, joined by underscores. */
    public static String symbolOf(Member method) {
        return (method.owner() + "/" + method.name()).replaceAll("[/$]", "_");
    }

    /** Reads a method into a function in which each array is a pointer and then a length. */
    public static Outcome<Function> read(Member method, String name, Linkage linkage) {
        Type result = Type.getReturnType(method.descriptor());
        Function function =
                new Function(
                        name,
                        result.getSize() == 0
                                ? Scalar.VOID
                                : Invariants.typeOf(result.getDescriptor()));
        try {
            Callees callees = new Callees(linkage);
            MethodCode code = resolve(method, linkage, callees, function);
            Translation translation =
                    new Translation(
                            function,
                            linkage,
                            callees,
                            new Survey(),
                            BytecodeLoop.allowsReordering(code));
            translation.ir.handsBack = false;
            FrameState frame = parameters(method, code, translation.invariants);
            if (MethodBody.translate(translation, code, frame) instanceof FrameState end) {
                translation.builder.ret(result.getSize() == 0 ? null : end.popValue());
            }
            translation.ir.finish();
        } catch (Untranslatable obstacle) {
            return forWholeMethod(obstacle.at(0)).outcome();
        }
        if (!Verifier.problems(function).isEmpty()) {
            return new Refusal(
                            Kind.SHAPE,
                            0,
                            "the method has a loop that can be entered at more than one place")
                    .outcome();
        }
        return Outcome.of(Cleanup.run(new PointersFirst(function).run()));
    }

    private static MethodCode resolve(
            Member method, Linkage linkage, Callees callees, Function function)
            throws Untranslatable {
        ClassFile owner = Untranslatable.unless(linkage.find(method.owner(), method.owner()));
        if (owner.method(method.name(), method.descriptor())
                .filter(it -> (it.access & Opcodes.ACC_STATIC) != 0)
                .isEmpty()) {
            throw new Untranslatable(Kind.OBJECTS, "the method is not static");
        }
        if (Type.getReturnType(method.descriptor()).getSort() >= Type.ARRAY) {
            throw new Untranslatable(Kind.OBJECTS, "the method returns a reference");
        }
        MethodInsnNode call =
                new MethodInsnNode(
                        Opcodes.INVOKESTATIC, method.owner(), method.name(), method.descriptor());
        return callees.resolve(call, method.owner(), null, new Invariants(function));
    }

    private static FrameState parameters(Member method, MethodCode code, Invariants invariants)
            throws Untranslatable {
        FrameState frame = new FrameState();
        int slot = 0;
        for (Type type : Type.getArgumentTypes(method.descriptor())) {
            String descriptor = type.getDescriptor();
            if (!descriptor.matches("\\[?[ZBCSIJFD]")) {
                throw new Untranslatable(
                        Kind.OBJECTS,
                        "the method takes a `"
                                + type.getClassName()
                                + "`, which is no primitive and no array of them");
            }
            String name = code.nameOf(slot, 0);
            Operand operand =
                    invariants.read(
                            new Source.Variable(new Local(slot, descriptor)),
                            name.isEmpty() ? "local" + slot : name);
            if (operand instanceof Operand.Reference array) {
                invariants.elements(array);
            }
            frame.setLocal(slot, operand);
            slot += type.getSize();
        }
        return frame;
    }

    /** The translator's messages speak of a loop, and so does their advice. */
    private static Refusal forWholeMethod(Refusal refusal) {
        String message = refusal.message();
        return message.contains("the loop")
                ? new Refusal(
                        refusal.kind(),
                        refusal.line(),
                        message.split(";", 2)[0].replace("the loop", "the method"))
                : refusal;
    }

    /**
     * {@link Invariants} puts each length just ahead of its array, and C's habit is the reverse.
     */
    private static final class PointersFirst extends Rewriter {
        PointersFirst(Function function) {
            super(function, new Function(function.name(), function.returnType()));
            Function target = out.function();
            target.promiseChecked();
            for (Value parameter : function.parameters()) {
                if (function.pointee(parameter)
                        instanceof Pointee.JavaArray(char descriptor, int length)) {
                    add(
                            parameter,
                            new Pointee.JavaArray(descriptor, target.parameters().size() + 1));
                    add(function.parameters().get(length), new Pointee.Unknown());
                } else if (!function.isArrayLength(parameter)) {
                    add(parameter, new Pointee.Unknown());
                }
            }
        }

        private void add(Value parameter, Pointee pointee) {
            define(
                    parameter,
                    out.function().addParameter(parameter.type(), pointee).named(parameter.name()));
        }
    }
}
