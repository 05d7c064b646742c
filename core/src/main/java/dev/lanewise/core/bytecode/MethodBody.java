package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DASTORE;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/**
 * Translates every path through a method, with loops nested to any depth and calls inlined. Blocks
 * are taken in reverse postorder, and each {@link Junction} has its phis before its back edges
 * come.
 */
final class MethodBody {
    /** How deep inlined calls may nest, which bounds this class's recursion too. */
    private static final int MAX_DEPTH = 8;

    private final Translation translation;
    private final IrBuilder builder;
    private final MethodCode code;
    private final int depth;
    private final Liveness liveness;
    private final Map<CodeBlock, Junction> junctions = new HashMap<>();
    private @Nullable Junction returned;

    private MethodBody(Translation translation, MethodCode code, int depth) {
        this.translation = translation;
        this.code = code;
        this.depth = depth;
        builder = translation.builder;
        liveness = new Liveness(List.of(code.blocks()), new BitSet());
    }

    /**
     * Translates a method, and continues where it has returned.
     *
     * @return a frame that holds only the result; null if the method never returns
     */
    static @Nullable FrameState translate(
            Translation translation, MethodCode code, FrameState frame) throws Untranslatable {
        try {
            return new MethodBody(translation, code, 0).run(frame);
        } catch (Untranslatable obstacle) {
            throw new Untranslatable(obstacle.at(translation.line()));
        }
    }

    private @Nullable FrameState run(FrameState start) throws Untranslatable {
        checkCode();
        builder.terminate(new Terminator.Jump(edge(code.blocks()[0], start)));
        for (CodeBlock block : code.blocks()) {
            if (junctions.get(block) instanceof Junction junction) {
                translate(block, junction.enter());
            }
        }
        return returned == null ? null : returned.enter();
    }

    /** No JVM has verified this code. */
    private void checkCode() throws Untranslatable {
        if (code.raw.handlerCount() > 0) {
            throw new Untranslatable(Kind.SHAPE, "the method has a `try` or `synchronized` block");
        }
        try {
            new Analyzer<>(new BasicVerifier()).analyze(code.owner(), code.raw.tree().method());
        } catch (AnalyzerException e) {
            throw new Untranslatable(Kind.SHAPE, "the method's bytecode does not verify");
        }
    }

    private void translate(CodeBlock block, FrameState frame) throws Untranslatable {
        for (Instruction instruction : Branches.straightPart(block)) {
            moveTo(instruction);
            if (instruction.isBetween(IRETURN, RETURN)) {
                leave(frame);
                return;
            } else if (instruction.opcode() == ATHROW || startsThrow(instruction, block)) {
                Fault.ABORT.raise(builder, translation.line());
                return;
            } else if (instruction.opcode() == INVOKESTATIC
                    && Obstacles.isOpaqueCall(instruction.node())) {
                if (!(inline((MethodInsnNode) instruction.node(), frame)
                        instanceof FrameState end)) {
                    return;
                }
                frame.resume(end);
            } else {
                translateChecked(instruction, frame);
            }
        }
        moveTo(block.last());
        Branches.Fork fork = new Branches(translation).fork(block, frame);
        for (Map.Entry<CodeBlock, Value> way : fork.conditions().entrySet()) {
            Block next = builder.function().addBlock("next");
            builder.branch(way.getValue(), edge(way.getKey(), frame), Edge.to(next));
            builder.moveTo(next);
        }
        builder.terminate(new Terminator.Jump(edge(fork.otherwise(), frame)));
    }

    /** Inlined code has the line of its call. */
    private void moveTo(Instruction instruction) {
        if (depth == 0) {
            translation.moveTo(instruction);
        }
    }

    /** Whether {@code throw new T(...)} starts here, and its arguments store nothing themselves. */
    private static boolean startsThrow(Instruction instruction, CodeBlock block) {
        if (instruction.opcode() != NEW || block.lastOpcode() != ATHROW) {
            return false;
        }
        String type = ((TypeInsnNode) instruction.node()).desc;
        List<Instruction> rest =
                block.code.instructions().subList(instruction.position() + 1, block.end - 1);
        return !rest.isEmpty()
                && rest.getLast().node() instanceof MethodInsnNode constructor
                && constructor.name.equals("<init>")
                && constructor.owner.equals(type)
                && rest.stream()
                        .noneMatch(it -> it.isBetween(IASTORE, SASTORE) && it.opcode() != AASTORE)
                && rest.stream()
                        .noneMatch(
                                it ->
                                        it.node() instanceof TypeInsnNode other
                                                && other.desc.equals(type));
    }

    private Edge edge(CodeBlock target, FrameState frame) throws Untranslatable {
        Junction junction = junctions.get(target);
        if (junction == null) {
            moveTo(target.first());
            boolean merges = target.isHeader || target.predecessors.length > 1;
            junction = new Junction(builder, frame, liveness.at(target), merges);
            junction.nameLocals(slot -> code.nameOf(slot, target.start));
            junctions.put(target, junction);
        }
        return junction.edgeFrom(frame);
    }

    private void leave(FrameState frame) throws Untranslatable {
        Type type = Type.getReturnType(code.raw.descriptor());
        FrameState end = new FrameState();
        if (type.getSort() >= Type.ARRAY) {
            end.push(frame.pop());
        } else if (type.getSize() > 0) {
            end.push(translation.ir.narrow(frame.popValue(), type.getDescriptor()));
        }
        if (returned == null) {
            returned = new Junction(builder, end, new BitSet(), /* merges= */ true);
        }
        builder.terminate(new Terminator.Jump(returned.edgeFrom(end)));
    }

    private @Nullable FrameState inline(MethodInsnNode call, FrameState frame)
            throws Untranslatable {
        if (depth == MAX_DEPTH) {
            throw new Untranslatable(
                    Kind.LIMIT,
                    "the method is recursive, or its calls nest over " + MAX_DEPTH + " deep");
        }
        MethodCode callee;
        try {
            callee = translation.callees.resolve(call, code.owner(), null, translation.invariants);
        } catch (Untranslatable cause) {
            throw Obstacles.inside(call, cause);
        }
        translation.countInlined(callee.count());
        return new MethodBody(translation, callee, depth + 1).run(frame.call(call));
    }

    /** Translates an instruction that goes on to the next one unless one of its checks fails. */
    private void translateChecked(Instruction instruction, FrameState frame) throws Untranslatable {
        refuseObjects(instruction.node(), frame);
        List<Operand> stack = List.copyOf(frame.stack());
        Block before = builder.block();
        Iteration.Link failure = new Iteration.Link();
        translation.ir.exit = failure;
        new Translator(code, translation).translate(instruction, frame);
        Block after = builder.block();
        if (!after.equals(before)) {
            translation.ir.begin("failed", List.of(failure));
            raise(instruction, stack);
            builder.moveTo(after);
        }
    }

    private static void refuseObjects(AbstractInsnNode node, FrameState frame)
            throws Untranslatable {
        if (node instanceof FieldInsnNode field
                && !(field.getOpcode() == GETSTATIC && field.name.equals("$assertionsDisabled"))) {
            throw new Untranslatable(
                    Kind.FIELD,
                    "the method uses the field `" + field.name + "`; pass it as a parameter");
        } else if (node instanceof MethodInsnNode && Translator.operationOf(node) == null) {
            throw Obstacles.of(node);
        } else if (node.getOpcode() == CHECKCAST
                && !(frame.stack().getLast() instanceof Operand.Reference array
                        && array.source().descriptor().equals(((TypeInsnNode) node).desc))) {
            throw Obstacles.of(node);
        }
    }

    /** The stack is the one that the instruction found. */
    private void raise(Instruction instruction, List<Operand> stack) throws Untranslatable {
        int line = translation.line();
        if (instruction.node() instanceof MethodInsnNode call) {
            faultOf(call).raise(builder, line);
        } else if (instruction.isBetween(IALOAD, SALOAD)
                || instruction.isBetween(IASTORE, SASTORE)) {
            int opcode = instruction.opcode();
            int array =
                    stack.size()
                            - (opcode <= SALOAD
                                    ? 2
                                    : opcode == LASTORE || opcode == DASTORE ? 4 : 3);
            Value index = ((Operand.Primitive) stack.get(array + 1)).value();
            Fault.INDEX.raise(
                    builder,
                    line,
                    index,
                    translation.invariants.length(FrameState.reference(stack.get(array))));
        } else {
            Fault.DIVISION_BY_ZERO.raise(builder, line);
        }
    }

    private static Fault faultOf(MethodInsnNode intrinsic) {
        if (intrinsic.owner.equals("java/util/Objects")) {
            return Fault.RANGE;
        } else if (intrinsic.name.endsWith("Exact")) {
            return Fault.OVERFLOW;
        }
        return intrinsic.name.equals("clamp") ? Fault.CLAMP : Fault.DIVISION_BY_ZERO;
    }
}
