package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loop of a method, as {@link LoopFinder} found it. {@link LoopReader} translates it. Places in
 * the code are given as {@link RawMethod} gives them.
 */
public final class BytecodeLoop {
    private static final String REASSOCIATE = "Ldev/lanewise/runtime/Reassociate;";

    final MethodCode code;
    final Cycle cycle;
    private final LocalTypes types;
    private final int ordinal;
    private final int depth;
    private final Outcome<LoopInterface> erasedLocals;

    BytecodeLoop(
            Cycle cycle, LocalTypes types, int ordinal, int depth, Outcome<LoopInterface> erased) {
        code = cycle.header.code;
        this.cycle = cycle;
        this.types = types;
        this.ordinal = ordinal;
        this.depth = depth;
        erasedLocals = erased;
    }

    /** The number of the method's loops whose headers come earlier in its code. */
    public int ordinal() {
        return ordinal;
    }

    /** The instruction that starts each iteration. */
    public int header() {
        return code.pc(cycle.header.start);
    }

    /** The header's source line, or 0 if unknown. */
    public int line() {
        return cycle.header.line();
    }

    /** 1 for an outermost loop. */
    public int depth() {
        return depth;
    }

    public boolean isInnermost() {
        return cycle.isInnermost();
    }

    /** Whether another loop of the method is this one or lies within it. */
    public boolean contains(BytecodeLoop other) {
        return cycle.contains(other.cycle.header);
    }

    /** Whether an iteration, inner loops included, may access a primitive array or a view. */
    public boolean touchesPrimitiveMemory() {
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.start; position < block.end; position++) {
                int opcode = code.opcode(position);
                if (Bytecodes.accessesPrimitiveArray(opcode)
                        || (Bytecodes.isCall(opcode)
                                && ViewCall.accessesMemory(opcode, code.member(position)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether it gets a call: it touches primitive arrays, or looks as if its callees did. */
    public boolean isCandidate() {
        return touchesPrimitiveMemory() || (isInnermost() && CallShapes.callsAccessors(cycle));
    }

    /** The paths after which an innermost loop should try its kernel again, if it has any. */
    public Optional<Detours> detours() {
        return isInnermost() ? Detours.of(cycle, types) : Optional.empty();
    }

    /** The same loop with its short inner loops unrolled. */
    BytecodeLoop unrolled() {
        return new BytecodeLoop(Unrolling.of(cycle), types, ordinal, depth, erasedLocals);
    }

    /** Whether its method or its class is annotated with {@code @Reassociate}. */
    boolean allowsReordering() {
        return allowsReordering(code);
    }

    static boolean allowsReordering(MethodCode code) {
        MethodTree tree = code.raw.tree();
        return Stream.of(
                        Optional.ofNullable(tree.method().invisibleAnnotations),
                        Optional.ofNullable(tree.owner().invisibleAnnotations))
                .flatMap(Optional::stream)
                .flatMap(List::stream)
                .anyMatch(annotation -> annotation.desc.equals(REASSOCIATE));
    }

    /** Whether a jump to the header, from the instruction at a place, starts another iteration. */
    public boolean repeatsFrom(int pc) {
        for (CodeBlock from : cycle.header.predecessors) {
            if (from.lastPc() == pc) {
                return cycle.contains(from);
            }
        }
        return false;
    }

    /** Whether the test is laid out at the bottom, so that the body runs on into the header. */
    public boolean bodyFallsIntoHeader() {
        for (CodeBlock from : cycle.header.predecessors) {
            if (from.fallsInto(cycle.header)) {
                return cycle.contains(from);
            }
        }
        return false;
    }

    /**
     * What a call in front of the loop would pass and take back, or why there can be none. Every
     * reference is an {@code Object}, which is much quicker to find out than {@link #locals}.
     */
    public Outcome<LoopInterface> erasedLocals() {
        return erasedLocals;
    }

    /** The same with the types of arrays. */
    public Outcome<LoopInterface> locals() {
        return erasedLocals.then(erased -> types.refine(erased, cycle));
    }
}
