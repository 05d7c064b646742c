package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the loads that are better cut to suit their extensions than to fill registers. */
final class ExtendedLoads {
    private ExtendedLoads() {}

    /**
     * For each load whose users all extend it to one split type, the lanes of that type's parts.
     */
    static Map<Value, Lanes> find(Function function, Shapes shapes) {
        Map<Value, Lanes> found = new HashMap<>();
        Set<Value> otherwiseUsed = new HashSet<>();
        for (Block block : function.blocks()) {
            for (Value user : block.body()) {
                for (Value operand : user.operands()) {
                    if (operand.op() instanceof Op.Load(Vector _, _, var mask) && mask == null) {
                        Lanes lanes = wantedLanes(user, shapes);
                        if (lanes == null
                                || !found.computeIfAbsent(operand, _ -> lanes).equals(lanes)) {
                            otherwiseUsed.add(operand);
                        }
                    }
                }
            }
            if (block.isTerminated()) {
                otherwiseUsed.addAll(block.terminator().operands());
            }
        }
        found.keySet().removeAll(otherwiseUsed);
        return found;
    }

    private static @Nullable Lanes wantedLanes(Value user, Shapes shapes) {
        return user.op() instanceof Op.Cast(var op, var narrow, Vector wide)
                        && op.isExtension()
                        && !shapes.fits(wide)
                        && shapes.partOf(wide) instanceof Vector part
                        && shapes.legality().extendsLoads(narrow.type().element(), part)
                ? part.lanes()
                : null;
    }
}
