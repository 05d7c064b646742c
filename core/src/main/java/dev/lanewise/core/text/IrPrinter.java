package dev.lanewise.core.text;

import static java.util.stream.Collectors.joining;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Prints functions as a module of LLVM IR, with one instruction for each operation.
 *
 * <p>Two facts that LLVM's types lack ride along as attributes and metadata: the Java array behind
 * a pointer parameter, and the width of the lanes that a mask governs, where no operand implies it.
 */
public final class IrPrinter {
    static final String ARRAY_OF = "array-of";
    static final String VIEW_UNIT = "lanewise-view-unit";
    static final String LENGTH_PARAMETER = "length-parameter";
    static final String GOVERNS = "governs";

    private final Function function;
    private final OpPrinter<Value> ops;
    private final Map<Value, String> names = new HashMap<>();
    private final Map<Block, String> labels = new HashMap<>();

    /** For each name that is taken, the last suffix that was tried on it. */
    private final Map<String, Integer> taken = new HashMap<>();

    private int nextNumber;

    private IrPrinter(Function function, Set<String> declarations) {
        this.function = function;
        ops = new OpPrinter<>(value -> names.getOrDefault(value, value.toString()), declarations);
        function.parameters().forEach(this::name);
        stackObjects().forEach(this::name);
        for (Block block : function.blocks()) {
            labels.put(block, unique(block.name()));
            block.phis().forEach(this::name);
            block.body().forEach(this::name);
        }
    }

    public static String print(Function function) {
        return print(List.of(function));
    }

    /** The functions, and then a declaration of every intrinsic that they call. */
    public static String print(List<Function> functions) {
        return print(IrModule.of(functions));
    }

    /** The variables, the functions, and then a declaration of everything else that they use. */
    public static String print(IrModule module) {
        Set<String> declarations = new TreeSet<>(GlobalPrinter.imports(module));
        List<String> parts = new ArrayList<>();
        parts.add(GlobalPrinter.heading(module));
        for (IrModule.Definition it : module.definitions()) {
            parts.add(new IrPrinter(it.function(), declarations).definition(it.symbol()));
        }
        parts.add(declarations.stream().map(line -> line + "\n").collect(joining()));
        parts.removeIf(String::isEmpty);
        return String.join("\n", parts);
    }

    /** The instruction of one operation, as it appears in its function's text. */
    public static String print(Function function, Value value) {
        return new IrPrinter(function, new TreeSet<>()).instruction(value, "");
    }

    private List<Value> stackObjects() {
        return function.addresses().stream()
                .filter(it -> !(it.op() instanceof Op.AddressOf(Symbol _)))
                .toList();
    }

    private void name(Value value) {
        if (value.type() != Scalar.VOID) {
            names.put(value, "%" + unique(value.name()));
        }
    }

    private String unique(String wanted) {
        if (wanted.isEmpty()) {
            return Integer.toString(nextNumber++);
        }
        String name = wanted;
        while (taken.putIfAbsent(name, 0) != null) {
            name = wanted + "." + taken.merge(wanted, 1, Integer::sum);
        }
        return Syntax.identifier(name);
    }

    private String definition(Symbol symbol) {
        String governs =
                function.returnType() instanceof Mask mask
                        ? attribute(GOVERNS, Integer.toString(mask.laneBits()))
                        : "";
        return "define%s %s @%s(%s) {\n%s}\n"
                .formatted(
                        GlobalPrinter.linkage(symbol) + governs,
                        function.returnType(),
                        Syntax.identifier(function.name()),
                        function.parameters().stream().map(this::parameter).collect(joining(", ")),
                        function.blocks().stream().map(this::block).collect(joining("\n")));
    }

    private String parameter(Value parameter) {
        String attributes = "";
        if (function.pointee(parameter) instanceof Pointee.JavaArray(char descriptor, int length)) {
            attributes =
                    attribute(ARRAY_OF, Character.toString(descriptor))
                            + attribute(LENGTH_PARAMETER, Integer.toString(length));
        } else if (function.pointee(parameter) instanceof Pointee.View(int unit, int length)) {
            attributes =
                    attribute(VIEW_UNIT, Integer.toString(unit))
                            + attribute(LENGTH_PARAMETER, Integer.toString(length));
        } else if (function.pointee(parameter)
                instanceof Pointee.Raw(boolean exclusive, long bytes)) {
            attributes =
                    (exclusive ? " noalias" : "")
                            + (bytes > 0 ? " dereferenceable(" + bytes + ")" : "");
        } else if (parameter.type() instanceof Mask mask) {
            attributes = attribute(GOVERNS, Integer.toString(mask.laneBits()));
        }
        return parameter.type() + attributes + " " + ops.operand(parameter);
    }

    private static String attribute(String key, String value) {
        return " \"" + key + "\"=\"" + value + "\"";
    }

    private String block(Block block) {
        StringBuilder text = new StringBuilder(labels.get(block) + ":\n");
        if (block.equals(function.entry())) {
            stackObjects()
                    .forEach(it -> text.append("  ").append(instruction(it, "")).append('\n'));
        }
        for (Value phi : block.phis()) {
            text.append("  ").append(instruction(phi, incoming(block, phi))).append('\n');
        }
        for (Value value : block.body()) {
            text.append("  ").append(instruction(value, "")).append('\n');
        }
        return text.append("  ").append(terminator(block.terminator())).append('\n').toString();
    }

    private String incoming(Block block, Value phi) {
        return block.predecessors().stream()
                .map(from -> " [ " + ops.operand(from.argumentFor(phi)) + ", " + label(from) + " ]")
                .collect(joining(","));
    }

    private String instruction(Value value, String incoming) {
        String result = value.type() == Scalar.VOID ? "" : ops.operand(value) + " = ";
        return result + ops.print(value.op()) + incoming + maskWidth(value);
    }

    private static String maskWidth(Value value) {
        if (value.type() instanceof Mask mask
                && (value.op() instanceof Op.Cast<Value>
                        || value.op().operands().stream().noneMatch(IrPrinter::impliesWidth))) {
            return ", !" + GOVERNS + " !{i32 " + mask.laneBits() + "}";
        }
        return "";
    }

    static boolean impliesWidth(Value operand) {
        return operand.type() instanceof Mask
                ? !operand.isConstant()
                : !(operand.type() instanceof Scalar);
    }

    private String terminator(Terminator terminator) {
        return switch (terminator) {
            case Terminator.Jump(var edge) -> "br label " + label(edge.target());
            case Terminator.Branch(var condition, var yes, var no) ->
                    "br %s, label %s, label %s"
                            .formatted(
                                    ops.typed(condition), label(yes.target()), label(no.target()));
            case Terminator.Return(var result) ->
                    result == null ? "ret void" : "ret " + ops.typed(result);
            case Terminator.Unreachable() -> "unreachable";
        };
    }

    private String label(Block block) {
        return "%" + labels.get(block);
    }
}
