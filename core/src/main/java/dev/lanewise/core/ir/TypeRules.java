package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each operation asks of its operands, in the IR and in a plan alike. */
public final class TypeRules {
    private static final int MOST_FIELDS = 8;

    private @Nullable String problem;

    private TypeRules() {}

    /** The first rule that an operation breaks, if it breaks any. */
    public static <V extends Node<V>> Optional<String> problem(Op<V> op) {
        TypeRules rules = new TypeRules();
        for (V operand : op.operands()) {
            rules.require(operand.type() != Scalar.VOID, () -> "an operand is void");
        }
        switch (op) {
            case Leaf<V> leaf -> rules.require(leaf.type() != Scalar.VOID, () -> "a value is void");
            case ElementWise<V> each -> rules.elementWise(each);
            case CrossLane<V> across -> rules.crossLane(across);
            case Effect<V> effect -> rules.effect(effect);
        }
        return Optional.ofNullable(rules.problem);
    }

    private <V extends Node<V>> void elementWise(ElementWise<V> op) {
        switch (op) {
            case Unary(var kind, var operand) -> {
                numbers(operand.type(), kind.isFloat());
                require(
                        kind != UnaryOp.BSWAP || operand.type().element() != Scalar.I8,
                        () -> "one byte cannot be swapped");
            }
            case Binary(var kind, var left, var right, var flags) -> {
                expect("the right operand", right, left.type());
                if (!kind.isBitwise() || left.type().element() != Scalar.I1) {
                    numbers(left.type(), kind.isFloat());
                }
                for (Flag flag : flags.list()) {
                    require(allows(kind, flag), () -> kind + " takes no flag " + flag);
                }
            }
            case Fma(var left, var right, var addend, _) -> {
                numbers(left.type(), true);
                expect("the right operand", right, left.type());
                expect("the addend", addend, left.type());
            }
            case Compare(var relation, var left, var right) -> {
                Type type = left.type();
                expect("the right operand", right, type);
                require(
                        !(type instanceof Mask) && relation.isFloat() == type.element().isFloat(),
                        () -> relation + " does not compare " + type);
            }
            case Select(var condition, var ifTrue, var ifFalse) -> {
                expect("the second choice", ifFalse, ifTrue.type());
                expect("the condition", condition, ifTrue.type().condition());
            }
            case Cast(var kind, var operand, var to) ->
                    require(
                            casts(kind, operand.type(), to),
                            () -> kind + " does not make " + to + " of " + operand.type());
            case Offset(var base, var index, int scale, var flags) -> {
                expect("the base", base, Scalar.PTR);
                expect("the index", index, Scalar.I64);
                require(scale > 0, () -> "the scale " + scale + " is not positive");
                for (Flag flag : flags.list()) {
                    require(flag == Flag.INBOUNDS, () -> "an offset takes no flag " + flag);
                }
            }
        }
    }

    private static boolean allows(BinaryOp op, Flag flag) {
        return switch (flag) {
            case NUW, NSW ->
                    List.of(BinaryOp.ADD, BinaryOp.SUB, BinaryOp.MUL, BinaryOp.SHL).contains(op);
            case EXACT ->
                    List.of(BinaryOp.SDIV, BinaryOp.UDIV, BinaryOp.LSHR, BinaryOp.ASHR)
                            .contains(op);
            case INBOUNDS -> false;
            case NNAN, NINF, NSZ, REASSOC -> op.isFloat();
        };
    }

    private static boolean casts(CastOp op, Type source, Type result) {
        if (!lanesOf(source).equals(lanesOf(result))) {
            return false;
        }
        if (source instanceof Mask || result instanceof Mask) {
            return op == CastOp.RESIZE_MASK && source instanceof Mask && result instanceof Mask;
        }
        Scalar from = source.element();
        Scalar to = result.element();
        boolean integers = from.isInteger() && to.isInteger();
        return switch (op) {
            case TRUNC, TRUNC_SAT_SIGNED, TRUNC_SAT_UNSIGNED -> integers && to.bits() < from.bits();
            case ZEXT, SEXT -> integers && to.bits() > from.bits();
            case FPTRUNC -> from == Scalar.F64 && to == Scalar.F32;
            case FPEXT -> from == Scalar.F32 && to == Scalar.F64;
            case SITOFP, UITOFP -> isWord(from) && to.isFloat();
            case FPTOSI, FPTOUI, FPTOSI_SAT -> from.isFloat() && isWord(to);
            case BITCAST ->
                    from.bits() == to.bits()
                            && (from.isFloat() ? to.isInteger() : from.isInteger() && to.isFloat());
            case PTRTOINT -> from == Scalar.PTR && to == Scalar.I64;
            case INTTOPTR -> from == Scalar.I64 && to == Scalar.PTR;
            case RESIZE_MASK -> false;
        };
    }

    private <V extends Node<V>> void crossLane(CrossLane<V> op) {
        switch (op) {
            case VScale() -> {}
            case Splat(var scalar, var type) -> expect("the scalar", scalar, type.element());
            case StepVector(var type) -> numbers(type, false);
            case ActiveLanes(var count, _) -> expect("the count", count, Scalar.I64);
            case ExtractLane(var vector, int lane) -> {
                int count = lanes(vector).minimum();
                hasLane(vector, lane, lane >= -count && lane < count);
            }
            case InsertLane(var vector, var scalar, int lane) -> {
                vector(vector);
                expect("the scalar", scalar, vector.type().element());
                Lanes lanes = lanes(vector);
                hasLane(vector, lane, lane >= 0 && lane < (lanes.scalable() ? 1 : lanes.minimum()));
            }
            case Slice(var vector, int index, var piece) -> {
                Lanes whole = lanes(vector);
                require(
                        piece.scalable() == whole.scalable()
                                && index >= 0
                                && index < whole.minimum() / piece.minimum(),
                        () -> vector.type() + " has no piece " + index + " of " + piece + " lanes");
            }
            case Concat(var low, var high) -> {
                lanes(low);
                expect("the high half", high, low.type());
            }
            case Reverse(var vector) -> lanes(vector);
            case Splice(var previous, var next) -> {
                vector(previous);
                expect("the next vector", next, previous.type());
            }
            case Unzip(var sources, int field) -> group(sources, field);
            case Zip(var fields, int part) -> group(fields, part);
            case Reduce(var kind, var vector) -> reduction(kind, vector);
            case Scan(var kind, var vector) -> reduction(kind, vector);
            case OrderedSum(var start, var vector) -> {
                vector(vector);
                numbers(vector.type(), true);
                expect("the start", start, vector.type().element());
            }
            case DotProduct(var sum, var left, _, var right, _) -> dotProduct(sum, left, right);
            case AnyLane(var mask) -> mask(mask);
            case FirstLane(var mask) -> mask(mask);
            case CountLanes(var mask) -> mask(mask);
            case Lookup(var table, var indexes) -> lookup(table, indexes);
        }
    }

    private void reduction(BinaryOp op, Node<?> vector) {
        vector(vector);
        numbers(vector.type(), op.isFloat());
        require(
                op.isAssociative() || op == BinaryOp.FADD || op == BinaryOp.FMUL,
                () -> op + " does not reduce");
    }

    private void lookup(Node<?> table, Node<?> indexes) {
        vector(table);
        vector(indexes);
        numbers(indexes.type(), false);
        Lanes entries = lanes(table);
        require(
                !entries.scalable() && entries.minimum() <= Lookup.LARGEST_TABLE,
                () -> table.type() + " is too large for a table");
        require(
                indexes.type().laneBits() == table.type().laneBits(),
                () -> indexes.type() + " cannot index " + table.type());
    }

    private <V extends Node<V>> void group(List<V> vectors, int index) {
        int size = vectors.size();
        require(size >= 2 && size <= MOST_FIELDS, () -> "a group has 2 to 8 vectors, not " + size);
        require(index >= 0 && index < size, () -> "a group of " + size + " has no member " + index);
        for (V member : vectors) {
            vector(member);
            expect("a vector of the group", member, vectors.getFirst().type());
        }
    }

    private <V extends Node<V>> void dotProduct(V accumulator, V left, V right) {
        numbers(accumulator.type(), false);
        numbers(left.type(), false);
        expect("the right operand", right, left.type());
        require(
                accumulator.type() instanceof Vector sums
                        && left.type() instanceof Vector terms
                        && sums.laneBits() > terms.laneBits()
                        && sums.minimumBits() == terms.minimumBits()
                        && sums.lanes().scalable() == terms.lanes().scalable(),
                () -> accumulator.type() + " cannot accumulate products of " + left.type());
    }

    private <V extends Node<V>> void effect(Effect<V> op) {
        switch (op) {
            case Assume(var condition) -> expect("the condition", condition, Scalar.I1);
            case Call(_, var callee, var inputs) ->
                    require(
                            callee.symbol() != null
                                    || (!inputs.isEmpty()
                                            && inputs.getFirst().type() == Scalar.PTR),
                            () -> "the function is no pointer");
            case Load(var type, var address, var mask) -> access(type, address, mask);
            case Store(var address, var data, var mask) -> access(data.type(), address, mask);
            case ExpandLoad(var type, var address, var mask) -> access(type, address, mask);
            case CompressStore(var address, var data, var mask) -> {
                vector(data);
                access(data.type(), address, mask);
            }
            case Gather(var type, var base, var indexes, var mask) -> {
                access(type, base, mask);
                indexes(type, indexes);
            }
            case Scatter(var base, var indexes, var data, var mask) -> {
                access(data.type(), base, mask);
                indexes(data.type(), indexes);
            }
        }
    }

    private <V extends Node<V>> void access(Type data, V address, @Nullable V mask) {
        require(data != Scalar.VOID && !(data instanceof Mask), () -> "memory holds no " + data);
        expect("the address", address, Scalar.PTR);
        if (mask != null) {
            expect("the mask", mask, data.condition());
        }
    }

    private <V extends Node<V>> void indexes(Type data, V indexes) {
        require(
                indexes.type() instanceof Vector(var element, var lanes)
                        && isWord(element)
                        && lanesOf(data).equals(Optional.of(lanes)),
                () -> indexes.type() + " cannot index " + data);
    }

    private void numbers(Type type, boolean floating) {
        Scalar element = type.element();
        require(
                floating ? element.isFloat() : element.isInteger() && element != Scalar.I1,
                () -> type + " holds no " + (floating ? "floating-point numbers" : "integers"));
    }

    private void hasLane(Node<?> vector, int lane, boolean holds) {
        require(holds, () -> "lane " + lane + " of " + vector.type() + " is out of reach");
    }

    /** The lanes of an operand that must have some. */
    private Lanes lanes(Node<?> operand) {
        require(operand.type() instanceof Wide, () -> operand.type() + " has no lanes");
        return lanesOf(operand.type()).orElse(Lanes.fixed(1));
    }

    private void vector(Node<?> operand) {
        require(
                operand.type() instanceof Vector,
                () -> operand.type() + " is no vector of numbers");
    }

    private void mask(Node<?> operand) {
        require(operand.type() instanceof Mask, () -> operand.type() + " is no mask");
    }

    private void expect(String role, Node<?> operand, Type wanted) {
        require(
                operand.type().equals(wanted),
                () -> role + " is " + describe(operand.type()) + ", not " + describe(wanted));
    }

    private void require(boolean holds, Supplier<String> complaint) {
        if (!holds && problem == null) {
            problem = complaint.get();
        }
    }

    /** Unlike a type's spelling, this tells masks of different widths apart. */
    static String describe(Type type) {
        return type instanceof Mask mask
                ? mask + " for " + mask.laneBits() + "-bit lanes"
                : type.toString();
    }

    private static Optional<Lanes> lanesOf(Type type) {
        return type instanceof Wide wide ? Optional.of(wide.lanes()) : Optional.empty();
    }

    private static boolean isWord(Scalar type) {
        return type == Scalar.I32 || type == Scalar.I64;
    }
}
