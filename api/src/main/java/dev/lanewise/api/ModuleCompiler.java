package dev.lanewise.api;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.VectorizedFunction;
import dev.lanewise.transforms.Vectorizer;
import java.util.ArrayList;
import java.util.List;

/**
 * The pipeline from whole functions, such as {@code IrParser} reads, to an object file.
 *
 * {@snippet :
 * ModuleCompiler compiler = new ModuleCompiler(Target.host(), Options.DEFAULT);
 * byte[] elf = compiler.compile(IrParser.parse(text)).orElseThrow().elf();
 * }
 */
public record ModuleCompiler(Target target, Options options, Trace trace) {
    public ModuleCompiler(Target target, Options options) {
        this(target, options, Trace.NONE);
    }

    /** Runs the vectorizer alone. */
    public VectorizedFunction vectorize(Function function) {
        return new Vectorizer(target.backend().tti(), options, trace).function(function);
    }

    /** Runs the vectorizer on each function, and then the back end. */
    public Outcome<ObjectFile> compile(IrModule module) {
        return generate(module.map(function -> vectorize(function).function()));
    }

    /** Runs the back end alone. A refusal names the first function that it cannot compile. */
    public Outcome<ObjectFile> generate(IrModule module) {
        Backend backend = target.backend();
        List<ObjectFile.Code> functions = new ArrayList<>();
        List<IrModule.Definition> definitions = new ArrayList<>(module.definitions());
        List<Symbol> imports = new ArrayList<>(module.imports());
        if (imports.remove(Fault.HANDLER)) {
            definitions.add(Fault.trappingHandler());
        }
        for (IrModule.Definition definition : definitions) {
            switch (backend.compile(definition.function(), options.verify())) {
                case Outcome.Done(var code) ->
                        functions.add(new ObjectFile.Code(definition.symbol(), code));
                case Outcome.Refused(Refusal(var kind, int line, var message)) -> {
                    return new Refusal(
                                    kind,
                                    line,
                                    "in `" + definition.symbol().name() + "`, " + message)
                            .outcome();
                }
            }
        }
        return Outcome.of(
                new ObjectFile(
                        backend, List.copyOf(functions), module.variables(), List.copyOf(imports)));
    }
}
