package dev.lanewise.api.handle;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.UnderlyingObjects;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces each access of a function to the parameter whose memory it means, and refuses a function
 * that could reach any other memory.
 */
final class Accesses {
    /** Suspending a function takes time in proportion to its blocks times its values. */
    private static final int MOST_OPERATIONS = 10_000;

    private final UnderlyingObjects objects;
    private final Map<Value, Integer> granules = new HashMap<>();
    private final Set<Value> written = new HashSet<>();

    private Accesses(Function function) {
        objects = new UnderlyingObjects(function);
    }

    /** Every block of the function can be reached. */
    static Outcome<Accesses> of(Function function) {
        if (function.valueCount() + function.blocks().size() > MOST_OPERATIONS) {
            String message = "it has more than " + MOST_OPERATIONS + " operations; split it";
            return new Refusal(Kind.LIMIT, 0, message).outcome();
        }
        if (function.returnType() == Scalar.PTR) {
            return new Refusal(Kind.ACCESS, 0, "it returns a pointer; return an index").outcome();
        }
        Accesses accesses = new Accesses(function);
        for (Block block : function.blocks()) {
            for (Value value :
                    Stream.concat(block.phis().stream(), block.body().stream()).toList()) {
                if (accesses.obstacle(value) instanceof Refusal refusal) {
                    return refusal.outcome();
                }
                accesses.note(value);
            }
        }
        return Outcome.of(accesses);
    }

    /** The parameter that a pointer stems from. */
    Value rootOf(Value pointer) {
        return objects.objectOf(pointer).orElseThrow();
    }

    /** A power of two that divides each offset from a parameter and the size of each access. */
    int granuleOf(Value parameter) {
        return granules.getOrDefault(parameter, Long.BYTES);
    }

    boolean isWritten(Value parameter) {
        return written.contains(parameter);
    }

    /** Whether an operation compares a pointer with null, which no argument is. */
    static boolean isNullTest(Op<Value> op) {
        return op instanceof Op.Compare(var relation, _, var right)
                && relation.domain() == Relation.Domain.BITS
                && right.type() == Scalar.PTR
                && right.is(0);
    }

    private @Nullable Refusal obstacle(Value value) {
        Op<Value> op = value.op();
        if (op instanceof Op.Call<Value> call && !Fault.isRaisedBy(value)) {
            return new Refusal(
                    Kind.CALL,
                    value.line(),
                    "it calls "
                            + call.callee().describe()
                            + ", which a handle cannot check; inline it");
        }
        if (isVectorCode(value)) {
            return new Refusal(
                    Kind.OPERATION,
                    value.line(),
                    "it is vector code already; give the scalar function");
        }
        List<Value> pointers =
                Stream.concat(Stream.of(value), value.operands().stream())
                        .filter(it -> it.type() == Scalar.PTR && !(isNullTest(op) && it.is(0)))
                        .toList();
        String problem = pointers.isEmpty() ? null : problemWith(op, pointers);
        return problem == null ? null : new Refusal(Kind.ACCESS, value.line(), problem);
    }

    private static boolean isVectorCode(Value value) {
        return value.type() instanceof Type.Wide
                || value.op() instanceof Op.CrossLane<Value>
                || (value.op() instanceof Op.Load(_, _, var mask) && mask != null)
                || (value.op() instanceof Op.Store(_, _, var mask) && mask != null)
                || value.operands().stream().anyMatch(it -> it.type() instanceof Type.Wide);
    }

    /** An address is never a number or data, since an array moves between two steps of a call. */
    private @Nullable String problemWith(Op<Value> op, List<Value> pointers) {
        if (op instanceof Op.Cast<Value>) {
            return "it converts between a pointer and a number; use indexes";
        } else if (op instanceof Op.Store(_, var data, _) && data.type() == Scalar.PTR) {
            return "it stores a pointer; store an index";
        }
        for (Value pointer : pointers) {
            Optional<Value> root = objects.objectOf(pointer);
            if (root.isEmpty()) {
                return "it uses a pointer that does not stem from exactly one parameter";
            } else if (root.orElseThrow().op() instanceof Op.AddressOf<Value>) {
                return "it uses a global or an `alloca` object; pass that memory as an argument";
            }
        }
        return pointers.stream().map(this::rootOf).distinct().count() > 1
                ? "it compares pointers into different arguments"
                : null;
    }

    private void note(Value value) {
        switch (value.op()) {
            case Op.Load(var type, var address, _) -> divides(address, type.element().bytes());
            case Op.Store(var address, var data, _) -> {
                divides(address, data.type().element().bytes());
                written.add(rootOf(address));
            }
            case Op.Offset(var base, var index, int scale, _) ->
                    divides(base, index.constant().orElse(1) * scale);
            default -> {}
        }
    }

    private void divides(Value pointer, long bytes) {
        granules.merge(rootOf(pointer), (int) Long.lowestOneBit(bytes | Long.BYTES), Math::min);
    }
}
