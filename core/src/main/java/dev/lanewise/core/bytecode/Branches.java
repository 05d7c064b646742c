package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Turns the instructions that end a block into the conditions for going to its successors. */
record Branches(Iteration ir, Invariants invariants, Linkage linkage) {
    private static final int MAX_CASES = 16;

    /** The tests of {@code ifeq} to {@code ifle}, and again of the {@code if_icmp} family. */
    private static final List<Relation> TESTS =
            List.of(
                    Relation.EQ,
                    Relation.NE,
                    Relation.SLT,
                    Relation.SGE,
                    Relation.SGT,
                    Relation.SLE);

    /**
     * Where control goes after a block.
     *
     * @param conditions at most one of them holds
     */
    record Fork(Map<CodeBlock, Value> conditions, CodeBlock otherwise) {}

    Branches(Translation translation) {
        this(translation.ir, translation.invariants, translation.linkage);
    }

    /** The instructions before those that {@link #fork} translates. */
    static List<Instruction> straightPart(CodeBlock block) {
        boolean jumps =
                Bytecodes.isJump(block.lastOpcode()) || Bytecodes.isSwitch(block.lastOpcode());
        int taken = testedComparison(block) != null ? 2 : jumps ? 1 : 0;
        return block.instructions().subList(0, block.size() - taken);
    }

    private static @Nullable ThreeWay testedComparison(CodeBlock block) {
        int size = block.size();
        return size > 1 && block.last().isBetween(IFEQ, IFLE)
                ? ThreeWay.of(block.instructions().get(size - 2).node())
                : null;
    }

    /** Leaves out the ways that constants rule out. */
    Fork fork(CodeBlock block, FrameState frame) throws Untranslatable {
        Fork all = allWays(block, frame);
        Map<CodeBlock, Value> open = new LinkedHashMap<>();
        for (Map.Entry<CodeBlock, Value> way : all.conditions.entrySet()) {
            if (!way.getValue().isConstant()) {
                open.put(way.getKey(), way.getValue());
            } else if (!way.getValue().is(0)) {
                return new Fork(Map.of(), way.getKey());
            }
        }
        return new Fork(open, all.otherwise);
    }

    private Fork allWays(CodeBlock block, FrameState frame) throws Untranslatable {
        Instruction last = block.last();
        if (last.node() instanceof TableSwitchInsnNode table) {
            return cases(
                    block, IntStream.rangeClosed(table.min, table.max).boxed().toList(), frame);
        }
        if (last.node() instanceof LookupSwitchInsnNode lookup) {
            return cases(block, lookup.keys, frame);
        }
        return new Fork(
                block.successors.length == 1
                        ? Map.of()
                        : Map.of(block.successors[0], condition(block, frame)),
                block.successors[block.successors.length - 1]);
    }

    private Value condition(CodeBlock block, FrameState frame) throws Untranslatable {
        Instruction jump = block.last();
        if (jump.isBetween(IFNULL, IFNONNULL)) {
            boolean isNull = isNull(frame.pop());
            return ir.constant(Scalar.I1, isNull == (jump.opcode() == IFNULL) ? 1 : 0);
        }
        if (!jump.isBetween(IFEQ, IF_ICMPLE)) {
            throw Obstacles.of(jump.node());
        }
        Relation test = TESTS.get((jump.opcode() - IFEQ) % TESTS.size());
        ThreeWay comparison = testedComparison(block);
        if (comparison == null && jump.isBetween(IFEQ, IFLE)) {
            return ir.compare(test, frame.popValue(), 0);
        }
        List<Value> operands = frame.popValues(2);
        Relation relation = comparison == null ? test : comparison.when(test);
        return ir.compare(relation, operands.get(0), operands.get(1));
    }

    private boolean isNull(Operand operand) throws Untranslatable {
        if (operand instanceof Operand.Literal literal) {
            return literal.isNull();
        }
        Operand.Reference reference = FrameState.reference(operand);
        Source source = reference.source();
        boolean isNull = linkage.isLikelyNull(source);
        invariants.assume(
                isNull ? new Guard.Null(source) : new Guard.NotNull(source),
                "`" + reference.name() + (isNull ? "` is null" : "` is not null"));
        return isNull;
    }

    private Fork cases(CodeBlock block, List<Integer> keys, FrameState frame)
            throws Untranslatable {
        CodeBlock otherwise = block.successors[0];
        List<Integer> distinct = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            if (block.successors[index + 1] != otherwise) {
                distinct.add(index);
            }
        }
        if (distinct.size() > MAX_CASES) {
            throw new Untranslatable(
                    Kind.LIMIT,
                    "the switch has over " + MAX_CASES + " cases; look the result up in an array");
        }
        Value selector = frame.popValue();
        Map<CodeBlock, Value> conditions = new LinkedHashMap<>();
        for (int index : distinct) {
            Value matches = ir.compare(Relation.EQ, selector, keys.get(index));
            conditions.merge(block.successors[index + 1], matches, ir::or);
        }
        return new Fork(conditions, otherwise);
    }
}
