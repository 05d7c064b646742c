package dev.lanewise.core.text;

import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;

/**
 * A call of an intrinsic, as it is written.
 *
 * @param stem the name without the types that it is overloaded on
 */
record IntrinsicCall(Token name, String stem, Type type, List<Value> arguments, Flags flags) {
    Value argument(int index) {
        if (index < 0 || index >= arguments.size()) {
            throw name.error(name + " has too few arguments");
        }
        return arguments.get(index);
    }

    Wide wide() {
        return typed(Wide.class);
    }

    <T extends Type> T typed(Class<T> kind) {
        if (!kind.isInstance(type)) {
            throw name.error(name + " does not give `" + type + "`");
        }
        return kind.cast(type);
    }
}
