package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;

/** A loop of a method, as {@link LoopFinder} found it. {@link LoopReader} translates it. */
public final class BytecodeLoop {
    private static final String REASSOCIATE = "Ldev/lanewise/runtime/Reassociate;";

    final MethodCode code;
    final Cycle cycle;
    private final int ordinal;
    private final int depth;
    private final Outcome<LoopInterface> locals;

    BytecodeLoop(
            MethodCode code, Cycle cycle, int ordinal, int depth, Outcome<LoopInterface> locals) {
        this.code = code;
        this.cycle = cycle;
        this.ordinal = ordinal;
        this.depth = depth;
        this.locals = locals;
    }

    /** The number of the method's loops whose headers come earlier in its code. */
    public int ordinal() {
        return ordinal;
    }

    /** The instruction that starts each iteration. Its labels and its frame lie just before it. */
    public AbstractInsnNode header() {
        return cycle.header().first().node();
    }

    /** The header's source line, or 0 if unknown. */
    public int line() {
        return cycle.header().first().line();
    }

    /** 1 for an outermost loop. */
    public int depth() {
        return depth;
    }

    public boolean isInnermost() {
        return cycle.innerHeaders().isEmpty();
    }

    /** Whether another loop of the method is this one or lies within it. */
    public boolean contains(BytecodeLoop other) {
        return cycle.body().contains(other.cycle.header());
    }

    /** Whether an iteration, inner loops included, may access a primitive array or a view. */
    public boolean touchesPrimitiveMemory() {
        for (Instruction instruction : cycle.instructions()) {
            if (instruction.accessesPrimitiveMemory()) {
                return true;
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
        return isInnermost() ? Detours.of(cycle) : Optional.empty();
    }

    /** The same loop with its short inner loops unrolled. */
    BytecodeLoop unrolled() {
        return new BytecodeLoop(code, Unrolling.of(cycle), ordinal, depth, locals);
    }

    /** Whether its method or its class is annotated with {@code @Reassociate}. */
    boolean allowsReordering() {
        return Stream.of(
                        Optional.ofNullable(code.method.invisibleAnnotations),
                        Optional.ofNullable(code.owner.invisibleAnnotations))
                .flatMap(Optional::stream)
                .flatMap(List::stream)
                .anyMatch(annotation -> annotation.desc.equals(REASSOCIATE));
    }

    /** The jumps and switches outside the loop that have the header as a target. */
    public List<AbstractInsnNode> entryJumps() {
        List<AbstractInsnNode> jumps = new ArrayList<>();
        for (CodeBlock from : cycle.header().predecessors) {
            AbstractInsnNode last = from.last().node();
            List<CodeBlock> targets =
                    from.successors.subList(0, Instruction.targetsOf(last).size());
            if (!cycle.body().contains(from)
                    && targets.contains(cycle.header())
                    && !jumps.contains(last)) {
                jumps.add(last);
            }
        }
        return jumps;
    }

    /**
     * Whether the method's start, or code outside the loop, runs on into the header. Where the test
     * is laid out at the bottom, it is the loop's own body that does.
     */
    public boolean isEnteredByFallThrough() {
        CodeBlock header = cycle.header();
        for (CodeBlock from : header.predecessors) {
            if (from.last().position() + 1 == header.start && from.last().fallsThrough()) {
                return !cycle.body().contains(from);
            }
        }
        return header.start == 0;
    }

    /** What a call in front of the loop would pass and take back, or why there can be none. */
    public Outcome<LoopInterface> locals() {
        return locals;
    }
}
