package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;

/**
 * Looks up in a table that is too large for one instruction. The low bits of an index pick an entry
 * from every piece of the table, and its other bits choose among those in a tree of selects.
 */
record Lookups(Shapes shapes, Emitter<Value> out) {
    Value lookup(Parts table, Value indexes) {
        Wide whole = table.wholeType();
        int bits = Math.min(whole.minimumBits(), shapes.legality().tableBits(whole.laneBits()));
        Lanes entries = Lanes.fixed(bits / whole.laneBits());
        Parts pieces = Parts.of(whole.minimumBits() / bits, i -> table.piece(i, entries, out));
        if (pieces.size() == 1) {
            return out.emit(new Op.Lookup<>(pieces.get(0), indexes));
        }
        Value within = out.binary(BinaryOp.AND, indexes, entries.minimum() - 1);
        return choose(pieces.values(), indexes, within);
    }

    private Value choose(List<Value> pieces, Value indexes, Value within) {
        if (pieces.size() == 1) {
            return out.emit(new Op.Lookup<>(pieces.getFirst(), within));
        }
        int half = pieces.size() / 2;
        Value low = choose(pieces.subList(0, half), indexes, within);
        Value high = choose(pieces.subList(half, pieces.size()), indexes, within);
        int bit = half * LaneExpansions.lanes(pieces.getFirst()).minimum();
        Value isLow = out.compare(Relation.EQ, out.binary(BinaryOp.AND, indexes, bit), 0);
        return out.select(isLow, low, high);
    }
}
