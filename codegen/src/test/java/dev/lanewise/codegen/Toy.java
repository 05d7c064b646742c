package dev.lanewise.codegen;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Clobber;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.codegen.target.Assembler;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.FrameLowering;
import dev.lanewise.codegen.target.Legality;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A made-up two-address machine with eight registers of each class, of which the last two are
 * callee-saved. Its instructions are only named, never run. A shift takes its count in {@code g1},
 * a division destroys {@code g0} and {@code g6}, and a vector addition can read memory.
 */
public final class Toy implements Target<Toy.Name> {
    /** An instruction's mnemonic. */
    public record Name(String text) implements Row {}

    private static final int BITS = 128;
    private static final CpuModel CPU =
            CpuModel.parse(
                    "toy",
                    _ ->
                            """
                            dispatch 4
                            other 1    1 a|b|c
                            fadd  4    1 a|b
                            fdiv  11   1 a*5
                            fma   4(2) 1 a|b
                            load  5    1 memory
                            move  0    1
                            """);

    @Override
    public String name() {
        return "toy";
    }

    @Override
    public int expectedVScale() {
        return 1;
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return true;
    }

    @Override
    public boolean foldsScaledIndex(Vector accessed, int scale) {
        return true;
    }

    @Override
    public Legality legality() {
        return new Legality() {
            @Override
            public int registerBits(boolean scalable) {
                return BITS;
            }

            @Override
            public boolean isLegal(Op<Value> op) {
                return true;
            }
        };
    }

    @Override
    public RegisterFile registers() {
        return new RegisterFile(
                ofEachClass(0, 1, 2, 3, 4, 5, 6, 7),
                ofEachClass(6, 7),
                ofEachClass(1, 2, 3),
                ofEachClass(0));
    }

    private static List<Physical> ofEachClass(int... numbers) {
        return Arrays.stream(RegisterClass.values())
                .flatMap(each -> RegisterFile.numbered(each, numbers).stream())
                .toList();
    }

    @Override
    public Storage storageOf(Type type) {
        return switch (type) {
            case Mask mask -> new Storage(RegisterClass.PREDICATE, 2, mask.lanes().scalable());
            case Vector vector -> new Storage(RegisterClass.VECTOR, 16, vector.lanes().scalable());
            case Scalar scalar ->
                    new Storage(
                            scalar.isFloat() ? RegisterClass.VECTOR : RegisterClass.GENERAL,
                            8,
                            false);
        };
    }

    @Override
    public Selector<Name> selector(Selection<Name> selection) {
        return new ToySelector(selection);
    }

    @Override
    public FrameLowering<Name> frameLowering() {
        return new ToyFrames();
    }

    @Override
    public CallLowering<Name> callLowering() {
        throw new UnsupportedOperationException("the toy has no calls");
    }

    @Override
    public Assembler<Name> assembler() {
        return new ToyAssembler();
    }

    @Override
    public CpuModel cpu() {
        return CPU;
    }

    @Override
    public Timing timingOf(Instruction<Name> instruction) {
        String name = instruction.row().text();
        return CPU.timing(
                Set.of("fadd", "fdiv", "fma", "load", "move").contains(name) ? name : "other");
    }

    private static Instruction<Name> instruction(String name, Operand... operands) {
        return Instruction.of(new Name(name), operands);
    }

    private record ToySelector(Selection<Name> s) implements Selector<Name> {
        @Override
        public @Nullable Register select(Value value) {
            Type type = value.type();
            return switch (value.op()) {
                case Op.Constant(_, long bits) ->
                        s.define(type, new Name("constant"), new Immediate(bits));
                case Op.Cast(var op, var operand, Scalar _) when op == CastOp.TRUNC ->
                        s.register(operand);
                case Op.Binary(var op, var left, var right, _) -> binary(op, left, right);
                case Op.Fma(var a, var b, var sum, _) ->
                        s.update(type, new Name("fma"), s.register(sum), s.use(a), s.use(b));
                case Op.Load(_, var at, var mask) when mask == null ->
                        s.define(type, new Name("load"), memory(at));
                case Op.Store(var at, var data, var mask) when mask == null -> {
                    s.emit(new Name("store"), memory(at), s.use(data));
                    yield null;
                }
                default -> other(value);
            };
        }

        private Register binary(BinaryOp op, Value left, Value right) {
            Register result = s.temporary(left.type());
            Tied.Kind kind = op.isCommutative() ? Tied.Kind.COMMUTES : Tied.Kind.PLAIN;
            List<Operand> operands = new ArrayList<>();
            operands.add(new Tied(result, s.register(left), Operand.ANY, kind));
            if (op == BinaryOp.ADD && right.type() instanceof Vector && s.canFoldLoad(right)) {
                operands.add(memory(s.foldLoad(right).address()));
            } else {
                boolean counts = op.isShift() || op == BinaryOp.ROTL;
                operands.add(new Use(s.register(right), counts ? 0b10 : Operand.ANY));
            }
            if (op.isDivision()) {
                operands.add(new Clobber(RegisterClass.GENERAL, 0b100_0001));
            }
            s.emit(new Instruction<>(new Name(op.name().toLowerCase(Locale.ROOT)), operands));
            return result;
        }

        /** Masks must be in the first four predicate registers, and results are written early. */
        private @Nullable Register other(Value value) {
            Register result = value.op().hasSideEffect() ? null : s.temporary(value.type());
            List<Operand> operands = new ArrayList<>();
            if (result != null) {
                operands.add(new Def(result, Operand.ANY, value.op() instanceof Op.Select<Value>));
            }
            for (Value operand : value.op().operands()) {
                operands.add(
                        new Use(
                                s.register(operand),
                                operand.type() instanceof Mask ? 0xF : Operand.ANY));
            }
            s.emit(new Instruction<>(new Name("other"), operands));
            return result;
        }

        private Memory memory(Value pointer) {
            Address at = s.address(pointer, address -> address.scalableDisplacement() == 0);
            Value index = at.index();
            return new Memory(
                    s.use(at.base()),
                    index == null ? null : s.use(index),
                    at.scale(),
                    at.displacement());
        }

        @Override
        public ConditionalJump<Name> branch(Value condition) {
            return new ConditionalJump<>(
                    new Name("if"), new Name("unless"), List.of(s.use(condition)));
        }
    }

    private record ToyFrames() implements FrameLowering<Name> {
        @Override
        public Instruction<Name> copy(Physical to, Physical from, Storage storage) {
            return instruction("move", new Def(to), new Use(from));
        }

        @Override
        public List<Instruction<Name>> spill(
                StackSlot to, Physical from, Storage storage, Frame frame) {
            return List.of(instruction("spill", to, new Use(from)));
        }

        @Override
        public List<Instruction<Name>> reload(
                Physical to, StackSlot from, Storage storage, Frame frame) {
            return List.of(instruction("reload", new Def(to), from));
        }

        @Override
        public List<Instruction<Name>> prologue(Frame frame) {
            return frame.saved().stream()
                    .map(saved -> instruction("save", new Use(saved)))
                    .toList();
        }

        @Override
        public List<Instruction<Name>> epilogue(Frame frame) {
            return List.of(instruction("return"));
        }

        @Override
        public Instruction<Name> jump(Label target) {
            return instruction("jump", target);
        }

        @Override
        public Instruction<Name> trap() {
            return instruction("trap");
        }
    }

    private record ToyAssembler() implements Assembler<Name> {
        @Override
        public int loopAlignment() {
            return 16;
        }

        @Override
        public byte[] encode(Listing<Name> listing, Consumer<Relocation> relocations) {
            return new byte[listing.sections().size()];
        }

        @Override
        public List<String> directives() {
            return List.of();
        }

        @Override
        public String print(Instruction<Name> instruction, Listing<Name> listing) {
            List<Operand> operands = instruction.operands();
            return !operands.isEmpty() && operands.getLast() instanceof Label label
                    ? instruction.row().text() + " " + listing.nameOf(label)
                    : instruction.row().text();
        }
    }
}
