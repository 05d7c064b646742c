package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.IFEQ;

/**
 * Picks out the methods that jump back over an access to a primitive array or a view, or a call of
 * an accessor, in one pass over their bytes. Most methods do not, and are looked at no further.
 */
public final class LoopScreen {
    private LoopScreen() {}

    /** Whether a method may have a loop that {@link BytecodeLoop#isCandidate} accepts. */
    public static boolean passes(RawMethod method) {
        int lastAccess = -1;
        int lastCall = -1;
        for (int pc = 0; pc < method.size(); pc = method.next(pc)) {
            int opcode = method.opcodeAt(pc);
            if (opcode < IFEQ) {
                lastAccess = Bytecodes.accessesPrimitiveArray(opcode) ? pc : lastAccess;
            } else if (Bytecodes.isCall(opcode)) {
                lastCall = pc;
            } else if (Bytecodes.isJump(opcode) && method.jumpTargetAt(pc) <= pc) {
                int target = method.jumpTargetAt(pc);
                if (target <= lastAccess) {
                    return true;
                }
                if (target <= lastCall && callsAccessor(method, target, pc)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean callsAccessor(RawMethod method, int from, int to) {
        for (int pc = from; pc < to; pc = method.next(pc)) {
            int opcode = method.opcodeAt(pc);
            if (Bytecodes.isCall(opcode)) {
                Member callee = method.memberAt(pc);
                if (ViewCall.accessesMemory(opcode, callee)
                        || CallShapes.isAccessor(opcode, callee)) {
                    return true;
                }
            }
        }
        return false;
    }
}
