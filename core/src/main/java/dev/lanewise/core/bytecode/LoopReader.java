package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.Iteration.Link;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Opcodes;

/**
 * Translates a bytecode loop to a {@link JavaLoop}.
 *
 * <p>Only the paths from the header back to it are translated. One pass in reverse postorder meets
 * every path into a block before the block, but for the back edges of an {@link InnerLoop}, and
 * adds a phi only where live values differ. Whatever leaves those paths, by a jump or by throwing,
 * is left to Java.
 */
public final class LoopReader {
    /** A path into a block, with the frame that it brings. */
    private record Arrival(Link link, FrameState frame) {}

    private final MethodCode code;
    private final Cycle cycle;
    private final LoopInterface locals;
    private final IrBuilder builder;
    private final Iteration ir;
    private final Invariants invariants;
    private final Liveness liveness;

    /** For each block of the iteration. The header's are the back edges. */
    private final Map<CodeBlock, List<Arrival>> arrivals = new HashMap<>();

    private int line;

    private LoopReader(BytecodeLoop loop, LoopInterface locals, String name) {
        this.locals = locals;
        code = loop.code;
        cycle = loop.cycle;
        Scalar result = locals.isStatePacked() ? Scalar.I64 : Scalar.VOID;
        builder = new IrBuilder(new Function(name, result));
        ir = new Iteration(builder);
        invariants = new Invariants(builder.function());
        liveness = new Liveness(cycle.iteration(), stateSlots());
        cycle.iteration().forEach(block -> arrivals.put(block, new ArrayList<>()));
    }

    /** Reads a loop into a function that has its method's name. */
    public static Outcome<JavaLoop> read(BytecodeLoop loop) {
        return read(loop, loop.code.method.name);
    }

    public static Outcome<JavaLoop> read(BytecodeLoop loop, String name) {
        return loop.locals().then(locals -> new LoopReader(loop, locals, name).attempt(loop));
    }

    private Outcome<JavaLoop> attempt(BytecodeLoop loop) {
        try {
            refuseCalls();
            translateLoop();
            if (!loop.touchesPrimitiveArrays()) {
                throw new Untranslatable(Kind.ACCESS, "the loop touches no primitive array");
            }
            return Outcome.of(new JavaLoop(locals, builder.function(), invariants.arguments()));
        } catch (Untranslatable obstacle) {
            return obstacle.at(line).outcome();
        }
    }

    /** A call is a better explanation than whatever builds its arguments, so it is named first. */
    private void refuseCalls() throws Untranslatable {
        for (Instruction instruction : cycle.instructions()) {
            if (Obstacles.isOpaqueCall(instruction.node())) {
                moveTo(instruction);
                throw Obstacles.of(instruction.node());
            }
        }
    }

    private BitSet stateSlots() {
        BitSet slots = new BitSet();
        locals.state().forEach(local -> slots.set(local.slot()));
        return slots;
    }

    private void moveTo(Instruction instruction) {
        line = instruction.line();
        builder.atLine(line);
    }

    private void translateLoop() throws Untranslatable {
        CodeBlock header = cycle.header();
        moveTo(header.first());
        FrameState frame = new FrameState();
        for (Local input : locals.inputs()) {
            frame.setLocal(
                    input.slot(), invariants.read(new Source.Variable(input), nameOf(input)));
        }
        Block loop = builder.function().addBlock("header");
        jumpWithState(loop, frame);
        for (Local local : locals.state()) {
            Value phi = builder.addPhi(loop, Invariants.typeOf(local.descriptor()));
            frame.setLocal(local.slot(), new Operand.Primitive(phi.named(nameOf(local))));
        }
        builder.moveTo(loop);
        InnerLoop inner = null;
        for (CodeBlock block : cycle.iteration()) {
            FrameState start = block == header ? frame : join("body", block, liveness.at(block));
            if (block != header && Cycle.isHeader(block)) {
                arrivals.put(block, new ArrayList<>());
                inner = new InnerLoop(block, liveness.at(block), builder, start);
            }
            translateBlock(block, start);
            if (inner != null && inner.endsWith(block)) {
                inner.close(join("latch", inner.header, liveness.at(inner.header)));
            }
        }
        jumpWithState(loop, join("latch", header, stateSlots()));
        invariants.fetchUnusedReferences();
        ir.begin("exit", List.of(ir.exit));
        handBack(loop.phis());
        ir.finish();
    }

    /** Messages mention references, so one gets a name even without debug information. */
    private String nameOf(Local local) {
        String name = code.nameOf(local.slot(), cycle.header().start);
        if (!name.isEmpty() || !local.isReference()) {
            return name;
        }
        boolean isStatic = (code.method.access & Opcodes.ACC_STATIC) != 0;
        return local.slot() == 0 && !isStatic ? "this" : "local" + local.slot();
    }

    private void jumpWithState(Block header, FrameState frame) {
        builder.jump(
                header,
                locals.state().stream()
                        .map(local -> frame.primitive(local.slot()))
                        .toArray(Value[]::new));
    }

    private void translateBlock(CodeBlock block, FrameState frame) throws Untranslatable {
        Translator translator = new Translator(code, ir, invariants);
        for (Instruction instruction : Branches.straightPart(block)) {
            moveTo(instruction);
            translator.translate(instruction, frame);
        }
        moveTo(block.last());
        Branches.Fork fork = new Branches(ir, invariants).fork(block, frame);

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
        List<Arrival> known = arrivals.get(target);
        if (known == null) {
            return ir.exit;
        }
        known.add(new Arrival(new Link(), frame));
        return known.getLast().link();
    }

    /** Starts the IR block in which the paths to a block meet, and merges their frames. */
    private FrameState join(String name, CodeBlock block, BitSet live) {
        List<Arrival> paths = Objects.requireNonNull(arrivals.get(block));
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
        while (joined.stack().size() < paths.getFirst().frame().stack().size()) {
            int depth = joined.stack().size();
            joined.stack().add(merge(paths, frame -> frame.stack().get(depth)));
        }
        return joined;
    }

    private Operand merge(
            List<Arrival> paths, java.util.function.Function<FrameState, Operand> place) {
        List<Operand> operands = paths.stream().map(path -> place.apply(path.frame())).toList();
        Operand first = operands.getFirst();
        if (operands.stream().allMatch(first::equals)) {
            return first;
        }
        if (!(first instanceof Operand.Primitive(var value))) {
            return new Operand.Varying();
        }
        for (int index = 0; index < paths.size(); index++) {
            paths.get(index)
                    .link()
                    .arguments
                    .add(((Operand.Primitive) operands.get(index)).value());
        }
        return new Operand.Primitive(builder.addPhi(builder.block(), value.type()));
    }

    /** Returns the state in the form that {@link LoopInterface#isStatePacked} describes. */
    private void handBack(List<Value> state) {
        List<Value> words = state.stream().map(this::toLong).toList();
        if (locals.isStatePacked()) {
            builder.ret(
                    switch (words.size()) {
                        case 0 -> ir.i64(0);
                        case 1 -> words.getFirst();
                        default -> ir.or(words.get(0), ir.binary(BinaryOp.SHL, words.get(1), 32));
                    });
            return;
        }
        Value buffer = invariants.stateBuffer();
        for (int index = 0; index < words.size(); index++) {
            ir.store(ir.offset(buffer, ir.i64(index), Long.BYTES), words.get(index));
        }
        builder.ret(null);
    }

    private Value toLong(Value value) {
        Scalar type = value.type().element();
        Value bits =
                type.isFloat()
                        ? ir.cast(CastOp.BITCAST, value, Scalar.integer(type.bits()))
                        : value;
        return ir.resize(bits, Scalar.I64, false);
    }
}
