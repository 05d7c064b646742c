package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.Op.CrossLane;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Selects the operations across lanes, for one kind of vector register. */
abstract sealed class LaneSelector permits NeonLanes, SveLanes {
    final Code code;

    LaneSelector(Code code) {
        this.code = code;
    }

    /** Takes the operations that NEON and SVE do in ways of their own. */
    abstract Use select(CrossLane<Value> op);

    /** The even or the odd lanes of two registers end to end. */
    abstract Use unzipTwo(Type type, Use first, Use second, int field);

    /** The first or the second half of two registers' lanes in alternation. */
    abstract Use zipTwo(Type type, Use first, Use second, int part);

    abstract Use unzipOdd(Type type, List<Use> sources, int field);

    abstract Use zipOdd(Type type, List<Use> fields, int part);

    /** Halves the number of fields while it is even, keeping those of the wanted one's parity. */
    final Use unzip(Type type, List<Use> sources, int field) {
        if (sources.size() % 2 == 1) {
            return sources.size() == 1 ? sources.getFirst() : unzipOdd(type, sources, field);
        }
        List<Use> kept = new ArrayList<>();
        for (int i = 0; i < sources.size(); i += 2) {
            kept.add(unzipTwo(type, sources.get(i), sources.get(i + 1), field % 2));
        }
        return unzip(type, kept, field / 2);
    }

    /** Records of the even fields alternate, lane by lane, with records of the odd ones. */
    final Use zip(Type type, List<Use> fields, int part) {
        if (fields.size() % 2 == 1) {
            return fields.size() == 1 ? fields.getFirst() : zipOdd(type, fields, part);
        }
        Use even = zip(type, everyOther(fields, 0), part / 2);
        Use odd = zip(type, everyOther(fields, 1), part / 2);
        return zipTwo(type, even, odd, part % 2);
    }

    /** A lane within the low 128 bits, in the register class of its type. */
    final Use extract(Scalar type, Use vector, Shape element, int lane) {
        if (!type.isFloat()) {
            return code.make(Neon.UMOV, element, vector, imm(lane));
        }
        return lane == 0 ? vector : code.make(Neon.DUP_SCALAR, element, vector, imm(lane));
    }

    private static List<Use> everyOther(List<Use> registers, int first) {
        return IntStream.range(0, registers.size() / 2)
                .mapToObj(i -> registers.get(2 * i + first))
                .toList();
    }
}
