package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.bytecode.Operand.Reference;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Translates the instructions that do not branch, each by its effect on a frame. */
record Translator(MethodCode code, Iteration ir, Invariants invariants, Translation translation) {
    /** The element types of the array loads, and of the stores, in the order of their opcodes. */
    private static final List<Scalar> ELEMENTS =
            List.of(
                    Scalar.I32,
                    Scalar.I64,
                    Scalar.F32,
                    Scalar.F64,
                    Scalar.PTR,
                    Scalar.I8,
                    Scalar.I16,
                    Scalar.I16);

    Translator(MethodCode code, Translation translation) {
        this(code, translation.ir, translation.invariants, translation);
    }

    void translate(Instruction instruction, FrameState frame) throws Untranslatable {
        AbstractInsnNode node = instruction.node();
        ViewCall access = ViewCall.of(node);
        if (access != null) {
            new Views(ir, invariants, translation, access).translate(frame);
            return;
        }
        int opcode = node.getOpcode();
        switch (opcode) {
            case NOP -> {}
            case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
                    frame.push(ir.constant(Scalar.I32, opcode - ICONST_0));
            case LCONST_0, LCONST_1 -> frame.push(ir.i64(opcode - LCONST_0));
            case FCONST_0, FCONST_1, FCONST_2 ->
                    frame.push(ir.floatConstant(Scalar.F32, opcode - FCONST_0));
            case DCONST_0, DCONST_1 -> frame.push(ir.floatConstant(Scalar.F64, opcode - DCONST_0));
            case BIPUSH, SIPUSH ->
                    frame.push(ir.constant(Scalar.I32, ((IntInsnNode) node).operand));
            case ACONST_NULL -> frame.push(new Operand.Literal(true));
            case LDC -> frame.push(constant((LdcInsnNode) node));
            case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD ->
                    frame.push(frame.local(((VarInsnNode) node).var));
            case ISTORE, LSTORE, FSTORE, DSTORE, ASTORE -> assign(instruction, frame.pop(), frame);
            case IINC -> {
                IincInsnNode step = (IincInsnNode) node;
                Value next = ir.binary(BinaryOp.ADD, frame.primitive(step.var), step.incr);
                assign(instruction, new Operand.Primitive(next), frame);
            }
            case POP, POP2 -> frame.popSlots(opcode - POP + 1);
            case DUP, DUP_X1, DUP_X2 -> frame.duplicate(1, opcode - DUP);
            case DUP2, DUP2_X1, DUP2_X2 -> frame.duplicate(2, opcode - DUP2);
            case SWAP -> frame.stack().addAll(frame.popSlots(2).reversed());
            case IALOAD, LALOAD, FALOAD, DALOAD, BALOAD, CALOAD, SALOAD -> {
                Scalar type = ELEMENTS.get(opcode - IALOAD);
                Value element = ir.load(type, address(type, frame));
                frame.push(
                        type.bits() < 32
                                ? ir.resize(element, Scalar.I32, opcode != CALOAD)
                                : element);
            }
            case IASTORE, LASTORE, FASTORE, DASTORE, BASTORE, CASTORE, SASTORE -> {
                Scalar type = ELEMENTS.get(opcode - IASTORE);
                Value data = frame.popValue();
                Value kept = storesBoolean(frame) ? ir.narrow(data, "Z") : data;
                ir.store(address(type, frame), ir.resize(kept, type, true));
            }
            case AALOAD -> {
                Value index = frame.popValue();
                frame.push(invariants.row(frame.popReference(), index));
            }
            case ARRAYLENGTH -> frame.push(invariants.length(frame.popReference()));
            case GETFIELD, GETSTATIC, PUTFIELD, PUTSTATIC ->
                    translation.fields.translate((FieldInsnNode) node, code.owner(), frame);
            case CHECKCAST -> frame.push(cast((TypeInsnNode) node, frame.popReference()));
            default -> {
                Operation operation = operationOf(node);
                if (operation == null) {
                    throw Obstacles.of(node);
                }
                frame.push(operation.definition().apply(ir, frame.popValues(operation.arity())));
            }
        }
    }

    static @Nullable Operation operationOf(AbstractInsnNode node) {
        ThreeWay comparison = ThreeWay.of(node);
        if (comparison != null) {
            return Operation.of(comparison::result);
        }
        return node instanceof MethodInsnNode call
                ? Intrinsics.of(call)
                : Operators.of(node.getOpcode());
    }

    private Operand constant(LdcInsnNode node) throws Untranslatable {
        if (node.cst instanceof String) {
            return new Operand.Literal(false);
        }
        return new Operand.Primitive(
                switch (node.cst) {
                    case Integer value -> ir.constant(Scalar.I32, value);
                    case Long value -> ir.i64(value);
                    case Float value -> ir.constant(Scalar.F32, Float.floatToRawIntBits(value));
                    case Double value -> ir.floatConstant(Scalar.F64, value);
                    default -> throw Obstacles.of(node);
                });
    }

    private void assign(Instruction instruction, Operand operand, FrameState frame) {
        int slot = code.localWritten(instruction.position());
        if (operand instanceof Operand.Primitive(var value)) {
            // A scope starts after the variable's first assignment, and may end with its last.
            value.named(code.nameOf(slot, instruction.position() + 1))
                    .named(code.nameOf(slot, instruction.position()));
        }
        frame.setLocal(slot, operand);
    }

    /** Pops an array and an index, and checks the one against the other. */
    private Value address(Scalar element, FrameState frame) throws Untranslatable {
        Value index = frame.popValue();
        Value start = invariants.elements(frame.popReference());
        return invariants.address(ir, start, index, element.bytes(), element.bytes());
    }

    /**
     * Whether the array under the index on the stack is a {@code boolean[]}, which keeps one bit.
     */
    private static boolean storesBoolean(FrameState frame) {
        List<Operand> stack = frame.stack();
        return stack.size() > 1
                && stack.get(stack.size() - 2) instanceof Reference array
                && array.source().descriptor().equals("[Z");
    }

    /** A cast of a reference that never changes is checked once, by the call site. */
    private Operand cast(TypeInsnNode node, Reference object) throws Untranslatable {
        if (node.desc.equals(object.source().descriptor())) {
            return object;
        }
        if (!node.desc.startsWith("[") || node.desc.endsWith(";")) {
            Untranslatable.ifPresent(translation.linkage.checkCast(node.desc, code.owner()));
            invariants.require(new Guard.InstanceOf(object.source(), node.desc));
            return object;
        }
        return invariants.read(new Source.Cast(object.source(), node.desc), object.name());
    }
}
