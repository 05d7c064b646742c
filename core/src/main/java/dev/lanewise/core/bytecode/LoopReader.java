package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Translates a bytecode loop to a {@link JavaLoop}. This class makes the header and the exit;
 * {@link Activation} fills in what lies between them.
 */
public final class LoopReader {
    private final BytecodeLoop loop;
    private final MethodCode code;
    private final LoopInterface locals;

    /** The fields that this attempt treats as state, with their names. */
    private final Map<Source, String> fields;

    private final boolean isStatePacked;
    private final Translation translation;
    private final IrBuilder builder;
    private final Iteration ir;
    private final Invariants invariants;

    private LoopReader(
            BytecodeLoop loop, String name, Linkage linkage, Callees callees, Survey survey) {
        this.loop = loop;
        code = loop.code;
        locals = loop.locals().orElseThrow();
        fields = survey.writtenFields();
        isStatePacked = JavaLoop.isPacked(JavaLoop.stateOf(locals, List.copyOf(fields.keySet())));
        Function function = new Function(name, isStatePacked ? Scalar.I64 : Scalar.VOID);
        translation = new Translation(function, linkage, callees, survey, loop.allowsReordering());
        builder = translation.builder;
        ir = translation.ir;
        invariants = translation.invariants;
    }

    /** Reads a loop into a function of the given name. */
    public static Outcome<JavaLoop> read(BytecodeLoop loop, String name, Linkage linkage) {
        return loop.locals().then(_ -> attemptUntilSettled(loop.unrolled(), name, linkage));
    }

    private static Outcome<JavaLoop> attemptUntilSettled(
            BytecodeLoop loop, String name, Linkage linkage) {
        Callees callees = new Callees(linkage);
        Survey survey = new Survey();
        leaveReferenceWritesToJava(loop, survey);
        while (!survey.isExhausted()) {
            LoopReader reader = new LoopReader(loop, name, linkage, callees, survey);
            try {
                return Outcome.of(reader.attempt());
            } catch (Untranslatable obstacle) {
                return obstacle.at(reader.translation.line()).outcome();
            } catch (Survey.Restart learned) {
                // The survey now tells the next attempt what this one did not know.
            }
        }
        return new Refusal(Kind.LIMIT, loop.line(), "too many of the loop's paths need Java")
                .outcome();
    }

    /** A kernel's references are fixed, so it stops ahead of a path that replaces one. */
    private static void leaveReferenceWritesToJava(BytecodeLoop loop, Survey survey) {
        for (Local input : loop.erasedLocals().orElseThrow().inputs()) {
            if (input.isReference()) {
                for (int rank : loop.cycle.writersOf(input.slot()).stream().toArray()) {
                    CodeBlock block = loop.cycle.header.graph[rank];
                    String message =
                            "the loop assigns " + loop.code.describe(input.slot(), block.start);
                    survey.leaveToJava(
                            List.of(), block, new Refusal(Kind.OBJECTS, block.line(), message));
                }
            }
        }
    }

    private BitSet stateSlots() {
        BitSet slots = new BitSet();
        locals.state().forEach(local -> slots.set(local.slot()));
        return slots;
    }

    private JavaLoop attempt() throws Untranslatable, Survey.Restart {
        translation.moveTo(loop.cycle.header.first());
        FrameState frame = new FrameState();
        for (Local input : locals.inputs()) {
            frame.setLocal(
                    input.slot(), invariants.read(new Source.Variable(input), nameOf(input)));
        }
        fields.forEach(
                (field, name) ->
                        frame.fields()
                                .put(
                                        field,
                                        ((Operand.Primitive) invariants.read(field, name))
                                                .value()));
        Block header = builder.function().addBlock("header");
        jumpWithState(header, frame);
        for (Local local : locals.state()) {
            frame.setLocal(
                    local.slot(),
                    new Operand.Primitive(phi(header, local.descriptor(), nameOf(local))));
        }
        fields.forEach(
                (field, name) -> frame.fields().put(field, phi(header, field.descriptor(), name)));
        builder.moveTo(header);
        jumpWithState(header, Activation.iterate(translation, loop, stateSlots(), frame));
        translation.survey.restartUnlessExpected(fields.keySet());
        requireMemoryAccess();
        translation.fields.requireDistinctHolders(fields.keySet());
        invariants.fetchUnusedReferences();
        ir.begin("exit", List.of(ir.exit));
        handBack(header.phis());
        invariants.requireWithinLimits(fields.size());
        ir.finish();
        return new JavaLoop(
                locals,
                List.copyOf(fields.keySet()),
                builder.function(),
                invariants.arguments(),
                invariants.guards(),
                assumptions());
    }

    private Value phi(Block header, String descriptor, String name) {
        return builder.addPhi(header, Invariants.typeOf(descriptor)).named(name);
    }

    private void requireMemoryAccess() throws Untranslatable {
        if (builder.function().blocks().stream()
                .flatMap(block -> block.body().stream())
                .noneMatch(it -> it.op() instanceof Op.Load || it.op() instanceof Op.Store)) {
            List<Refusal> obstacles = translation.survey.obstaclesIn(List.of());
            throw obstacles.isEmpty()
                    ? new Untranslatable(Kind.ACCESS, "the loop touches no primitive array")
                    : new Untranslatable(obstacles.getLast());
        }
    }

    private List<String> assumptions() {
        List<String> all = new ArrayList<>(invariants.assumptions());
        for (int line : translation.handOffLines) {
            all.add("the path that needs Java" + (line > 0 ? " at line " + line : "") + " is rare");
        }
        return List.copyOf(all);
    }

    /** Messages mention references, so one gets a name even without debug information. */
    private String nameOf(Local local) {
        String name = code.nameOf(local.slot(), loop.cycle.header.start);
        if (!name.isEmpty() || !local.isReference()) {
            return name;
        }
        return local.slot() == 0 && !code.raw.isStatic() ? "this" : "local" + local.slot();
    }

    private void jumpWithState(Block header, FrameState frame) {
        builder.jump(
                header,
                Stream.concat(
                                locals.state().stream().map(local -> frame.primitive(local.slot())),
                                fields.keySet().stream().map(frame::field))
                        .toArray(Value[]::new));
    }

    /** Returns the state in the form that {@link LoopInterface#isStatePacked} describes. */
    private void handBack(List<Value> state) {
        List<Value> words = state.stream().map(this::toLong).toList();
        if (isStatePacked) {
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
