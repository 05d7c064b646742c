package dev.lanewise.core.ir;

import org.jspecify.annotations.Nullable;

/** Appends operations to the blocks of a function, exactly as they are given. */
public final class IrBuilder implements Emitter<Value> {
    private final Function function;
    private Block block;
    private int line;

    /** Starts in the entry block. */
    public IrBuilder(Function function) {
        this.function = function;
        this.block = function.entry();
    }

    public Function function() {
        return function;
    }

    public Block block() {
        return block;
    }

    /** Continues at the end of a block; if it has a terminator, just before that. */
    public IrBuilder moveTo(Block target) {
        block = target;
        return this;
    }

    /** Sets the source line of the values that follow. */
    public IrBuilder atLine(int sourceLine) {
        line = sourceLine;
        return this;
    }

    @Override
    public Value emit(Op<Value> op) {
        if (op instanceof Op.Constant<Value> constant) {
            return function.intern(constant);
        }
        if (op instanceof Op.AddressOf<Value> address) {
            return function.intern(address);
        }
        if (op instanceof Op.Parameter(_, int index)) {
            return function.parameters().get(index);
        }
        Value value = function.newValue(op, block, line);
        block.body.add(value);
        return value;
    }

    public Value addPhi(Block target, Type type) {
        Value phi = function.newValue(new Op.Phi<>(type, target.phis().size()), target, line);
        target.phis.add(phi);
        return phi;
    }

    public void terminate(Terminator terminator) {
        block.terminate(terminator);
    }

    public void jump(Block target, Value... arguments) {
        terminate(new Terminator.Jump(Edge.to(target, arguments)));
    }

    public void branch(Value condition, Edge ifTrue, Edge ifFalse) {
        terminate(new Terminator.Branch(condition, ifTrue, ifFalse));
    }

    public void ret(@Nullable Value result) {
        terminate(new Terminator.Return(result));
    }
}
