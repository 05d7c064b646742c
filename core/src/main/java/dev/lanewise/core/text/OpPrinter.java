package dev.lanewise.core.text;

import static dev.lanewise.core.text.Intrinsic.*;
import static java.util.stream.Collectors.joining;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints an operation as one LLVM instruction, without the name of its result. */
public final class OpPrinter<V extends Node<V>> {
    private final Function<V, String> names;
    private final Function<Type, String> types;
    private final @Nullable Set<String> declarations;

    /**
     * A printer for readers, which leaves the types out of intrinsics' names.
     *
     * @param names gives an operand's name with its sigil; it is not asked about constants
     * @param types spells a type
     */
    public OpPrinter(Function<V, String> names, Function<Type, String> types) {
        this.names = names;
        this.types = types;
        this.declarations = null;
    }

    /** A printer for LLVM, which adds a declaration of each function that it calls to a set. */
    OpPrinter(Function<V, String> names, Set<String> declarations) {
        this.names = names;
        this.types = Type::toString;
        this.declarations = declarations;
    }

    /** An operand's name, or a constant's literal. */
    public String operand(V value) {
        if (value.op() instanceof Op.AddressOf(Symbol symbol)) {
            return Syntax.global(symbol);
        }
        return value.op() instanceof Constant<V> constant
                ? Syntax.literal(constant.type(), constant.bits())
                : names.apply(value);
    }

    /** An operand after its type. */
    public String typed(V value) {
        return types.apply(value.type()) + " " + operand(value);
    }

    /** The instruction. That of a phi lacks the incoming values, which only its block knows. */
    public String print(Op<V> op) {
        return switch (op) {
            case Constant(var type, long bits) ->
                    types.apply(type) + " " + Syntax.literal(type, bits);
            case Parameter(var type, int index) -> "parameter " + types.apply(type) + " " + index;
            case Op.AddressOf(Symbol symbol) -> "ptr " + Syntax.global(symbol);
            case Op.AddressOf(Place local) ->
                    "alloca [" + local.bytes() + " x i8], align " + Place.OnStack.ALIGNMENT;
            case Phi(var type, _) -> "phi " + types.apply(type);
            case ElementWise<V> each -> elementWise(each);
            case CrossLane<V> across -> crossLane(across);
            case Effect<V> effect -> effect(effect);
        };
    }

    private String elementWise(ElementWise<V> op) {
        Call call = new Call(op.type());
        return switch (op) {
            case Unary(var kind, var a) when isInstruction(kind.spelling()) ->
                    kind.spelling() + " " + typed(a);
            case Unary(var kind, var a) -> {
                call.pass(a);
                if (kind == UnaryOp.ABS || kind == UnaryOp.CTLZ || kind == UnaryOp.CTTZ) {
                    call.pass(Scalar.I1, 0); // No operand makes poison.
                }
                yield call.to(kind.spelling(), a.type());
            }
            case Binary(var kind, var a, var b, var flags) when isInstruction(kind.spelling()) ->
                    kind.spelling() + spell(flags) + " " + typed(a) + ", " + operand(b);
            case Binary(var kind, var a, var b, var flags) ->
                    call.with(flags)
                            .pass(kind == BinaryOp.ROTL ? List.of(a, a, b) : List.of(a, b))
                            .to(kind.spelling(), a.type());
            case Fma<V> _ -> call.pass(op.operands()).to(FMA.stem(), op.type());
            case Compare(var relation, var a, var b) ->
                    (relation.isFloat() ? "fcmp " : "icmp ")
                            + (relation.spelling() + " " + typed(a) + ", " + operand(b));
            case Select<V> _ -> "select " + typedOperands(op);
            case Cast(var kind, var a, var to) when isInstruction(kind.spelling()) ->
                    kind.spelling() + " " + typed(a) + " to " + types.apply(to);
            case Cast(var kind, var a, var to) -> call.pass(a).to(kind.spelling(), to, a.type());
            case Offset(_, _, int scale, var flags) -> {
                String stride = scale == 1 ? "i8" : "[" + scale + " x i8]";
                yield "getelementptr" + spell(flags) + " " + stride + ", " + typedOperands(op);
            }
        };
    }

    private String crossLane(CrossLane<V> op) {
        Type type = op.type();
        Call call = new Call(type).pass(op.operands());
        return switch (op) {
            case VScale() -> call.to(VSCALE.stem(), type);
            case Splat<V> _ -> call.to(SPLAT.stem(), type);
            case StepVector<V> _ -> call.to(STEP_VECTOR.stem(), type);
            case ActiveLanes(var count, _) ->
                    new Call(type)
                            .pass(Scalar.I64, 0)
                            .pass(count)
                            .to(ACTIVE_LANES.stem(), type, Scalar.I64);
            case ExtractLane(var vector, int lane) when lane < 0 ->
                    call.pass(Scalar.I64, lane).to(EXTRACT_FROM_END.stem(), vector.type());
            case ExtractLane(_, int lane) ->
                    "extractelement " + typedOperands(op) + ", i64 " + lane;
            case InsertLane(_, _, int lane) ->
                    "insertelement " + typedOperands(op) + ", i64 " + lane;
            case Slice(var vector, int index, var lanes) ->
                    call.pass(Scalar.I64, (long) index * lanes.minimum())
                            .to(SLICE.stem(), type, vector.type());
            case Concat<V> _ -> call.to(CONCAT.stem(), type);
            case Reverse<V> _ -> call.to(REVERSE.stem(), type);
            case Splice<V> _ -> call.pass(Scalar.I32, 1).to(SPLICE.stem(), type);
            case Unzip(var sources, int field) ->
                    call.pass(Scalar.I32, field).to(UNZIP.stem() + sources.size(), type);
            case Zip(var fields, int part) ->
                    call.pass(Scalar.I32, part).to(ZIP.stem() + fields.size(), type);
            case Reduce(var kind, var vector) when !kind.isAssociative() ->
                    new Call(type)
                            .with(Flags.of(Flags.Flag.REASSOC))
                            .pass(type, kind.identity(type.element()))
                            .pass(vector)
                            .to(reduction(kind), vector.type());
            case Reduce(var kind, var vector) -> call.to(reduction(kind), vector.type());
            case OrderedSum(_, var vector) -> call.to(reduction(BinaryOp.FADD), vector.type());
            case DotProduct(_, var left, boolean leftSigned, _, boolean rightSigned) ->
                    call.pass(Scalar.I1, leftSigned ? -1 : 0)
                            .pass(Scalar.I1, rightSigned ? -1 : 0)
                            .to(DOT_PRODUCT.stem(), type, left.type());
            case Scan(var kind, _) -> call.to(SCAN.by(kind), type);
            case Lookup(var table, _) -> call.to(LOOKUP.stem(), type, table.type());
            case CountLanes(var mask) -> call.to(COUNT_LANES.stem(), mask.type());
            case AnyLane(var mask) -> call.to(reduction(BinaryOp.OR), mask.type());
            case FirstLane(var mask) ->
                    call.pass(Scalar.I1, 0).to(FIRST_LANE.stem(), type, mask.type());
        };
    }

    private String effect(Effect<V> op) {
        Call call = new Call(op.type());
        return switch (op) {
            case Op.Assume(var condition) -> call.pass(condition).to(Intrinsic.ASSUME.stem());
            case Op.Call<V> external -> call(external);
            case Load(var type, var address, var mask) -> {
                if (mask == null) {
                    yield "load " + types.apply(type) + ", " + typed(address) + ", align 1";
                }
                call.pass(address).pass(mask);
                yield type instanceof Wide
                        ? call.pass(type, 0).to(MASKED_LOAD.stem(), type, Scalar.PTR)
                        : call.to(LOAD_IF.stem(), type);
            }
            case Store(var address, var data, var mask) -> {
                if (mask == null) {
                    yield "store " + typed(data) + ", " + typed(address) + ", align 1";
                }
                call.pass(data).pass(address).pass(mask);
                yield data.type() instanceof Wide
                        ? call.to(MASKED_STORE.stem(), data.type(), Scalar.PTR)
                        : call.to(STORE_IF.stem(), data.type());
            }
            case CompressStore(var address, var data, var mask) ->
                    call.pass(data).pass(address).pass(mask).to(COMPRESS_STORE.stem(), data.type());
            case ExpandLoad(var type, _, _) ->
                    call.pass(op.operands()).pass(type, 0).to(EXPAND_LOAD.stem(), type);
            case Gather(var type, _, var indexes, var mask) ->
                    call.pass(op.operands())
                            .to(
                                    (mask == null ? GATHER : MASKED_GATHER).stem(),
                                    type,
                                    indexes.type());
            case Scatter(_, var indexes, var data, var mask) -> {
                Intrinsic scatter = mask == null ? SCATTER : MASKED_SCATTER;
                yield call.pass(op.operands()).to(scatter.stem(), data.type(), indexes.type());
            }
        };
    }

    private String call(Op.Call<V> call) {
        Callee callee = call.callee();
        Symbol symbol = callee.symbol();
        return "call %s %s(%s)%s"
                .formatted(
                        types.apply(call.type())
                                + (callee.fixedParameters() == null ? "" : " " + parameters(call)),
                        symbol == null ? operand(call.inputs().getFirst()) : Syntax.global(symbol),
                        call.arguments().stream().map(this::typed).collect(joining(", ")),
                        CalleeAttributes.spell(callee, call.arguments().size()));
    }

    /** The parameters' types, in parentheses. */
    static String parameters(Op.Call<?> call) {
        List<String> list = new ArrayList<>();
        call.arguments().forEach(argument -> list.add(argument.type().toString()));
        Integer fixed = call.callee().fixedParameters();
        if (fixed != null) {
            list.subList(fixed, list.size()).clear();
            list.add("...");
        }
        return "(" + String.join(", ", list) + ")";
    }

    private String typedOperands(Op<V> op) {
        return op.operands().stream().map(this::typed).collect(joining(", "));
    }

    private static boolean isInstruction(String spelling) {
        return !spelling.contains(".");
    }

    private static String spell(Flags flags) {
        return flags.list().stream().map(flag -> " " + flag.spelling()).collect(joining());
    }

    /** A call that is being put together. */
    private final class Call {
        private final Type result;
        private final List<String> parameters = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private Flags flags = Flags.NONE;

        Call(Type result) {
            this.result = result;
        }

        Call with(Flags callFlags) {
            flags = callFlags;
            return this;
        }

        Call pass(List<V> values) {
            values.forEach(this::pass);
            return this;
        }

        Call pass(V value) {
            return pass(value.type(), operand(value));
        }

        Call pass(Type type, long constant) {
            return pass(type, Syntax.literal(type, constant));
        }

        private Call pass(Type type, String text) {
            parameters.add(types.apply(type));
            arguments.add(types.apply(type) + " " + text);
            return this;
        }

        String to(String stem, Type... overloads) {
            StringBuilder callee = new StringBuilder(types.apply(result) + " @" + stem);
            if (declarations != null) {
                for (Type overload : overloads) {
                    callee.append('.').append(Syntax.mangle(overload));
                }
                declarations.add("declare " + callee + "(" + String.join(", ", parameters) + ")");
            }
            return "call" + spell(flags) + " " + callee + "(" + String.join(", ", arguments) + ")";
        }
    }
}
