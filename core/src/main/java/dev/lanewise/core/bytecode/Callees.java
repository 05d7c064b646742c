package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.Hierarchy.Declaration;
import dev.lanewise.core.bytecode.Operand.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the code that a call runs, and what must hold of its receiver for it to be that code. */
final class Callees {
    private static final String INTRINSIC = "Ljdk/internal/vm/annotation/IntrinsicCandidate;";

    /** HotSpot replaces the methods of this class too, but with exactly what they say. */
    private static final String INDEX_CHECKS = "jdk/internal/util/Preconditions";

    private final Linkage linkage;
    private final Hierarchy hierarchy;
    private final Map<Member, MethodCode> parsed = new HashMap<>();

    Callees(Linkage linkage) {
        this.linkage = linkage;
        hierarchy = new Hierarchy(linkage);
    }

    /** The same method always gives the same object. A static call has no receiver. */
    MethodCode resolve(
            MethodInsnNode call, String user, @Nullable Reference receiver, Invariants invariants)
            throws Untranslatable {
        Member method = new Member(call.owner, call.name, call.desc);
        Declaration target = hierarchy.lookUp(hierarchy.find(call.owner, user), method);
        if (receiver == null) {
            check(method, Linkage.Use.STATIC, user);
        } else if (call.getOpcode() == INVOKESPECIAL) {
            requireOwnOrParent(call, user);
            check(method, Linkage.Use.SPECIAL, user);
            invariants.require(new Guard.NotNull(receiver.source()));
        } else if (!call.itf && isBound(target, hierarchy.find(call.owner, user))) {
            check(method, Linkage.Use.INSTANCE, user);
            invariants.require(new Guard.NotNull(receiver.source()));
        } else {
            String guess =
                    Untranslatable.unless(linkage.likelyClass(receiver.source(), call.owner));
            check(method, Linkage.Use.INSTANCE, user);
            target = select(target, hierarchy.find(guess, guess), method);
            invariants.assume(
                    new Guard.ExactClass(receiver.source(), guess),
                    "the class of `" + receiver.name() + "` is " + Obstacles.simpleName(guess));
        }
        return codeOf(target);
    }

    private void check(Member method, Linkage.Use use, String user) throws Untranslatable {
        Untranslatable.ifPresent(linkage.checkCall(method, use, user));
    }

    /** If the call names a more distant superclass, the JVM still starts at the nearest. */
    private void requireOwnOrParent(MethodInsnNode call, String user) throws Untranslatable {
        if (!call.owner.equals(user)
                && !hierarchy.find(user, user).directSupertypes().contains(call.owner)) {
            throw new Untranslatable(Kind.CALL, "the call skips a superclass");
        }
    }

    private static boolean isBound(Declaration resolved, ClassFile named) {
        return resolved.is(ACC_PRIVATE | ACC_FINAL) || named.isFinal();
    }

    /** The method that dispatch picks for a receiver of the given class. */
    private Declaration select(Declaration resolved, ClassFile receiver, Member method)
            throws Untranslatable {
        if (resolved.is(ACC_PRIVATE)) {
            return resolved;
        }
        Declaration nearest = hierarchy.lookUp(receiver, method);
        boolean overrides =
                resolved.is(ACC_PUBLIC)
                        ? nearest.is(ACC_PUBLIC)
                        : resolved.is(ACC_PROTECTED) || isInPackageOf(nearest, resolved);
        if (!overrides || nearest.is(ACC_PRIVATE | ACC_STATIC)) {
            throw new Untranslatable(Kind.CALL, "a subclass has an unrelated method of that name");
        }
        return nearest;
    }

    /** Packages of one name differ if their loaders do, which only the linkage can tell. */
    private boolean isInPackageOf(Declaration nearest, Declaration resolved) {
        MethodNode method = resolved.method();
        Member member = new Member(resolved.file().internalName(), method.name, method.desc);
        return nearest.packageName().equals(resolved.packageName())
                && linkage.checkCall(member, Linkage.Use.INSTANCE, nearest.file().internalName())
                        .isEmpty();
    }

    private MethodCode codeOf(Declaration target) throws Untranslatable {
        if (target.is(ACC_SYNCHRONIZED)) {
            throw Obstacles.objects("takes a lock");
        }
        if (target.is(ACC_NATIVE | ACC_ABSTRACT) || isIntrinsic(target)) {
            throw new Untranslatable(Kind.CALL, "that is native code or built into the JVM");
        }
        MethodNode method = target.method();
        Member key = new Member(target.file().internalName(), method.name, method.desc);
        MethodCode code = parsed.get(key);
        if (code == null) {
            code = target.file().codeOf(key);
            parsed.put(key, code);
        }
        if (code.hasSubroutines()) {
            throw new Untranslatable(Kind.CALL, "the loop uses the obsolete jsr instruction");
        }
        return code;
    }

    /** HotSpot's own code for a method such as {@code Math.sin} may give other results. */
    private static boolean isIntrinsic(Declaration target) {
        List<AnnotationNode> annotations = target.method().visibleAnnotations;
        return annotations != null
                && annotations.stream().anyMatch(annotation -> annotation.desc.equals(INTRINSIC))
                && !target.file().internalName().equals(INDEX_CHECKS);
    }
}
