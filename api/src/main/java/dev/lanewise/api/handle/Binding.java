package dev.lanewise.api.handle;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Matches a handle's parameters with a function's. Each pointer takes an array or a segment, and
 * its length always comes from that argument: through the parameter that the function declares for
 * it, or else through one that is added after the others.
 */
final class Binding {
    /** A method handle takes 254 slots, and each pointer brings a length. */
    private static final int MOST_PARAMETERS = 60;

    private static final Map<Class<?>, Scalar> SCALARS =
            Map.of(
                    void.class, Scalar.VOID,
                    boolean.class, Scalar.I1,
                    byte.class, Scalar.I8,
                    short.class, Scalar.I16,
                    char.class, Scalar.I16,
                    int.class, Scalar.I32,
                    long.class, Scalar.I64,
                    float.class, Scalar.F32,
                    double.class, Scalar.F64);

    /**
     * Where a parameter of the confined function gets its value.
     *
     * @param argument the position of the handle's argument
     * @param lengthOf the memory whose length it is, if it is not the argument itself
     */
    record Slot(Scalar type, int argument, @Nullable Extent lengthOf) {}

    /** The memory behind a pointer parameter. */
    record Extent(Pointee.Counted pointee, boolean isWritten) {}

    private final Function function;
    private final MethodType type;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Value, Extent> extents = new HashMap<>();

    private Binding(Function function, MethodType type) {
        this.function = function;
        this.type = type;
    }

    /** Throws {@link IllegalArgumentException} if the type does not fit the function. */
    static Outcome<Binding> of(Function function, Accesses accesses, MethodType type) {
        if (function.parameters().size() > MOST_PARAMETERS) {
            String message = "it has more than " + MOST_PARAMETERS + " parameters";
            return new Refusal(Refusal.Kind.LIMIT, 0, message).outcome();
        } else if (type.parameterList().contains(boolean[].class)) {
            String message = "the JDK passes no `boolean[]` to native code; use a `byte[]`";
            return new Refusal(Refusal.Kind.ACCESS, 0, message).outcome();
        }
        Binding binding = new Binding(function, type);
        binding.match(accesses);
        return Outcome.of(binding);
    }

    MethodType type() {
        return type;
    }

    /** One for each parameter of the confined function. */
    List<Slot> slots() {
        return slots;
    }

    Extent extentOf(Value pointer) {
        return Objects.requireNonNull(extents.get(pointer));
    }

    /** An empty function with the confined one's parameters. Nothing is promised not to overlap. */
    Function confinedSignature() {
        Function confined = new Function(function.name(), function.returnType());
        for (Value parameter : function.parameters()) {
            Pointee pointee =
                    parameter.type() == Scalar.PTR
                            ? extentOf(parameter).pointee()
                            : new Pointee.Unknown();
            confined.addParameter(parameter.type(), pointee).named(parameter.name());
        }
        slots.stream()
                .skip(function.parameters().size())
                .forEach(it -> confined.addParameter(it.type()));
        return confined;
    }

    /** The Java type in which native code takes or gives a number. */
    static Class<?> carrierOf(Scalar scalar) {
        return switch (scalar) {
            case VOID -> void.class;
            case I1 -> boolean.class;
            case I8 -> byte.class;
            case I16 -> short.class;
            case I32 -> int.class;
            case I64 -> long.class;
            case F32 -> float.class;
            case F64 -> double.class;
            case PTR -> MemorySegment.class;
        };
    }

    private void match(Accesses accesses) {
        List<Value> parameters = function.parameters();
        Set<Value> lengths = declaredLengths();
        List<Value> passed = parameters.stream().filter(it -> !lengths.contains(it)).toList();
        require(
                passed.size() == type.parameterCount()
                        && fits(type.returnType(), function.returnType()),
                passed);
        parameters.forEach(
                it -> slots.add(new Slot(it.type().element(), passed.indexOf(it), null)));
        for (int i = 0; i < passed.size(); i++) {
            Value parameter = passed.get(i);
            if (parameter.type() == Scalar.PTR) {
                require(holds(type.parameterType(i), function.pointee(parameter)), passed);
                bindMemory(parameter, i, accesses);
            } else {
                require(fits(type.parameterType(i), parameter.type()), passed);
            }
        }
    }

    private Set<Value> declaredLengths() {
        List<Value> parameters = function.parameters();
        Set<Value> lengths = new HashSet<>();
        for (Value parameter : parameters) {
            if (function.pointee(parameter) instanceof Pointee.Counted memory) {
                int at = memory.lengthParameter();
                boolean isSound =
                        parameter.type() == Scalar.PTR
                                && Integer.bitCount(memory.unitBytes()) == 1
                                && memory.unitBytes() > 0
                                && at >= 0
                                && at < parameters.size()
                                && List.of(Scalar.I32, Scalar.I64)
                                        .contains(parameters.get(at).type().element())
                                && lengths.add(parameters.get(at));
                if (!isSound) {
                    throw new IllegalArgumentException(
                            "in `%s`, %s needs a unit that is a power of two, and an i32 or i64 length of its own"
                                    .formatted(function.name(), parameter));
                }
            }
        }
        return lengths;
    }

    private void bindMemory(Value pointer, int argument, Accesses accesses) {
        Class<?> element = type.parameterType(argument).componentType();
        Pointee.Counted pointee;
        if (!(function.pointee(pointer) instanceof Pointee.Counted declared)) {
            pointee = new Pointee.View(accesses.granuleOf(pointer), slots.size());
            slots.add(new Slot(Scalar.I64, argument, null));
        } else if (declared instanceof Pointee.JavaArray(_, int length) && element != null) {
            pointee = new Pointee.JavaArray(element.descriptorString().charAt(0), length);
        } else {
            pointee = new Pointee.View(declared.unitBytes(), declared.lengthParameter());
        }
        Extent extent = new Extent(pointee, accesses.isWritten(pointer));
        extents.put(pointer, extent);
        int length = pointee.lengthParameter();
        slots.set(length, new Slot(slots.get(length).type(), argument, extent));
    }

    /** As in bytecode, an {@code i32} also stands for the narrower types. */
    private static boolean fits(Class<?> java, Type ir) {
        return SCALARS.get(java) instanceof Scalar natural
                && (natural == ir
                        || (ir == Scalar.I32
                                && natural.isInteger()
                                && natural.bits() < Integer.SIZE));
    }

    private static boolean holds(Class<?> java, Pointee pointee) {
        if (!java.isArray() || !java.componentType().isPrimitive()) {
            return java == MemorySegment.class;
        }
        return !(pointee instanceof Pointee.JavaArray array)
                || array.element() == SCALARS.get(java.componentType());
    }

    private void require(boolean fits, List<Value> passed) {
        if (!fits) {
            String parameters =
                    passed.stream().map(this::describe).collect(Collectors.joining(", "));
            throw new IllegalArgumentException(
                    "the type %s does not fit `%s`, which takes (%s) and returns %s"
                            .formatted(type, function.name(), parameters, function.returnType()));
        }
    }

    private String describe(Value parameter) {
        return function.pointee(parameter) instanceof Pointee.JavaArray array
                ? array.element() + "[]"
                : parameter.type().toString();
    }
}
