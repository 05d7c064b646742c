package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Cuts up compressing stores and expanding loads: each piece starts where the last one ended. */
record PackedAccesses(Emitter<Value> out) {
    /** Halves an access whose operands fit registers. */
    Value halve(Op<Value> access) {
        Lanes half = LaneExpansions.lanes(access.operands().getLast()).dividedBy(2);
        Parts halves = split(access, half, operand -> new Parts(List.of(operand)));
        return access.hasSideEffect()
                ? halves.get(1)
                : out.emit(new Op.Concat<>(halves.get(0), halves.get(1)));
    }

    /** One access for each {@code lanes} of an operation whose address is first and mask last. */
    Parts split(Op<Value> access, Lanes lanes, Function<Value, Parts> partsOf) {
        Wide mask = (Wide) access.operands().getLast().type();
        Value next = partsOf.apply(access.operands().getFirst()).get(0);
        List<Value> pieces = new ArrayList<>();
        while (pieces.size() < mask.lanes().minimum() / lanes.minimum()) {
            Value address = next;
            Op<Value> piece =
                    access.map(
                            operand ->
                                    operand.type() instanceof Wide
                                            ? partsOf.apply(operand)
                                                    .piece(pieces.size(), lanes, out)
                                            : address,
                            _ -> lanes);
            pieces.add(out.emit(piece));
            Value count = out.emit(new Op.CountLanes<>(piece.operands().getLast()));
            next = out.offset(address, count, mask.laneBits() / Byte.SIZE);
        }
        return new Parts(pieces);
    }
}
