package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.IFNULL;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.Detours;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.core.bytecode.RawMethod;
import java.util.BitSet;
import java.util.Optional;

/**
 * Puts a call in front of the loops of one method, as far as its size allows.
 *
 * <pre>
 *   entry:  header          entry:  state = site(inputs)
 *           ...        =>   repeat: header
 *           goto entry              ...
 *                                   goto repeat
 * </pre>
 *
 * Only the back edges move; see {@link Reentry} for those that follow a rare path.
 */
final class CallInserter {
    /** HotSpot inlines no longer method. */
    private static final int INLINING_LIMIT = 325;

    /** HotSpot compiles no longer method. */
    private static final int COMPILATION_LIMIT = 8000;

    /** In a longer method, a jump might need a wider form and a new frame. */
    private static final int JUMP_LIMIT = Short.MAX_VALUE;

    /** A method with more stack or locals than this might not have room for a call's. */
    private static final int SLOT_LIMIT = 65_000;

    private final RawMethod method;
    private final ConstantPool pool;
    private final SiteCalls calls;
    private final boolean force;
    private final CodeEditor editor;
    private final BitSet reentered = new BitSet();

    /** An upper bound, since a switch that moves may need more padding. */
    private int size;

    private int extraStack;

    CallInserter(RawMethod method, ConstantPool pool, SiteCalls calls, boolean force) {
        this.method = method;
        this.pool = pool;
        this.calls = calls;
        this.force = force;
        editor = new CodeEditor(method, pool);
        size = CodeEditor.movedSize(method, 0, method.size());
    }

    /** Inserts the call of a site, or leaves the loop alone and says why. */
    Outcome<LoopInterface> insert(BytecodeLoop loop, LoopId id, int site) {
        Outcome<LoopInterface> passed = calls.passed(loop, id);
        if (!(passed instanceof Outcome.Done<LoopInterface> done)) {
            return passed;
        }
        if (!pool.hasRoomForALoop()
                || Math.max(method.maxLocals(), method.maxStack()) > SLOT_LIMIT) {
            return refuse(loop, "the class file has no room for a call; split the class");
        }
        Signature signature = new Signature(done.value());
        Snippet call = new Snippet(pool);
        int stack = calls.writeAdvance(call, site, signature, method.maxLocals());
        if (!signature.locals().isStatePacked()) {
            call.visitInsn(DUP);
            call.visitVarInsn(ASTORE, method.maxLocals());
            call.skipIf(IFNULL);
            call.visitVarInsn(ALOAD, method.maxLocals());
        }
        signature.writeBack(call);
        if (call.fallibleSize() > 0 && editor.canCatchAt(loop.header())) {
            call.addHandler();
        }
        int limit = limitFor(loop);
        int bridge = loop.bodyFallsIntoHeader() ? CodeEditor.JUMP_BYTES : 0;
        if (!grow(call.size() + bridge, limit)) {
            return refuse(
                    loop,
                    "a call would take the method past the JVM's limit of "
                            + limit
                            + " bytes; move the loop to a method of its own");
        }
        editor.insert(loop, call);
        extraStack = Math.max(extraStack, stack);
        leadBack(loop, site, limit);
        return passed;
    }

    private boolean grow(int bytes, int limit) {
        boolean fits = size + bytes <= limit;
        size += fits ? bytes : 0;
        return fits;
    }

    /**
     * A nest of loops gains far more from an inner kernel than from being inlined. An outer loop is
     * less likely to get a kernel, and comes last.
     */
    private int limitFor(BytecodeLoop loop) {
        boolean staysInlinable =
                loop.isInnermost()
                        ? method.size() <= INLINING_LIMIT && loop.depth() == 1
                        : size <= INLINING_LIMIT;
        if (staysInlinable && !force) {
            return INLINING_LIMIT;
        }
        return method.size() <= COMPILATION_LIMIT ? COMPILATION_LIMIT : JUMP_LIMIT;
    }

    private void leadBack(BytecodeLoop loop, int site, int limit) {
        Optional<Detours> detours = loop.detours();
        if (detours.isPresent()) {
            Snippet isLive = new Snippet(pool);
            calls.writeIsLive(isLive, site);
            Optional<Reentry> reentry =
                    Reentry.of(method, loop.header(), detours.orElseThrow(), isLive);
            if (reentry.isPresent() && grow(reentry.orElseThrow().size(method), limit)) {
                editor.insert(reentry.orElseThrow());
                reentered.set(loop.ordinal());
            }
        }
    }

    /** Whether a loop has been given a {@link Reentry}. */
    boolean isReentered(BytecodeLoop loop) {
        return reentered.get(loop.ordinal());
    }

    /** The method's new {@code Code} attribute, unless no loop has got a call. */
    Optional<ByteSink> finish() {
        return extraStack == 0
                ? Optional.empty()
                : Optional.of(editor.write(method.maxStack() + extraStack, method.maxLocals() + 1));
    }

    private static Outcome<LoopInterface> refuse(BytecodeLoop loop, String message) {
        return new Refusal(Kind.LIMIT, loop.line(), message).outcome();
    }
}
