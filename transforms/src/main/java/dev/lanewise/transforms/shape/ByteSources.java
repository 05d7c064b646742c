package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Traces each byte of an integer back through shifts, masks, casts and ors to where it is from. */
final class ByteSources {
    /** Where one byte comes from. */
    sealed interface Source {}

    /** Byte number {@code index} of a value, counted from the least significant. */
    record Part(PlanValue value, int index) implements Source {}

    /** Eight copies of the top bit of another byte. */
    record SignOf(Source source) implements Source {}

    record Zero() implements Source {}

    private static final Source ZERO = new Zero();

    private final Map<PlanValue, List<Source>> known = new IdMap<>();

    /** The bytes of an integer of 8 bits or more, least significant first. */
    List<Source> of(PlanValue value) {
        return Graphs.evaluate(value, known, ByteSources::inputs, this::trace);
    }

    private static List<PlanValue> inputs(PlanValue value) {
        return value.op() instanceof ElementWise<PlanValue> ? value.operands() : List.of();
    }

    private List<Source> trace(PlanValue value) {
        List<Source> bytes = new ArrayList<>();
        for (int i = 0; i < value.type().element().bytes(); i++) {
            Source source = value.type() == Scalar.I1 ? null : traceByte(value, i);
            bytes.add(source != null ? source : new Part(value, i));
        }
        return bytes;
    }

    private @Nullable Source traceByte(PlanValue value, int i) {
        return switch (value.op()) {
            case Cast(var op, var a, _)
                    when (op.isExtension() || op == CastOp.TRUNC) && a.type() != Scalar.I1 ->
                    byteOf(a, i, op == CastOp.SEXT);
            case Binary(var op, var a, var count, _)
                    when op.isShift() && count.constant().orElse(1) % 8 == 0 -> {
                int distance = (int) count.constant().orElseThrow() / 8;
                yield byteOf(a, op == SHL ? i - distance : i + distance, op == ASHR);
            }
            case Binary(var op, var a, var mask, _) when op == AND && mask.isConstant() -> {
                byte kept = (byte) (mask.constant().orElseThrow() >> (8 * i));
                yield kept == 0 ? ZERO : kept == -1 ? of(a).get(i) : null;
            }
            case Binary(var op, var a, var b, _)
                    when (op == OR || op == XOR || op == ADD) && areDisjoint(a, b) ->
                    of(a).get(i).equals(ZERO) ? of(b).get(i) : of(a).get(i);
            case null, default -> null;
        };
    }

    private Source byteOf(PlanValue value, int index, boolean signed) {
        List<Source> bytes = of(value);
        if (index < 0 || (index >= bytes.size() && !signed)) {
            return ZERO;
        }
        Source top = bytes.getLast();
        return index < bytes.size()
                ? bytes.get(index)
                : top instanceof Part ? new SignOf(top) : top;
    }

    private boolean areDisjoint(PlanValue a, PlanValue b) {
        for (int i = 0; i < of(a).size(); i++) {
            if (!of(a).get(i).equals(ZERO) && !of(b).get(i).equals(ZERO)) {
                return false;
            }
        }
        return true;
    }
}
