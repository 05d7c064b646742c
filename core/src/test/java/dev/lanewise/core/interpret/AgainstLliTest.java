package dev.lanewise.core.interpret;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Catalogue;
import dev.lanewise.core.ir.Catalogue.Hole;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.testing.Tool;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Runs each operation that LLVM knows on the same operands in LLVM's JIT and in the interpreter.
 */
class AgainstLliTest {
    private static final int TRIALS = 24;
    private static final int SLOT_BYTES = 64;
    private static final int RESULT_SLOT = 3;
    private static final int BUFFER_BYTES = 5 * SLOT_BYTES;
    private static final double[] FLOATS = {
        0,
        -0.0,
        0.5,
        -0.5,
        1,
        1.5,
        2.5,
        -3.7,
        0x1p31,
        -0x1p31,
        0x1p63,
        1e30,
        1e-40,
        123456.789,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    /** Calls the function of each case on its buffer, and prints the buffer in hexadecimal. */
    private static final String HARNESS =
            """
            @digits = constant [5 x i8] c"%02x\\00"
            declare i32 @printf(ptr, ...)
            declare i32 @putchar(i32)
            define i32 @main() {
            entry:
              br label %case
            case:
              %c = phi i64 [ 0, %entry ], [ %c.next, %done ]
              %row = getelementptr { ptr, [BYTES x i8] }, ptr @cases, i64 %c
              %function = load ptr, ptr %row
              %buffer = getelementptr i8, ptr %row, i64 8
              call void %function(ptr %buffer)
              br label %byte
            byte:
              %i = phi i64 [ 0, %case ], [ %i.next, %byte ]
              %at = getelementptr i8, ptr %buffer, i64 %i
              %narrow = load i8, ptr %at
              %wide = zext i8 %narrow to i32
              call i32 (ptr, ...) @printf(ptr @digits, i32 %wide)
              %i.next = add i64 %i, 1
              %more = icmp ult i64 %i.next, BYTES
              br i1 %more, label %byte, label %done
            done:
              call i32 @putchar(i32 10)
              %c.next = add i64 %c, 1
              %again = icmp ult i64 %c.next, COUNT
              br i1 %again, label %case, label %exit
            exit:
              ret i32 0
            }
            """;

    private record Case(Function function, String before, String after) {}

    private final Random random = new Random(1);

    @Test
    void agreesOnEveryDefinedResult() {
        List<Function> functions = new ArrayList<>();
        List<Case> cases = new ArrayList<>();
        for (Op<Hole> op : Catalogue.of(Lanes.fixed(8))) {
            Function function = wrap("f" + functions.size(), op);
            if (hasOneMeaning(op) && !IrPrinter.print(function).contains("@lanewise.")) {
                functions.add(function);
                addCases(function, op, cases);
            }
        }
        assertTrue(cases.size() > functions.size() * TRIALS / 2, "most trials are defined");

        List<String> lines =
                Tool.LLI
                        .command("-O0")
                        .input(IrPrinter.print(functions) + harness(cases))
                        .run()
                        .successfulOut()
                        .lines()
                        .toList();
        assertEquals(cases.size(), lines.size());
        for (int i = 0; i < cases.size(); i++) {
            Case trial = cases.get(i);
            assertEquals(lines.get(i), trial.after, () -> IrPrinter.print(trial.function));
        }
    }

    /** Leaves out what depends on the machine or on addresses, or lets LLVM choose. */
    private static boolean hasOneMeaning(Op<Hole> op) {
        return switch (op) {
            case Op.VScale<Hole> _, Op.Offset<Hole> _ -> false;
            case Op.Binary(var kind, _, _, var flags) ->
                    flags.withoutPromises().list().isEmpty() && !choosesAZero(kind);
            case Op.Reduce(var kind, _) -> kind.isAssociative() && !choosesAZero(kind);
            default -> true;
        };
    }

    private static boolean choosesAZero(BinaryOp op) {
        return op == BinaryOp.FMINNUM || op == BinaryOp.FMAXNUM;
    }

    /** A function that loads the operands from slots of a buffer, and stores the result there. */
    private static Function wrap(String name, Op<Hole> op) {
        Function function = new Function(name, Scalar.VOID);
        Value buffer = function.addParameter(Scalar.PTR);
        IrBuilder ir = new IrBuilder(function);
        int[] next = {0};
        Value result =
                ir.emit(
                        op.map(
                                hole -> {
                                    Value slot = ir.offset(buffer, ir.i64(next[0]++), SLOT_BYTES);
                                    return isAddress(op, hole) ? slot : load(ir, hole.type(), slot);
                                }));
        if (result.type() != Scalar.VOID) {
            ir.store(ir.offset(buffer, ir.i64(RESULT_SLOT), SLOT_BYTES), comparable(ir, result));
        }
        ir.ret(null);
        return function;
    }

    private static boolean isAddress(Op<Hole> op, Hole hole) {
        return op instanceof Op.Effect<Hole> && hole.type() == Scalar.PTR;
    }

    private static Value load(IrBuilder ir, Type type, Value slot) {
        Value value = ir.load(inMemory(type), slot);
        return type.element() == Scalar.I1 ? ir.compare(Relation.SLT, value, 0) : value;
    }

    /** Turns truth values into numbers, and every NaN into the same one. */
    private static Value comparable(IrBuilder ir, Value value) {
        Type type = inMemory(value.type());
        if (value.type().element() == Scalar.I1) {
            return ir.select(value, ir.constant(type, 1), ir.constant(type, 0));
        }
        if (type.element().isFloat()) {
            Value isNaN = ir.compare(Relation.FUNO, value, value);
            return ir.select(isNaN, ir.floatConstant(type, Double.NaN), value);
        }
        return type == Scalar.PTR ? ir.cast(CastOp.PTRTOINT, value, Scalar.I64) : value;
    }

    private static Type inMemory(Type type) {
        return type.element() == Scalar.I1
                ? type.withElement(Scalar.integer(Math.max(type.laneBits(), Byte.SIZE)))
                : type;
    }

    private void addCases(Function function, Op<Hole> op, List<Case> cases) {
        if (op instanceof Op.Effect<Hole> && movesTruthOrAddress(op)) {
            return;
        }
        Interpreter interpreter = new Interpreter(function, 1);
        for (int trial = 0; trial < TRIALS; trial++) {
            byte[] buffer = operands(op, trial % 3 == 0);
            String before = HexFormat.of().withPrefix("\\").formatHex(buffer);
            Memory memory = new Memory();
            try {
                interpreter.run(memory, memory.map(MemorySegment.ofArray(buffer)));
            } catch (UndefinedBehaviour _) {
                continue;
            }
            cases.add(new Case(function, before, HexFormat.of().formatHex(buffer)));
        }
    }

    /** LLVM leaves the spare bits of an {@code i1} in memory open, and addresses differ. */
    private static boolean movesTruthOrAddress(Op<Hole> op) {
        Type type = op instanceof Op.Store<Hole> store ? store.data().type() : op.type();
        return type == Scalar.I1 || type == Scalar.PTR;
    }

    /** Small operands keep shifts, divisions and promises defined in all lanes at once. */
    private byte[] operands(Op<Hole> op, boolean small) {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (Hole operand : op.operands()) {
            Scalar element = inMemory(operand.type()).element();
            for (int at = 0; at < SLOT_BYTES; at += element.bytes()) {
                long bits = small ? encode(element, random.nextInt(1, 8)) : awkward(element);
                buffer.putLong(buffer.position() + at, bits);
            }
            buffer.position(buffer.position() + SLOT_BYTES);
        }
        return buffer.array();
    }

    private static long encode(Scalar type, int number) {
        return type.isFloat() ? type.encode(number) : number;
    }

    private long awkward(Scalar type) {
        if (type.isFloat()) {
            return type.encode(FLOATS[random.nextInt(FLOATS.length)]);
        }
        long[] edges = {0, 1, -1, 5, type.signedMin(), type.signedMax()};
        return random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextLong();
    }

    private static String harness(List<Case> cases) {
        List<String> rows = new ArrayList<>();
        for (Case trial : cases) {
            rows.add(
                    "{ ptr, [BYTES x i8] } { ptr @%s, [BYTES x i8] c\"%s\" }"
                            .formatted(trial.function.name(), trial.before));
        }
        String table =
                "@cases = global [COUNT x { ptr, [BYTES x i8] }] [" + String.join(",\n", rows);
        return (table + "]\n" + HARNESS)
                .replace("BYTES", Integer.toString(BUFFER_BYTES))
                .replace("COUNT", Integer.toString(cases.size()));
    }
}
