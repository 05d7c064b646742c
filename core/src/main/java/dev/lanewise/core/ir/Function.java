package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function in SSA form. It only grows, through an {@link IrBuilder}; a pass makes a new function
 * with a {@link Rewriter}, so that no analysis goes stale.
 */
public final class Function {
    private final String name;
    private final Type returnType;
    private final FlatList.Appender<Value> parameters = new FlatList.Appender<>();
    private final FlatList.Appender<Pointee> pointees = new FlatList.Appender<>();
    private final FlatList.Appender<Block> blocks = new FlatList.Appender<>();
    private final Map<Op<Value>, Value> constants = new HashMap<>();
    private final Map<Op<Value>, Value> addresses = new LinkedHashMap<>();
    private int valueCount;
    private boolean checked;

    /** A function with no parameter yet and an empty entry block. */
    public Function(String name, Type returnType) {
        this.name = name;
        this.returnType = returnType;
        addBlock("entry");
    }

    /** A function with this one's name and parameters, and an empty entry block. */
    public Function withSameParameters(Type resultType) {
        Function copy = new Function(name, resultType);
        copy.checked = checked;
        for (Value parameter : parameters()) {
            copy.parameters.add(copy.newValue(parameter.op(), null, 0).named(parameter.name()));
            copy.pointees.add(pointee(parameter));
        }
        return copy;
    }

    public String name() {
        return name;
    }

    public Type returnType() {
        return returnType;
    }

    public FlatList<Value> parameters() {
        return parameters.list();
    }

    /**
     * Promises that a test guards each access and division, as in bytecode: none can fault once the
     * tests ahead of it in its own iteration have passed. Lanes may then run past a loop's exit.
     */
    public void promiseChecked() {
        checked = true;
    }

    /** Whether {@link #promiseChecked} holds. */
    public boolean isChecked() {
        return checked;
    }

    /** What the given value is known to point to the start of. */
    public Pointee pointee(Value pointer) {
        return pointer.op() instanceof Op.Parameter(_, int index)
                ? pointees.list().get(index)
                : new Pointee.Unknown();
    }

    /** Whether the value is a parameter that holds the length of a Java array. */
    public boolean isArrayLength(Value value) {
        if (value.op() instanceof Op.Parameter(_, int index)) {
            for (Pointee pointee : pointees.list()) {
                if (pointee instanceof Pointee.Counted array && array.lengthParameter() == index) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The first block, which has no phi and no predecessor. */
    public Block entry() {
        return blocks().get(0);
    }

    /** The blocks in the order of their creation. */
    public FlatList<Block> blocks() {
        return blocks.list();
    }

    /**
     * The {@link Op.AddressOf} values that were ever made. Like constants, they are in no block.
     */
    public List<Value> addresses() {
        return List.copyOf(addresses.values());
    }

    /** The size of its objects on the stack. */
    public long stackBytes() {
        long end = 0;
        for (Op<Value> address : addresses.keySet()) {
            if (address instanceof Op.AddressOf(Place.OnStack object)) {
                end = Math.max(end, object.end());
            }
        }
        return end;
    }

    public List<Op.Call<Value>> calls() {
        List<Op.Call<Value>> calls = new ArrayList<>();
        for (Block block : blocks()) {
            for (Value value : block.body()) {
                if (value.op() instanceof Op.Call<Value> call) {
                    calls.add(call);
                }
            }
        }
        return calls;
    }

    public int valueCount() {
        return valueCount;
    }

    public Value addParameter(Type type) {
        return addParameter(type, new Pointee.Unknown());
    }

    public Value addParameter(Type type, Pointee pointee) {
        Value parameter = newValue(new Op.Parameter<>(type, parameters().size()), null, 0);
        parameters.add(parameter);
        pointees.add(pointee);
        return parameter;
    }

    public Block addBlock(String label) {
        Block block = new Block(blocks().size(), label);
        blocks.add(block);
        return block;
    }

    Value intern(Op.Constant<Value> constant) {
        Value value = constants.get(constant);
        if (value == null) {
            value = newValue(constant, null, 0);
            constants.put(constant, value);
        }
        return value;
    }

    Value intern(Op.AddressOf<Value> address) {
        return addresses.computeIfAbsent(address, op -> newValue(op, null, 0));
    }

    Value newValue(Op<Value> op, @Nullable Block block, int line) {
        return new Value(valueCount++, op, block, line);
    }
}
