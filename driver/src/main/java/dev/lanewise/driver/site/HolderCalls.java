package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.LoopInterface;
import java.util.function.Predicate;

/**
 * The calls in a rewritten jar, which go to static methods of a holder in the class's package:
 * {@code state = Holder.site7(a, b, i)}, and {@code Holder.live7()}.
 */
public final class HolderCalls extends SiteCalls {
    private final String holder;
    private final Predicate<LoopId> chosen;

    /** The holder's name has slashes. Only the chosen loops get calls. */
    public HolderCalls(String holder, Predicate<LoopId> chosen) {
        this.holder = holder;
        this.chosen = chosen;
    }

    public static String siteName(int site) {
        return "site" + site;
    }

    public static String liveName(int site) {
        return "live" + site;
    }

    @Override
    Outcome<LoopInterface> passed(BytecodeLoop loop, LoopId id) {
        return chosen.test(id)
                ? loop.locals()
                : new Refusal(Kind.COST, loop.line(), "it has no kernel").outcome();
    }

    @Override
    int writeAdvance(Snippet code, int site, Signature signature, int scratch) {
        signature.pushInputs(code);
        code.visitMethodInsn(INVOKESTATIC, holder, siteName(site), signature.descriptor(), false);
        return signature.stackSlots();
    }

    @Override
    void writeIsLive(Snippet code, int site) {
        code.visitMethodInsn(INVOKESTATIC, holder, liveName(site), "()Z", false);
    }
}
