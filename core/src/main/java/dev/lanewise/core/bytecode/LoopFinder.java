package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds a method's loops and their interfaces. It runs as classes load, and loads none itself. */
public final class LoopFinder {
    /** The JVM allows a call 255; the rest are left to the call site. */
    private static final int MAX_INPUT_SLOTS = 250;

    private static final int MAX_INSTRUCTIONS = 2000;

    private final MethodCode code;
    private final Liveness liveness;
    private final LocalTypes types;
    private final boolean hasSubroutines;

    private LoopFinder(MethodCode code) {
        this.code = code;
        liveness = new Liveness(code.blocks(), new BitSet());
        types = new LocalTypes(code);
        hasSubroutines = code.hasSubroutines();
    }

    /**
     * The loops of a method, by ordinal. For calls with their interfaces to verify, the class must
     * have been read with {@code EXPAND_FRAMES}.
     */
    public static List<BytecodeLoop> find(ClassNode owner, MethodNode method) {
        return jumpsBackward(method.instructions)
                ? new LoopFinder(new MethodCode(owner, method)).loops()
                : List.of();
    }

    private static boolean jumpsBackward(InsnList instructions) {
        for (AbstractInsnNode node : instructions) {
            for (LabelNode target : Instruction.targetsOf(node)) {
                if (instructions.indexOf(target) < instructions.indexOf(node)) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<BytecodeLoop> loops() {
        SortedMap<Integer, Cycle> byPosition = new TreeMap<>();
        int[] depths = new int[code.blocks().size()];
        for (CodeBlock block : code.blocks()) {
            if (Cycle.isHeader(block)) {
                Cycle cycle = Cycle.at(block);
                byPosition.put(block.start, cycle);
                for (CodeBlock member : cycle.body()) {
                    depths[member.rank]++;
                }
            }
        }
        List<BytecodeLoop> loops = new ArrayList<>();
        for (Cycle cycle : byPosition.values()) {
            int depth = depths[cycle.header().rank];
            loops.add(
                    new BytecodeLoop(code, cycle, loops.size(), depth, interfaceOf(cycle, depth)));
        }
        return loops;
    }

    private Outcome<LoopInterface> interfaceOf(Cycle cycle, int depth) {
        CodeBlock header = cycle.header();
        if (depth > 1 && ShortLoop.of(cycle) != null) {
            return refuse(
                    header,
                    Kind.COST,
                    "the loop is too short for a call, and counts as part of the loop around it");
        }
        Optional<Refusal> nested = Nesting.of(cycle).obstacle();
        if (nested.isPresent()) {
            return nested.orElseThrow().outcome();
        }
        if (hasSubroutines) {
            return refuse(
                    header,
                    Kind.SHAPE,
                    "the method uses the obsolete jsr and ret instructions;"
                            + " compile it for Java 6 or later");
        }
        if (!cycle.hasOneEntrance()) {
            return refuse(header, Kind.SHAPE, "the loop can be entered at more than one place");
        }
        if (cycle.iteration().isEmpty()) {
            return refuse(header, Kind.SHAPE, "the loop repeats only after catching an exception");
        }
        List<Instruction> instructions = cycle.instructions();
        if (instructions.size() > MAX_INSTRUCTIONS) {
            return refuse(
                    header,
                    Kind.LIMIT,
                    "the loop has over " + MAX_INSTRUCTIONS + " instructions; split it");
        }
        if (types.isTooCostlyAt(header)) {
            return refuse(
                    header,
                    Kind.LIMIT,
                    "the method is too large to analyze without stack map frames;"
                            + " compile it for Java 7 or later");
        }
        BitSet used = new BitSet();
        BitSet written = cycle.written();
        for (Instruction instruction : instructions) {
            if (instruction.localRead() != Instruction.NO_LOCAL) {
                used.set(instruction.localRead());
            }
        }
        used.or(written);
        used.and(liveness.at(header));
        return interfaceOf(cycle, used, written);
    }

    private Outcome<LoopInterface> interfaceOf(Cycle cycle, BitSet passed, BitSet written) {
        CodeBlock header = cycle.header();
        List<Optional<String>> descriptors = types.at(header);
        List<Local> inputs = new ArrayList<>();
        List<Local> state = new ArrayList<>();
        int slots = 0;
        for (int slot = passed.nextSetBit(0); slot >= 0; slot = passed.nextSetBit(slot + 1)) {
            if (slot >= descriptors.size() || descriptors.get(slot).isEmpty()) {
                String object = code.describe(slot, header.start);
                return refuse(
                        header,
                        Kind.SHAPE,
                        "the loop uses " + object + " before it is constructed");
            }
            Local local = new Local(slot, descriptors.get(slot).orElseThrow());
            if (written.get(slot)
                    && local.isReference()
                    && !cycle.canAvoid(cycle.writersOf(slot))) {
                return refuse(
                        header,
                        Kind.OBJECTS,
                        "the reference in "
                                + code.describe(slot, header.start)
                                + " changes from one iteration to the next");
            }
            inputs.add(local);
            if (written.get(slot) && !local.isReference()) {
                state.add(local);
            }
            slots += local.isWide() ? 2 : 1;
        }
        if (slots > MAX_INPUT_SLOTS) {
            return refuse(
                    header,
                    Kind.LIMIT,
                    "the loop's variables take over " + MAX_INPUT_SLOTS + " slots; split it");
        }
        return Outcome.of(new LoopInterface(List.copyOf(inputs), List.copyOf(state)));
    }

    private static Outcome<LoopInterface> refuse(CodeBlock header, Kind kind, String message) {
        return new Refusal(kind, header.first().line(), message).outcome();
    }
}
