package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The locals, and the operands that the iteration has pushed, at one point of an iteration. */
final class FrameState {
    private final Map<Integer, Operand> locals = new HashMap<>();
    private final List<Operand> stack = new ArrayList<>();
    private final Map<Source, Value> fields = new LinkedHashMap<>();

    /** The values of the fields that the loop writes. */
    Map<Source, Value> fields() {
        return fields;
    }

    Value field(Source field) {
        return Objects.requireNonNull(fields.get(field));
    }

    /** Pops a call's arguments into the frame in which its callee starts. */
    FrameState call(MethodInsnNode call) throws Untranslatable {
        int withReceiver = Type.getArgumentsAndReturnSizes(call.desc) >> 2;
        FrameState callee = new FrameState();
        for (Operand slot : popSlots(withReceiver - (call.getOpcode() == INVOKESTATIC ? 1 : 0))) {
            callee.setLocal(callee.locals.size(), slot);
        }
        callee.fields.putAll(fields);
        return callee;
    }

    /** Carries on from the frame in which a callee has returned. */
    void resume(FrameState returned) {
        stack.addAll(returned.stack);
        fields.putAll(returned.fields);
    }

    Operand local(int slot) {
        return Objects.requireNonNull(locals.get(slot), "a local is read before it is written");
    }

    Value primitive(int slot) {
        return ((Operand.Primitive) local(slot)).value();
    }

    void setLocal(int slot, Operand operand) {
        locals.put(slot, operand);
    }

    /** The stack's slots, top last. */
    List<Operand> stack() {
        return stack;
    }

    void push(Value value) {
        push(new Operand.Primitive(value));
    }

    void push(Operand operand) {
        stack.add(operand);
        if (operand instanceof Operand.Primitive(var value) && value.type().laneBits() == 64) {
            stack.add(new Operand.UpperHalf());
        }
    }

    Operand pop() throws Untranslatable {
        Operand top = popSlots(1).getFirst();
        return top instanceof Operand.UpperHalf ? stack.removeLast() : top;
    }

    Value popValue() throws Untranslatable {
        return ((Operand.Primitive) pop()).value();
    }

    /** The top values, in the order in which they were pushed. */
    List<Value> popValues(int count) throws Untranslatable {
        List<Value> values = new ArrayList<>();
        while (values.size() < count) {
            values.addFirst(popValue());
        }
        return values;
    }

    Operand.Reference popReference() throws Untranslatable {
        return reference(pop());
    }

    static Operand.Reference reference(Operand operand) throws Untranslatable {
        if (operand instanceof Operand.Reference reference) {
            return reference;
        }
        if (operand instanceof Operand.Literal) {
            throw Obstacles.objects("uses a constant that is not a number");
        }
        throw new Untranslatable(
                Kind.OBJECTS,
                "a condition in the loop chooses which array or object is used;"
                        + " choose before the loop, or access each in its own branch");
    }

    List<Operand> popSlots(int count) throws Untranslatable {
        if (count > stack.size()) {
            throw new Untranslatable(Kind.SHAPE, "the loop keeps a value on the operand stack");
        }
        List<Operand> top = stack.subList(stack.size() - count, stack.size());
        List<Operand> popped = List.copyOf(top);
        top.clear();
        return popped;
    }

    /** Copies the top {@code count} slots to below the {@code skipped} that lie under them. */
    void duplicate(int count, int skipped) throws Untranslatable {
        List<Operand> popped = popSlots(count + skipped);
        stack.addAll(popped.subList(skipped, popped.size()));
        stack.addAll(popped);
    }
}
