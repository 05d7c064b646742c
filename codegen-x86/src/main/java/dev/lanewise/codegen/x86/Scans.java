package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.Op.Scan;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Prefix combinations in steps that double: each combines a vector with itself moved up, the
 * identity coming in below. Where lanes move cheaply only within 128-bit blocks, the blocks are
 * scanned first, and the remaining steps move their totals.
 */
record Scans(Builder out) {
    static boolean takes(Scan<Value> scan, InstructionSet isa) {
        return isa.has(LaneOpcodes.of(scan.op(), scan.type()), bitsOf(scan.type()));
    }

    Register select(Scan<Value> scan) {
        Type type = scan.type();
        int bits = bitsOf(type);
        int lane = type.laneBits();
        int span = (out.isa.hasAvx512() && lane >= Integer.SIZE ? bits : XMM) / lane;
        Opcode combine = requireNonNull(LaneOpcodes.of(scan.op(), type));
        Register identity = out.splat(lane, bits, scan.op().identity(type.element()));
        Register totals = out.register(scan.vector());
        for (int distance = 1; distance < lanesOf(type); distance *= 2) {
            Register earlier =
                    distance < span
                            ? moveUp(type, totals, distance, span, identity)
                            : moveUp(
                                    type,
                                    lastOfEach(type, totals, span),
                                    distance,
                                    bits / lane,
                                    identity);
            totals = out.commuting(combine, bits, earlier, totals);
        }
        return totals;
    }

    /** Slides each span of lanes up, and the end of the filler's span in. */
    private Register moveUp(Type type, Register vector, int distance, int span, Register filler) {
        int lanes = bitsOf(type) / type.laneBits();
        return shuffle(
                type,
                List.of(filler, vector),
                at -> at - distance + (at % span < distance ? span : lanes));
    }

    private Register lastOfEach(Type type, Register vector, int span) {
        return shuffle(type, List.of(vector), at -> at | (span - 1));
    }

    private Register shuffle(Type type, List<Register> sources, IntUnaryOperator pick) {
        int bits = bitsOf(type);
        return Shuffle.ofLanes(sources, bits, type.laneBits(), bits / type.laneBits(), pick)
                .emit(out);
    }
}
