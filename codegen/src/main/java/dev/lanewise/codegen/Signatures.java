package dev.lanewise.codegen;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the functions and calls that the C calling convention, as it is implemented, cannot do. */
final class Signatures {
    /** No vector is passed on the stack, and both conventions have this many registers. */
    private static final int VECTOR_ARGUMENTS = 8;

    private Signatures() {}

    static @Nullable Refusal check(Function function, Legality legality, int largestFrame) {
        if (function.returnType() instanceof Wide
                || function.parameters().anyMatch(it -> it.type() instanceof Wide)) {
            return new Refusal(
                    Refusal.Kind.OPERATION,
                    0,
                    "a function's parameters and result must be scalars");
        }
        if (function.stackBytes() > largestFrame) {
            String message =
                    "its `alloca` objects take %d bytes, and the limit is %d; make them static"
                            .formatted(function.stackBytes(), largestFrame);
            return new Refusal(Refusal.Kind.LIMIT, 0, message);
        }
        for (Op.Call<Value> call : function.calls()) {
            List<Type> types = new ArrayList<>(call.arguments().stream().map(Value::type).toList());
            types.add(call.type());
            boolean hasRoom = call.arguments().size() <= VECTOR_ARGUMENTS;
            for (Type type : types) {
                if (type instanceof Wide wide && !(hasRoom && fitsRegister(wide, legality))) {
                    String message =
                            "the call of " + call.callee().describe() + " cannot pass " + type;
                    return new Refusal(Refusal.Kind.CALL, 0, message);
                }
            }
        }
        return null;
    }

    private static boolean fitsRegister(Wide type, Legality legality) {
        return type instanceof Vector
                && !type.lanes().scalable()
                && type.minimumBits() <= legality.registerBits(false);
    }
}
