package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints what a module has outside its functions. */
final class GlobalPrinter {
    private GlobalPrinter() {}

    /** The target and the variables, a line each. */
    static String heading(IrModule module) {
        StringBuilder text = new StringBuilder();
        if (!module.triple().isEmpty()) {
            String quoted = Syntax.string(module.triple().getBytes(ISO_8859_1)).substring(1);
            text.append("target triple = ").append(quoted).append('\n');
        }
        module.variables().forEach(variable -> text.append(variable(variable)).append('\n'));
        return text.toString();
    }

    /** A symbol that is never called is declared as a variable. */
    static List<String> imports(IrModule module) {
        Map<String, Op.Call<Value>> calls = new HashMap<>();
        for (IrModule.Definition definition : module.definitions()) {
            for (Op.Call<Value> call : definition.function().calls()) {
                if (call.callee().symbol() instanceof Symbol symbol) {
                    calls.putIfAbsent(symbol.name(), call);
                }
            }
        }
        return module.imports().stream().map(it -> declare(it, calls.get(it.name()))).toList();
    }

    private static String declare(Symbol symbol, Op.@Nullable Call<Value> call) {
        String name = Syntax.global(symbol);
        boolean weak = symbol.binding() == Symbol.Binding.WEAK;
        if (call == null) {
            String linkage = (weak ? "extern_weak" : "external") + visibility(symbol);
            return "%s = %s global [%d x i8]".formatted(name, linkage, symbol.bytes());
        }
        String linkage = (weak ? " extern_weak" : "") + visibility(symbol);
        return "declare" + linkage + " " + call.type() + " " + name + OpPrinter.parameters(call);
    }

    /** The words of a definition, each after a space. */
    static String linkage(Symbol symbol) {
        return switch (symbol.binding()) {
            case LOCAL -> " internal";
            case GLOBAL -> visibility(symbol);
            case WEAK -> " weak" + visibility(symbol);
        };
    }

    private static String visibility(Symbol symbol) {
        return symbol.visibility() == Symbol.Visibility.DEFAULT
                ? ""
                : " " + symbol.visibility().name().toLowerCase(Locale.ROOT);
    }

    /** A packed structure of strings, pointers and zeros. */
    private static String variable(IrModule.Variable variable) {
        List<Field> fields = new ArrayList<>();
        long at = 0;
        for (IrModule.Pointer pointer : variable.pointers()) {
            addBytes(variable, at, pointer.offset(), fields);
            String target = Syntax.global(pointer.target());
            String offset = "getelementptr (i8, ptr " + target + ", i64 " + pointer.addend() + ")";
            fields.add(new Field("ptr", pointer.addend() == 0 ? target : offset));
            at = pointer.offset() + Long.BYTES;
        }
        addBytes(variable, at, variable.size(), fields);
        String types = fields.stream().map(Field::type).collect(joining(", "));
        String values = fields.stream().map(it -> it.type + " " + it.value).collect(joining(", "));
        return "%s =%s %s %s, align %d"
                .formatted(
                        Syntax.global(variable.symbol()),
                        linkage(variable.symbol()),
                        variable.constant() ? "constant" : "global",
                        fields.size() == 1 ? values : "<{ " + types + " }> <{ " + values + " }>",
                        variable.alignment());
    }

    private record Field(String type, String value) {}

    private static void addBytes(IrModule.Variable from, long start, long end, List<Field> fields) {
        long zeros = Math.clamp(from.zerosFrom(), start, end);
        if (start < zeros) {
            String contents = Syntax.string(from.bytes(start, zeros));
            fields.add(new Field("[" + (zeros - start) + " x i8]", contents));
        }
        if (zeros < end) {
            fields.add(new Field("[" + (end - zeros) + " x i8]", "zeroinitializer"));
        }
    }
}
