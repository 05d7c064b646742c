package dev.lanewise.driver.site;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.LoopFinder;
import dev.lanewise.core.bytecode.LoopInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives each loop over primitive arrays a call of a static method in another class, its {@link
 * Holder}. The class gains no member, so reflection, serialization and redefinition see no
 * difference, and the call is legal in class files of every version. Other methods are copied
 * unparsed.
 */
public final class ClassRewriter extends ClassVisitor {
    /**
     * A loop over primitive arrays, with what its call passes or why it has none.
     *
     * @param nest the number of the site that counts its heat: its own, or an enclosing loop's
     * @param isReentered whether rare paths ask if the site is live, and lead back to it
     */
    public record FoundLoop(
            LoopId id, Outcome<LoopInterface> call, int nest, boolean isReentered) {}

    /**
     * A class with its calls.
     *
     * @param bytes empty if no loop got a call
     * @param loops each calls the holder's site with the number of its place here
     */
    public record Rewritten(Optional<byte[]> bytes, List<FoundLoop> loops) {}

    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final int NEWEST_VERSION = Opcodes.V27;

    private final Map<Integer, Integer> codeSizes;
    private final String holder;
    private final boolean force;
    private final @Nullable Predicate<LoopId> chosen;
    private final ClassNode owner = new ClassNode();
    private final List<FoundLoop> loops = new ArrayList<>();
    private int methodCount;
    private boolean changed;

    private ClassRewriter(
            ClassWriter writer,
            Map<Integer, Integer> codeSizes,
            String holder,
            boolean force,
            @Nullable Predicate<LoopId> chosen) {
        super(Opcodes.ASM9, writer);
        this.codeSizes = codeSizes;
        this.holder = holder;
        this.force = force;
        this.chosen = chosen;
    }

    /** Whether a class file is old enough to {@link #rewrite}. */
    public static boolean knowsVersionOf(byte[] classFile) {
        return ByteBuffer.wrap(classFile).getChar(MAJOR_VERSION_OFFSET) <= NEWEST_VERSION;
    }

    /**
     * Rewrites one class file.
     *
     * @param holder the holder's internal name, in the class's package
     * @param force whether a call may cost a method its inlining
     */
    public static Rewritten rewrite(byte[] classFile, String holder, boolean force) {
        return rewrite(classFile, holder, force, null);
    }

    /** Gives calls only to the chosen loops; null chooses all. */
    public static Rewritten rewrite(
            byte[] classFile, String holder, boolean force, @Nullable Predicate<LoopId> chosen) {
        ClassReader reader = new ClassReader(classFile);
        Map<Integer, Integer> codeSizes = LoopScreen.codeSizes(reader);
        if (codeSizes.isEmpty()) {
            return new Rewritten(Optional.empty(), List.of());
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassRewriter rewriter = new ClassRewriter(writer, codeSizes, holder, force, chosen);
        reader.accept(rewriter, ClassReader.EXPAND_FRAMES);
        return new Rewritten(
                rewriter.changed ? Optional.of(writer.toByteArray()) : Optional.empty(),
                rewriter.loops);
    }

    @Override
    public void visit(
            int version, int access, String name, String generic, String parent, String[] faces) {
        super.visit(version, access, name, generic, parent, faces);
        owner.visit(version, access, name, generic, parent, faces);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String generic, String[] thrown) {
        MethodVisitor output = super.visitMethod(access, name, descriptor, generic, thrown);
        Integer codeSize = codeSizes.get(methodCount++);
        if (codeSize == null) {
            return output;
        }
        return new MethodNode(api, access, name, descriptor, generic, thrown) {
            @Override
            public void visitEnd() {
                insertCalls(this, codeSize);
                accept(output);
            }
        };
    }

    private void insertCalls(MethodNode method, int codeSize) {
        CallInserter inserter = new CallInserter(method, codeSize, force);
        List<BytecodeLoop> found = new ArrayList<>();
        for (BytecodeLoop loop : LoopFinder.find(owner, method)) {
            if (loop.isCandidate()) {
                found.add(loop);
            }
        }
        int first = loops.size();
        Map<BytecodeLoop, Outcome<LoopInterface>> calls = new HashMap<>();
        // Inner loops have the first claim on the method's size.
        for (boolean innermost : new boolean[] {true, false}) {
            for (int i = 0; i < found.size(); i++) {
                BytecodeLoop loop = found.get(i);
                if (loop.isInnermost() == innermost) {
                    calls.put(
                            loop,
                            chosen == null || chosen.test(idOf(method, loop))
                                    ? inserter.insert(loop, holder, first + i)
                                    : new Refusal(
                                                    Refusal.Kind.COST,
                                                    loop.line(),
                                                    "it has no kernel")
                                            .outcome());
                }
            }
        }
        for (BytecodeLoop loop : found) {
            Outcome<LoopInterface> call = Objects.requireNonNull(calls.get(loop));
            changed |= call instanceof Outcome.Done<LoopInterface>;
            loops.add(
                    new FoundLoop(
                            idOf(method, loop),
                            call,
                            first + nestOf(loop, found),
                            inserter.isReentered(loop)));
        }
    }

    private LoopId idOf(MethodNode method, BytecodeLoop loop) {
        return new LoopId(
                owner.name.replace('/', '.'),
                method.name,
                method.desc,
                loop.ordinal(),
                loop.line());
    }

    /** The place of the outermost loop that can have a call and that is or contains this one. */
    private static int nestOf(BytecodeLoop loop, List<BytecodeLoop> found) {
        BytecodeLoop nest = loop;
        for (BytecodeLoop outer : found) {
            if (outer.contains(nest) && outer.locals() instanceof Outcome.Done<LoopInterface>) {
                nest = outer;
            }
        }
        return found.indexOf(nest);
    }
}
