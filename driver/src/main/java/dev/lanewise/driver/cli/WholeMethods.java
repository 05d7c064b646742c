package dev.lanewise.driver.cli;

import dev.lanewise.api.CHeader;
import dev.lanewise.api.Lanewise;
import dev.lanewise.api.ModuleCompiler;
import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.Member;
import dev.lanewise.core.bytecode.MethodReader;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.text.Printable;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.InputClass;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.VectorizedFunction;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** For {@code compile --header}: static methods as functions that C can call. */
final class WholeMethods {
    private final PipelineOptions options;
    private final PrintWriter err;
    private final Set<String> symbols = new HashSet<>();
    private final List<Function> scalar = new ArrayList<>();
    private final List<Function> vector = new ArrayList<>();

    /** A method that cannot be compiled is left out, unless it was asked for by name. */
    WholeMethods(
            List<InputClass> classes, Linkage linkage, PipelineOptions options, PrintWriter err) {
        this.options = options;
        this.err = err;
        for (InputClass input : classes) {
            input.readMethods();
            ClassFile file = input.file();
            for (Member method : file.methods()) {
                if (options.method != null
                        ? options.takesMethod(method.name())
                        : file.isEntryPoint(method)) {
                    add(file.name(), method, MethodReader.read(method, symbolOf(method), linkage));
                }
            }
        }
        if (scalar.isEmpty()) {
            throw new Failure(
                    options.method != null
                            ? "no method is named " + options.method
                            : "the input has no static method that C could call");
        }
    }

    String header() {
        return CHeader.of(IrModule.of(scalar));
    }

    ObjectFile object() {
        return switch (new ModuleCompiler(options.target(), options.optionsFor(""))
                .generate(IrModule.of(vector))) {
            case Outcome.Done(var object) -> object;
            case Outcome.Refused(var refusal) -> throw new Failure(refusal.message());
        };
    }

    /** Overloads are numbered in the order of their class file. */
    private String symbolOf(Member method) {
        String stem = MethodReader.symbolOf(method);
        String symbol = stem;
        for (int number = 2; !symbols.add(symbol); number++) {
            symbol = stem + "_" + number;
        }
        return symbol;
    }

    private void add(String className, Member method, Outcome<Function> read) {
        String name = className + "." + method.name();
        switch (read) {
            case Outcome.Refused(var why) when options.method != null ->
                    throw new Failure(at(name, why.line()) + ": " + why.message());
            case Outcome.Refused(var why) ->
                    tell(at(name, why.line()) + " is left out: " + why.message());
            case Outcome.Done(var function) -> {
                VectorizedFunction result =
                        Lanewise.of(options.target())
                                .withOptions(options.optionsFor(className))
                                .withTrace(options.trace ? tracing(name) : Trace.NONE)
                                .vectorize(function);
                scalar.add(function);
                vector.add(result.function());
                for (Remark remark : result.remarks()) {
                    if (remark.isInnermost()
                            && remark.outcome() instanceof Outcome.Refused(var why)) {
                        tell(at(name, remark.line()) + " stays scalar: " + why.message());
                    }
                }
            }
        }
    }

    private Trace tracing(String name) {
        return (stage, _, text) -> {
            tell("=== " + name + " after " + stage);
            err.println(text.get());
        };
    }

    private static String at(String name, int line) {
        return line > 0 ? name + " (line " + line + ")" : name;
    }

    private void tell(String line) {
        err.println(Printable.of(line));
    }
}
