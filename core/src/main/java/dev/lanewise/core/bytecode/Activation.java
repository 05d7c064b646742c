package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.Iteration.Link;
import dev.lanewise.core.bytecode.Operand.Reference;
import dev.lanewise.core.bytecode.Survey.Restart;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Translates one run through a method: an iteration of the loop, or a call that is inlined into it.
 *
 * <p>Only the paths that get to the end, which is the loop's header or a return, are translated.
 * One pass in reverse postorder meets every path into a block before the block, but for the back
 * edges of an {@link InnerLoop}, and adds a phi only where live values differ. Whatever leaves
 * those paths, by a jump, by throwing or by meeting an obstacle, is left to Java.
 */
final class Activation {
    /** How deep inlined calls may nest, which bounds this class's recursion too. */
    private static final int MAX_DEPTH = 6;

    /** The most instructions that a callee may have on its paths to a return. */
    private static final int MAX_CALLEE = 200;

    /** A path into a block, with the frame that it brings. */
    private record Arrival(Link link, FrameState frame) {}

    private final Translation translation;
    private final Iteration ir;
    private final MethodCode code;
    private final List<CodeBlock> region;
    private final BitSet liveAtEnd;
    private final Liveness liveness;

    /** The calls that lead here, starting with the one in the loop. */
    private final List<Instruction> calls;

    /** For each block from which the end can be reached. */
    private final Map<CodeBlock, List<Arrival>> arrivals = new HashMap<>();

    private final List<Arrival> ends = new ArrayList<>();

    private Activation(
            Translation translation,
            MethodCode code,
            List<CodeBlock> region,
            BitSet liveAtEnd,
            List<Instruction> calls) {
        this.translation = translation;
        this.code = code;
        this.region = region;
        this.liveAtEnd = liveAtEnd;
        this.calls = calls;
        ir = translation.ir;
        liveness = new Liveness(region, liveAtEnd);
        Set<CodeBlock> passable = new HashSet<>(region);
        passable.removeIf(
                block ->
                        translation.survey.isLeftToJava(calls, block)
                                || (!calls.isEmpty() && block.isHeader));
        List<CodeBlock> last =
                region.stream().filter(passable::contains).filter(this::mayEnd).toList();
        for (CodeBlock block : Graphs.postorder(last, block -> before(block, passable))) {
            arrivals.put(block, new ArrayList<>());
        }
    }

    private boolean mayEnd(CodeBlock block) {
        return block.last().isBetween(IRETURN, RETURN)
                || Stream.of(block.successors).anyMatch(this::isLatch);
    }

    private static List<CodeBlock> before(CodeBlock block, Set<CodeBlock> among) {
        return Stream.of(block.predecessors)
                .filter(from -> among.contains(from) && from.leadsTo(block))
                .toList();
    }

    /** Translates an iteration, and returns the frame in which it gets back to the header. */
    static FrameState iterate(
            Translation translation, BytecodeLoop loop, BitSet stateSlots, FrameState frame)
            throws Untranslatable, Restart {
        return new Activation(
                        translation,
                        loop.code,
                        List.of(loop.cycle.iteration),
                        stateSlots,
                        List.of())
                .run(frame, "latch");
    }

    /** Whether going to a block ends the iteration. */
    private boolean isLatch(CodeBlock target) {
        return calls.isEmpty() && target == region.getFirst();
    }

    private FrameState run(FrameState start, String endName) throws Untranslatable, Restart {
        InnerLoop inner = null;
        for (CodeBlock block : region) {
            List<Arrival> paths = arrivals.get(block);
            if (paths != null && block == region.getFirst()) {
                translateOrLeave(block, start);
            } else if (paths != null && !paths.isEmpty()) {
                FrameState frame = join("body", paths, block, liveness.at(block));
                if (block.isHeader) {
                    paths.clear();
                    inner = new InnerLoop(block, liveness.at(block), translation.builder, frame);
                }
                translateOrLeave(block, frame);
            }
            if (inner != null && inner.endsWith(block)) {
                close(inner);
            }
        }
        if (ends.isEmpty()) {
            throw whyNoPathEnds();
        }
        return join(endName, ends, region.getFirst(), liveAtEnd);
    }

    private void close(InnerLoop inner) throws Untranslatable {
        List<Arrival> backEdges = Objects.requireNonNull(arrivals.get(inner.header));
        if (backEdges.isEmpty()) {
            throw whyNoPathEnds();
        }
        inner.close(join("latch", backEdges, inner.header, liveness.at(inner.header)));
    }

    /** The latest obstacle is the one that closed the last path. */
    private Untranslatable whyNoPathEnds() {
        List<Refusal> obstacles = translation.survey.obstaclesIn(calls);
        if (!obstacles.isEmpty()) {
            return new Untranslatable(obstacles.getLast());
        }
        if (calls.isEmpty()) {
            return new Untranslatable(Kind.SHAPE, "the loop never repeats");
        }
        boolean loops = region.stream().anyMatch(block -> block.isHeader);
        return new Untranslatable(
                Kind.CALL, loops ? "the loop contains a loop" : "the loop never returns");
    }

    private void translateOrLeave(CodeBlock block, FrameState frame)
            throws Untranslatable, Restart {
        try {
            translate(block, frame);
        } catch (Untranslatable obstacle) {
            if (obstacle.isFatal() && calls.isEmpty()) {
                throw obstacle;
            }
            translation.survey.leaveToJava(calls, block, obstacle.at(translation.line()));
            throw new Restart();
        }
    }

    private void moveTo(Instruction instruction) {
        translation.moveTo(calls.isEmpty() ? instruction : calls.getFirst());
    }

    private void translate(CodeBlock block, FrameState frame) throws Untranslatable, Restart {
        Translator translator = new Translator(code, translation);
        for (Instruction instruction : Branches.straightPart(block)) {
            moveTo(instruction);
            if (instruction.isBetween(IRETURN, RETURN)) {
                leave(frame);
                return;
            } else if (Obstacles.isOpaqueCall(instruction.node())) {
                inline(instruction, frame);
            } else {
                Obstacles.blameCallForArgument(instruction, block);
                translator.translate(instruction, frame);
            }
        }
        moveTo(block.last());
        Branches.Fork fork = new Branches(translation).fork(block, frame);

        // The two edges of a branch must differ, and all ways out are one.
        Map<CodeBlock, Link> links = new HashMap<>();
        Link otherwise = links.computeIfAbsent(fork.otherwise(), to -> link(to, frame));
        Map<Link, Value> tests = new LinkedHashMap<>();
        fork.conditions()
                .forEach(
                        (target, condition) ->
                                tests.merge(
                                        links.computeIfAbsent(target, to -> link(to, frame)),
                                        condition,
                                        ir::or));
        tests.remove(otherwise);
        branchInTurn(List.copyOf(tests.entrySet()), otherwise);
    }

    /** Returns from a callee with nothing but the result on the stack. */
    private void leave(FrameState frame) throws Untranslatable {
        Type type = Type.getReturnType(code.raw.descriptor());
        Operand result = type.getSize() == 0 ? null : frame.pop();
        frame.stack().clear();
        if (result instanceof Operand.Primitive(var value)) {
            frame.push(ir.narrow(value, type.getDescriptor()));
        } else if (result != null) {
            frame.push(result);
        }
        ir.jump(arrive(ends, frame));
    }

    private void inline(Instruction instruction, FrameState frame) throws Untranslatable, Restart {
        MethodInsnNode call = (MethodInsnNode) instruction.node();
        try {
            if (calls.size() == MAX_DEPTH) {
                throw new Untranslatable(
                        Kind.LIMIT, "the loop lies over " + MAX_DEPTH + " calls deep");
            }
            FrameState inner = frame.call(call);
            Reference receiver =
                    call.getOpcode() == INVOKESTATIC ? null : FrameState.reference(inner.local(0));
            MethodCode body =
                    translation.callees.resolve(
                            call, code.owner(), receiver, translation.invariants);
            List<Instruction> path = Stream.concat(calls.stream(), Stream.of(instruction)).toList();
            Activation callee =
                    new Activation(translation, body, List.of(body.blocks()), new BitSet(), path);
            callee.checkSize();
            frame.resume(callee.run(inner, "returned"));
        } catch (Untranslatable cause) {
            throw Obstacles.inside(call, cause);
        }
    }

    private void checkSize() throws Untranslatable {
        if (!arrivals.containsKey(region.getFirst())) {
            return;
        }
        int size = arrivals.keySet().stream().mapToInt(CodeBlock::size).sum();
        if (size > MAX_CALLEE) {
            throw new Untranslatable(
                    Kind.LIMIT, "the loop has over " + MAX_CALLEE + " instructions");
        }
        translation.countInlined(size);
    }

    private void branchInTurn(List<Map.Entry<Link, Value>> tests, Link otherwise) {
        if (tests.isEmpty()) {
            ir.jump(otherwise);
            return;
        }
        for (Map.Entry<Link, Value> test : tests.subList(0, tests.size() - 1)) {
            Link next = new Link();
            ir.branch(test.getValue(), test.getKey(), next);
            ir.begin("case", List.of(next));
        }
        ir.branch(tests.getLast().getValue(), tests.getLast().getKey(), otherwise);
    }

    private Link link(CodeBlock target, FrameState frame) {
        List<Arrival> known = isLatch(target) ? ends : arrivals.get(target);
        if (known != null) {
            return arrive(known, frame);
        }
        if (calls.isEmpty() ? region.contains(target) : target.last().opcode() != ATHROW) {
            translation.handOffLines.add(translation.line());
        }
        return ir.exit;
    }

    private static Link arrive(List<Arrival> paths, FrameState frame) {
        paths.add(new Arrival(new Link(), frame));
        return paths.getLast().link();
    }

    /** Starts the IR block in which paths meet, and merges their frames. */
    private FrameState join(String name, List<Arrival> paths, CodeBlock block, BitSet live) {
        moveTo(block.first());
        ir.begin(name, paths.stream().map(Arrival::link).toList());
        FrameState joined = new FrameState();
        for (int slot : live.stream().toArray()) {
            Operand merged = merge(paths, frame -> frame.local(slot));
            if (merged instanceof Operand.Primitive(var value)) {
                value.named(code.nameOf(slot, block.start));
            }
            joined.setLocal(slot, merged);
        }
        FrameState first = paths.getFirst().frame();
        while (joined.stack().size() < first.stack().size()) {
            int depth = joined.stack().size();
            joined.stack().add(merge(paths, frame -> frame.stack().get(depth)));
        }
        for (Source field : first.fields().keySet()) {
            joined.fields().put(field, mergeValues(paths, frame -> frame.field(field)));
        }
        return joined;
    }

    private Operand merge(List<Arrival> paths, Function<FrameState, Operand> place) {
        Operand first = place.apply(paths.getFirst().frame());
        if (first instanceof Operand.Primitive) {
            return new Operand.Primitive(
                    mergeValues(paths, frame -> ((Operand.Primitive) place.apply(frame)).value()));
        }
        boolean agree = paths.stream().allMatch(path -> place.apply(path.frame()).equals(first));
        return agree ? first : new Operand.Varying();
    }

    private Value mergeValues(List<Arrival> paths, Function<FrameState, Value> place) {
        return ir.merge(
                paths.stream().map(Arrival::link).toList(),
                paths.stream().map(path -> place.apply(path.frame())).toList());
    }
}
