package dev.lanewise.driver.cli;

import dev.lanewise.api.Target;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.TailStyle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code explain} and {@code compile} share: which loops to take, and how to compile them. */
final class PipelineOptions {
    @Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description = "A jar, a folder of classes, a .class, a .java or a .ll file.")
    List<Path> inputs = new ArrayList<>();

    @Option(
            names = "--target",
            paramLabel = "TARGET",
            description = "An instruction set or CPU from `lanewise targets`. Default: native.")
    @Nullable Target target;

    @Mixin ClassOptions classes = new ClassOptions();

    @Option(
            names = "--source-path",
            paramLabel = "PATH",
            description =
                    "Jars and folders with sources to quote. X-sources.jar beside X.jar is found anyway.")
    String sourcePath = "";

    @Option(
            names = "--method",
            paramLabel = "NAME",
            description = "Take only methods of this name.")
    @Nullable String method;

    @Option(
            names = "--lanes",
            paramLabel = "COUNT",
            description = "Force the lane count, such as 8 or 'vscale x 4'.")
    @Nullable Lanes lanes;

    @Option(
            names = "--unroll",
            paramLabel = "FACTOR",
            converter = Converters.UnrollFactor.class,
            description = "Force the number of vectors in each iteration.")
    @Nullable Integer unroll;

    @Option(
            names = "--tail",
            paramLabel = "STYLE",
            description = "Force the tail's style: scalar, epilogue or masked.")
    @Nullable TailStyle tail;

    @Option(names = "--verify", description = "Run the compiler's own checks after every pass.")
    boolean verify;

    @Option(names = "--trace", description = "Print each loop after every stage, to stderr.")
    boolean trace;

    private boolean isHost;

    Target target() {
        if (target == null) {
            target = Target.host();
            isHost = true;
        }
        return target;
    }

    /** Whether no target was named. */
    boolean isForHost() {
        return target == null || isHost;
    }

    boolean takesMethod(String name) {
        return method == null || method.equals(name);
    }

    Options optionsFor(String className) {
        return Options.DEFAULT
                .withReassociate(classes.reassociate.matches(className))
                .withForce(classes.force)
                .withVerify(verify)
                .withChoice(lanes, unroll, tail);
    }
}
