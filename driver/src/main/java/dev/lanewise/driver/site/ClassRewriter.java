package dev.lanewise.driver.site;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.LoopFinder;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.core.bytecode.LoopScreen;
import dev.lanewise.core.bytecode.RawClass;
import dev.lanewise.core.bytecode.RawMethod;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;

/**
 * Gives each loop over primitive memory a call of its site. The class gains no member, so
 * reflection, serialization and redefinition see no difference, and the call is legal in class
 * files of every version. All but the code of those loops' methods is copied byte for byte.
 */
public final class ClassRewriter {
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
     * @param loops each calls the site with the number of its place here
     */
    public record Rewritten(Optional<byte[]> bytes, List<FoundLoop> loops) {}

    /** A method's new code, and where the old lies in the file. */
    private record Replacement(int start, int end, ByteSink code) {}

    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final int NEWEST_VERSION = Opcodes.V27;
    private static final Rewritten UNTOUCHED = new Rewritten(Optional.empty(), List.of());

    private final RawClass file;
    private final String className;
    private final SiteCalls calls;
    private final boolean force;
    private final ConstantPool pool;
    private final List<FoundLoop> loops = new ArrayList<>();
    private final List<Replacement> replacements = new ArrayList<>();

    private ClassRewriter(RawClass file, SiteCalls calls, boolean force) {
        this.file = file;
        this.calls = calls;
        this.force = force;
        className = file.name().replace('/', '.');
        pool = new ConstantPool(file);
    }

    /** Whether a class file is old enough to {@link #rewrite}. */
    public static boolean knowsVersionOf(byte[] classFile) {
        return ByteBuffer.wrap(classFile).getChar(MAJOR_VERSION_OFFSET) <= NEWEST_VERSION;
    }

    /**
     * Rewrites one class file.
     *
     * @param force whether a call may cost a method its inlining
     */
    public static Rewritten rewrite(byte[] classFile, SiteCalls calls, boolean force) {
        RawClass file = new RawClass(classFile);
        ClassRewriter rewriter = null;
        for (RawMethod method : file.methods()) {
            if (LoopScreen.passes(method)) {
                rewriter = rewriter == null ? new ClassRewriter(file, calls, force) : rewriter;
                rewriter.insertCalls(method);
            }
        }
        return rewriter == null ? UNTOUCHED : new Rewritten(rewriter.assemble(), rewriter.loops);
    }

    private void insertCalls(RawMethod method) {
        List<BytecodeLoop> found = new ArrayList<>();
        for (BytecodeLoop loop : LoopFinder.find(method)) {
            if (loop.isCandidate()) {
                found.add(loop);
            }
        }
        CallInserter inserter = new CallInserter(method, pool, calls, force);
        int first = loops.size();
        FoundLoop[] sites = new FoundLoop[found.size()];
        // Inner loops have the first claim on the method's size.
        for (boolean innermost : new boolean[] {true, false}) {
            for (int i = 0; i < sites.length; i++) {
                BytecodeLoop loop = found.get(i);
                if (loop.isInnermost() == innermost) {
                    LoopId id =
                            new LoopId(
                                    className,
                                    method.name(),
                                    method.descriptor(),
                                    loop.ordinal(),
                                    loop.line());
                    Outcome<LoopInterface> call = inserter.insert(loop, id, first + i);
                    int nest = first + nestOf(i, found);
                    sites[i] = new FoundLoop(id, call, nest, inserter.isReentered(loop));
                }
            }
        }
        loops.addAll(Arrays.asList(sites));
        Optional<ByteSink> code = inserter.finish();
        if (code.isPresent()) {
            int start = method.codeAttribute();
            replacements.add(new Replacement(start, file.nextAttribute(start), code.orElseThrow()));
        }
    }

    /** The place of the outermost loop that can have a call and that is or contains a given one. */
    private static int nestOf(int loop, List<BytecodeLoop> found) {
        int nest = loop;
        for (int i = 0; i < found.size() && found.get(nest).depth() > 1; i++) {
            BytecodeLoop outer = found.get(i);
            if (outer.contains(found.get(nest))
                    && outer.erasedLocals() instanceof Outcome.Done<LoopInterface>) {
                nest = i;
            }
        }
        return nest;
    }

    private Optional<byte[]> assemble() {
        if (replacements.isEmpty()) {
            return Optional.empty();
        }
        byte[] bytes = file.bytes();
        int size = bytes.length + pool.growth();
        for (Replacement replacement : replacements) {
            size += replacement.code.size() - (replacement.end - replacement.start);
        }
        ByteSink out = new ByteSink(size);
        pool.writeHead(out);
        int copied = file.poolEnd();
        for (Replacement replacement : replacements) {
            out.write(bytes, copied, replacement.start - copied);
            out.append(replacement.code);
            copied = replacement.end;
        }
        out.write(bytes, copied, bytes.length - copied);
        return Optional.of(out.toByteArray());
    }
}
