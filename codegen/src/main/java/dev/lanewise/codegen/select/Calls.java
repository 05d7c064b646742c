package dev.lanewise.codegen.select;

import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Clobber;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Selects calls and addresses by the C calling convention. The frame's fixed area starts with the
 * arguments that find no register, and then the function's own objects.
 */
final class Calls<R extends Row> {
    private final Target<R> target;
    private final Selection<R> selection;
    private final boolean hasVectors;
    private final int argumentBytes;
    private final int reservedBytes;

    Calls(Function function, Target<R> target, Selection<R> selection) {
        this.target = target;
        this.selection = selection;
        List<Op.Call<Value>> calls = function.calls();
        hasVectors = !calls.isEmpty() && function.blocks().stream().anyMatch(Block::hasVectors);
        int most = 0;
        for (Op.Call<Value> call : calls) {
            // A caller always has a frame, since that is what aligns the stack.
            long onStack =
                    locate(call).stream().filter(Operand.StackSlot.class::isInstance).count();
            most = Math.max(most, Math.max(1, (int) onStack) * Long.BYTES);
        }
        argumentBytes = Math.ceilDiv(most, Place.OnStack.ALIGNMENT) * Place.OnStack.ALIGNMENT;
        reservedBytes = argumentBytes + Math.toIntExact(function.stackBytes());
    }

    /** How much of the fixed area is taken. */
    int reservedBytes() {
        return reservedBytes;
    }

    Register addressOf(Place place) {
        return switch (place) {
            case Symbol symbol -> target.callLowering().addressOf(symbol, selection);
            case Place.OnStack(long offset, _) ->
                    target.callLowering().addressInFrame(argumentBytes + (int) offset, selection);
            // No instruction sequence keeps anything in the scratch space beyond its own end.
            case Place.Sink sink ->
                    target.callLowering()
                            .addressInFrame(
                                    selection.scratch((int) sink.bytes()).offset(), selection);
        };
    }

    @Nullable Register call(Op.Call<Value> call) {
        List<Operand> operands = new ArrayList<>();
        operands.add(
                call.callee().symbol() instanceof Symbol symbol
                        ? new Reference(symbol.name(), Reference.Part.CALL)
                        : selection.use(call.inputs().getFirst()));
        List<Location> locations = locate(call);
        for (int i = 0; i < locations.size(); i++) {
            Register argument = selection.register(call.arguments().get(i));
            switch (locations.get(i)) {
                case Physical register -> operands.add(new Use(argument, register.bit()));
                case Operand.StackSlot slot ->
                        target.callLowering().storeArgument(argument, slot.offset(), selection);
            }
        }
        Register result = call.type() == Scalar.VOID ? null : selection.temporary(call.type());
        if (result != null) {
            operands.add(
                    new Def(
                            result,
                            target.registers().result(result.registerClass()).bit(),
                            false));
        }
        for (RegisterClass registerClass : RegisterClass.values()) {
            operands.add(new Clobber(registerClass, destroyed(registerClass)));
        }
        target.callLowering().call(call, operands, hasVectors, selection);
        return result;
    }

    private List<Location> locate(Op.Call<Value> call) {
        return target.registers()
                .locate(
                        call.arguments().stream()
                                .map(argument -> new Virtual(0, target.storageOf(argument.type())))
                                .toList());
    }

    /** Of a vector register, a callee keeps at most a scalar's worth. */
    private long destroyed(RegisterClass registerClass) {
        long kept = 0;
        if (registerClass != RegisterClass.VECTOR || !hasVectors) {
            for (Physical register : target.registers().calleeSaved()) {
                // One that is saved and never allocated holds the return address.
                if (register.registerClass() == registerClass
                        && target.registers().allocatable().contains(register)) {
                    kept |= register.bit();
                }
            }
        }
        return ~kept;
    }
}
