package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.Source;
import java.lang.invoke.MethodType;

/** Something of the program's that a site's class needs, and is given when it is defined. */
public sealed interface Reference {
    /** A handle that reads a field or a property. */
    record Getter(Source source) implements Reference {
        /** It takes the holder, if there is one, and names no class of the application. */
        public MethodType type() {
            String holder = source instanceof Source.StaticField ? "()" : "(Ljava/lang/Object;)";
            return MethodType.fromMethodDescriptorString(holder + Sources.typeOf(source), null);
        }
    }

    /** An instance of a field's {@link FieldSetter}. */
    record Setter(Source.Field field) implements Reference {}

    /** The {@code Class} that a guard names. */
    record Named(String className) implements Reference {}
}
