package dev.lanewise.core.text;

import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads a module of LLVM IR: what clang writes for loop code, and all that {@link IrPrinter} does.
 * The line of each value is its line in the text.
 *
 * <p>A name may be used ahead of its definition, so the file is read in three rounds: where each
 * entity starts, then what each symbol is, and last the contents and bodies.
 */
public final class IrParser {
    /** The most that the variables' contents take, and the most with those that are all zero. */
    private static final long MOST_DATA = 1 << 28;

    private static final long MOST_MEMORY = Integer.MAX_VALUE;

    final Cursor in;
    final TypeParser types;
    final ConstantParser constants;
    private final Map<String, Attributes> groups = new HashMap<>();
    private final Map<String, Symbol> symbols = new HashMap<>();
    private final Map<String, Attributes> functionAttributes = new HashMap<>();
    private final List<Runnable> lastRound = new ArrayList<>();
    private final List<IrModule.Variable> variables = new ArrayList<>();
    private final List<IrModule.Definition> definitions = new ArrayList<>();
    private String triple = "";
    private long dataBytes;
    private long memoryBytes;

    private IrParser(String text) {
        in = new Cursor(text);
        types = new TypeParser(in);
        constants = new ConstantParser(in, types, symbols);
    }

    /**
     * Reads a whole file. Every function of the result passes the verifier.
     *
     * @throws IrSyntaxException at the first construct that is wrong or unsupported
     */
    public static IrModule parse(String text) {
        IrParser parser = new IrParser(text);
        for (int position : parser.findSymbols()) {
            parser.in.seek(position);
            parser.declare();
        }
        parser.lastRound.forEach(Runnable::run);
        return new IrModule(
                parser.triple, List.copyOf(parser.variables), List.copyOf(parser.definitions));
    }

    Attributes attributes() {
        return Attributes.read(in, groups);
    }

    /** What the declaration of a function says after its parameters. */
    Attributes attributesOf(Symbol function) {
        return functionAttributes.getOrDefault(function.name(), new Attributes());
    }

    /** The module's own symbol of this name, or else a library's. */
    Symbol libraryFunction(String name) {
        return symbols.getOrDefault(name, Symbol.external(name));
    }

    private List<Integer> findSymbols() {
        List<Integer> positions = new ArrayList<>();
        while (!in.sees(Kind.END)) {
            int position = in.position();
            Token first = in.next();
            if (first.is("define") || first.is("declare") || first.kind() == Kind.GLOBAL) {
                positions.add(position);
            } else if (first.kind() == Kind.LOCAL) {
                in.expect("=");
                in.expect("type");
                types.define(first);
            } else if (first.is("attributes")) {
                Token name = in.next(Kind.GROUP, "the number of an attribute group");
                in.expect("=");
                in.expect("{");
                groups.put(name.text(), attributes());
                in.expect("}");
            } else if (first.is("target")) {
                readTarget();
            } else if (first.is("module")) {
                throw first.error("inline assembly (`module asm`) is not supported");
            } else if (first.kind() != Kind.METADATA
                    && first.kind() != Kind.COMDAT
                    && !first.is("source_filename")) {
                throw first.expected("a function, a variable, a type, attributes or metadata");
            }
            in.skipLine();
            if (first.is("define") && in.peek().is("{")) {
                in.skipBalanced();
            }
        }
        return positions;
    }

    private void readTarget() {
        Token property = in.next();
        in.expect("=");
        Token value = in.next(Kind.STRING, "a string");
        if (property.is("triple")) {
            triple = value.text();
            if (!triple.matches("(x86_64|aarch64)(-(?!.*(apple|windows|x32|ilp32)).*)?")) {
                throw value.error(
                        "the target " + value + " is not supported; use x86_64 or aarch64 Linux");
            }
        }
    }

    private void declare() {
        Token first = in.next();
        if (first.kind() == Kind.GLOBAL) {
            declareVariable(first);
        } else {
            declareFunction(first);
        }
    }

    private Symbol add(Token name, Attributes linkage, long bytes) {
        Symbol symbol = linkage.symbol(name.text(), bytes);
        if (symbols.put(name.text(), symbol) != null) {
            throw name.error(name + " is defined twice");
        }
        return symbol;
    }

    private void declareVariable(Token name) {
        if (name.text().equals("llvm.used") || name.text().equals("llvm.compiler.used")) {
            return; // They keep symbols alive, and none is ever dropped.
        } else if (name.text().startsWith("llvm.")) {
            throw name.unsupported("the special variable");
        }
        in.expect("=");
        Attributes linkage = attributes().checked();
        if (!linkage.has("global") && !linkage.has("constant")) {
            throw in.peek().expected("`global` or `constant`");
        }
        Layout type = types.stored();
        Symbol symbol = add(name, linkage, type.size());
        if (Stream.of("external", "extern_weak", "available_externally").noneMatch(linkage::has)) {
            later(() -> defineVariable(name, symbol, type, linkage.has("constant")));
        }
    }

    private void defineVariable(Token name, Symbol symbol, Layout type, boolean constant) {
        IrModule.Variable variable =
                new Initializer(in, types, constants, MOST_DATA - dataBytes)
                        .read(symbol, type, constant);
        if (!in.peek().startsLine() && !in.sees(Kind.END)) {
            throw in.peek().expected("the end of the line");
        }
        dataBytes += variable.isZero() ? 0 : variable.size() + variable.alignment();
        memoryBytes += variable.size() + variable.alignment();
        if (memoryBytes > MOST_MEMORY) {
            throw name.error("variables of more than 2 GB in all are not supported");
        }
        variables.add(variable);
    }

    /** A declaration's types matter only in a call, which repeats them. */
    private void declareFunction(Token keyword) {
        while (in.sees(Kind.METADATA)) {
            in.skipMetadata();
        }
        Attributes linkage = attributes();
        int resultType = in.position();
        while (!in.sees(Kind.GLOBAL) && !in.peek().startsLine()) {
            in.next();
        }
        Token name = in.next(Kind.GLOBAL, "the name of a function");
        Symbol symbol = add(name, linkage, 0);
        if (!in.peek().is("(")) {
            throw in.peek().expected("`(`");
        }
        in.skipBalanced();
        Attributes own = attributes();
        functionAttributes.put(name.text(), own);
        if (keyword.is("define") && !linkage.has("available_externally")) {
            own.checked();
            in.seek(resultType);
            later(
                    () ->
                            definitions.add(
                                    new IrModule.Definition(
                                            symbol, FunctionParser.read(this, linkage.checked()))));
        }
    }

    private void later(Runnable read) {
        int position = in.position();
        lastRound.add(
                () -> {
                    in.seek(position);
                    read.run();
                });
    }
}
