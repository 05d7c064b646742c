package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.Operand.Reference;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the call site fetches ahead of a loop, and the parameters through which it arrives. */
final class Invariants {
    /** How deep the arithmetic in a row's index may nest. */
    private static final int MAX_INDEX_DEPTH = 4;

    /** A method handle takes 255 slots, and linking a kernel needs a few of its own. */
    private static final int MAX_ARGUMENT_SLOTS = 240;

    /** These keep the site's method within what HotSpot compiles. */
    private static final int MAX_WRITTEN_FIELDS = 64;

    private static final int MAX_GUARDS = 200;

    private final Function function;
    private final List<Argument> arguments = new ArrayList<>();
    private final Map<Argument, Value> parameters = new LinkedHashMap<>();

    /** The references that the loop reads from fields and arrays, which may throw. */
    private final Map<Source, Reference> loaded = new LinkedHashMap<>();

    /** The sources that are fetched on the way to some argument. */
    private final Set<Source> fetched = new HashSet<>();

    private final Set<Guard> guards = new LinkedHashSet<>();
    private final Set<String> assumptions = new LinkedHashSet<>();

    Invariants(Function function) {
        this.function = function;
    }

    /** The type in which the JVM computes with a primitive. */
    static Scalar typeOf(String descriptor) {
        return switch (descriptor) {
            case "J" -> Scalar.I64;
            case "F" -> Scalar.F32;
            case "D" -> Scalar.F64;
            default -> Scalar.I32;
        };
    }

    /** Reads a local or a field. The name may be empty only for a primitive. */
    Operand read(Source source, String name) {
        if (source.descriptor().length() == 1) {
            Argument argument = new Argument.Primitive(source);
            markFetched(source);
            return new Operand.Primitive(
                    parameter(argument, typeOf(source.descriptor()), new Pointee.Unknown(), name));
        }
        Reference reference = new Reference(source, name);
        if (!(source instanceof Source.Variable)) {
            loaded.putIfAbsent(source, reference);
        }
        return reference;
    }

    /** Reads an element of an array of references. */
    Operand row(Reference array, Value index) throws Untranslatable {
        Value base = index;
        int offset = 0;
        while (base.op() instanceof Op.Binary(var op, var left, var right, _)) {
            if ((op == BinaryOp.ADD || op == BinaryOp.SUB) && right.isConstant()) {
                offset += op == BinaryOp.ADD ? intOf(right) : -intOf(right);
                base = left;
            } else if (op == BinaryOp.ADD && left.isConstant()) {
                offset += intOf(left);
                base = right;
            } else {
                break;
            }
        }
        Source start = indexSource(array, base, MAX_INDEX_DEPTH);
        String descriptor =
                array.isArray() ? array.source().descriptor().substring(1) : LocalTypes.OBJECT;
        String subscript =
                (base.isConstant()
                                ? String.valueOf(intOf(base))
                                : base.name().isEmpty() ? "..." : base.name())
                        + (offset == 0
                                ? ""
                                : (offset < 0 ? " - " : " + ") + Math.abs((long) offset));
        return read(
                new Source.Element(array.source(), start, offset, descriptor),
                array.name() + "[" + subscript + "]");
    }

    private Source indexSource(Reference array, Value index, int depth) throws Untranslatable {
        if (index.isConstant()) {
            return new Source.IntConstant(intOf(index));
        }
        if (index.op() instanceof Op.Parameter(_, int position)
                && arguments.get(position) instanceof Argument.Primitive(var source)
                && source.descriptor().equals("I")) {
            return source;
        }
        if (depth > 0
                && index.op() instanceof Op.Binary(var op, var left, var right, _)
                && IndexOperator.of(op).orElse(null) instanceof IndexOperator operator) {
            return new Source.Computed(
                    operator,
                    indexSource(array, left, depth - 1),
                    indexSource(array, right, depth - 1));
        }
        throw Obstacles.objects(
                array.source().descriptor().startsWith("[[")
                        ? "picks a row of `"
                                + array.name()
                                + "` at an index that it computes; let the innermost loop run along one row, and read that row before the loop"
                        : "picks an object from `"
                                + array.name()
                                + "` at an index that it computes; keep the objects' numbers in primitive arrays, or read the object before the loop if it is always the same");
    }

    private static int intOf(Value constant) {
        return (int) constant.constant().orElseThrow();
    }

    Value length(Reference array) {
        markFetched(array.source());
        return parameter(
                new Argument.Length(array.source()),
                Scalar.I32,
                new Pointee.Unknown(),
                array.name() + ".length");
    }

    /** The address of a primitive array's first element. */
    Value elements(Reference array) throws Untranslatable {
        if (!array.isArray()) {
            throw Obstacles.objects("indexes `" + array.name() + "`, which is always null");
        }
        int length = function.parameters().indexOf(length(array));
        Pointee pointee = new Pointee.JavaArray(array.source().descriptor().charAt(1), length);
        return parameter(new Argument.Elements(array.source()), Scalar.PTR, pointee, array.name());
    }

    void require(Guard guard) {
        guards.add(guard);
        if (!(guard instanceof Guard.Null)) {
            guard.sources().forEach(this::markFetched);
        }
    }

    /** Requires what is only a guess, which a user would put in the given words. */
    void assume(Guard guard, String words) {
        require(guard);
        assumptions.add(words);
    }

    /** The address of a view's first unit. The length is a parameter. */
    Value start(Reference view, Value length, int unitBytes) {
        Pointee pointee = new Pointee.View(unitBytes, function.parameters().indexOf(length));
        return parameter(new Argument.Elements(view.source()), Scalar.PTR, pointee, view.name());
    }

    /** The address of an access at an index into an array or view, which is checked first. */
    Value address(Iteration ir, Value start, Value index, int scale, int bytes) {
        Pointee.Counted memory = (Pointee.Counted) function.pointee(start);
        Value length = function.parameters().get(memory.lengthParameter());
        ir.exitUnless(ir.compare(Relation.ULT, index, memory.indexCount(ir, length, scale, bytes)));
        return ir.offset(start, ir.resize(index, Scalar.I64, true), scale);
    }

    /** Makes the site fetch even the references that the loop ignores, since Java would. */
    void fetchUnusedReferences() throws Untranslatable {
        for (Reference reference : List.copyOf(loaded.values()).reversed()) {
            Source source = reference.source();
            if (!fetched.contains(source) && !guards.contains(new Guard.Null(source))) {
                require(new Guard.NotNull(source));
            }
        }
        for (Guard guard : guards) {
            if (guard instanceof Guard.Null(var source) && fetched.contains(source)) {
                throw Obstacles.objects("uses a reference that is null");
            }
        }
    }

    /** Refuses what no call site could fetch, check and pass. */
    void requireWithinLimits(int writtenFields) throws Untranslatable {
        int slots = function.parameters().stream().mapToInt(Invariants::slotsOf).sum();
        requireAtMost(slots, MAX_ARGUMENT_SLOTS, "the loop's inputs take over %d slots");
        requireAtMost(writtenFields, MAX_WRITTEN_FIELDS, "the loop writes over %d fields");
        requireAtMost(guards.size(), MAX_GUARDS, "the loop needs over %d checks of its objects");
    }

    /** A pointer is passed as an object and a {@code long} offset. */
    private static int slotsOf(Value parameter) {
        return parameter.type() == Scalar.PTR ? 3 : parameter.type().laneBits() / Integer.SIZE;
    }

    private static void requireAtMost(int count, int limit, String excess) throws Untranslatable {
        if (count > limit) {
            throw new Untranslatable(Refusal.Kind.LIMIT, excess.formatted(limit) + "; split it");
        }
    }

    List<Guard> guards() {
        return List.copyOf(guards);
    }

    List<String> assumptions() {
        return List.copyOf(assumptions);
    }

    Value stateBuffer() {
        return parameter(new Argument.StateBuffer(), Scalar.PTR, new Pointee.Unknown(), "state");
    }

    List<Argument> arguments() {
        return List.copyOf(arguments);
    }

    private Value parameter(Argument argument, Scalar type, Pointee pointee, String name) {
        return parameters.computeIfAbsent(
                argument,
                _ -> {
                    arguments.add(argument);
                    return function.addParameter(type, pointee).named(name);
                });
    }

    private void markFetched(Source source) {
        Source link = source;
        while (fetched.add(link)) {
            link =
                    switch (link) {
                        case Source.InstanceField field -> field.holder();
                        case Source.Element element -> element.array();
                        case Source.Cast cast -> cast.object();
                        case Source.Property property -> property.subject();
                        case Source.Variable _,
                                Source.StaticField _,
                                Source.IntConstant _,
                                Source.Computed _ ->
                                link;
                    };
        }
    }
}
