package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.LoopInterface;
import java.util.List;
import java.util.Optional;

/**
 * The agent's calls, which go through {@link Gates}:
 *
 * <pre>{@code
 * MethodHandle site = Holder.GATES.enter(7, a, b);
 * if (site != null) state = (long) site.invokeExact((Object) a, (Object) b, i);
 * }</pre>
 *
 * The JVM links that call when it first runs, which takes heap and stack that the loop would not.
 */
public final class GatedCalls extends SiteCalls {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String HANDLE = "java/lang/invoke/MethodHandle";

    /** By the number of references that it takes, the descriptor of {@link Gates#enter}. */
    private static final String[] ENTER = new String[Gates.MOST_REFERENCES + 1];

    static {
        for (int count = 0; count < ENTER.length; count++) {
            ENTER[count] = "(I" + OBJECT.repeat(count) + ")L" + HANDLE + ";";
        }
    }

    /**
     * Where a site's switch is.
     *
     * @param holder the internal name of an instance of {@link GateHolder}
     */
    public record Address(String holder, int gate) {}

    /** Gives the sites of one class their switches. */
    public interface Directory {
        /** Why the class can have no switch, if it cannot. */
        Optional<String> obstacle();

        /** The same site always has the same address. */
        Address addressOf(int site);
    }

    private final String gates;
    private final String gatesDescriptor;
    private final Directory directory;

    /** The name is the internal one that {@link Gates} has been given in this JVM. */
    public GatedCalls(String gates, Directory directory) {
        this.gates = gates;
        gatesDescriptor = "L" + gates + ";";
        this.directory = directory;
    }

    @Override
    Outcome<LoopInterface> passed(BytecodeLoop loop, LoopId id) {
        Optional<String> obstacle = directory.obstacle();
        return obstacle.isPresent()
                ? new Refusal(Kind.HOST, loop.line(), obstacle.orElseThrow()).outcome()
                : loop.erasedLocals();
    }

    @Override
    int writeAdvance(Snippet code, int site, Signature signature, int scratch) {
        pushGate(code, site);
        // The locals that are declared last are the likeliest to be the arrays that the loop walks.
        List<Local> inputs = signature.locals().inputs();
        int references = 0;
        for (int i = inputs.size() - 1; i >= 0 && references < Gates.MOST_REFERENCES; i--) {
            if (inputs.get(i).isReference()) {
                code.visitVarInsn(ALOAD, inputs.get(i).slot());
                references++;
            }
        }
        code.visitMethodInsn(INVOKEVIRTUAL, gates, "enter", ENTER[references], false);
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, scratch);
        code.skipIf(IFNULL);
        code.visitVarInsn(ALOAD, scratch);
        signature.pushInputs(code);
        code.visitMethodInsn(INVOKEVIRTUAL, HANDLE, "invokeExact", signature.descriptor(), false);
        code.endFallible();
        return Math.max(2 + references, 1 + signature.stackSlots());
    }

    @Override
    void writeIsLive(Snippet code, int site) {
        pushGate(code, site);
        code.visitMethodInsn(INVOKEVIRTUAL, gates, "isLive", "(I)Z", false);
    }

    private void pushGate(Snippet code, int site) {
        Address address = directory.addressOf(site);
        code.visitFieldInsn(GETSTATIC, address.holder, "GATES", gatesDescriptor);
        code.push(address.gate);
    }
}
