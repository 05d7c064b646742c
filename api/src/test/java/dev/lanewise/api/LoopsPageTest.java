package dev.lanewise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compiles each example of docs/loops.md, and checks the line of targets below it. */
class LoopsPageTest {
    private static final Path PAGE = Path.of("../docs/loops.md");
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\n(.*?)```\n\n([^\n]*)");
    private static final List<Target> TARGETS =
            Stream.of("x86-64-v2", "x86-64-v3", "x86-64-v4", "armv8-a", "armv9-a")
                    .map(Target::parse)
                    .toList();

    @Test
    void targetsAreThoseThatTheCostModelPicks() throws IOException, ClassFile.MalformedException {
        String page = Files.readString(PAGE);
        List<MatchResult> examples = EXAMPLE.matcher(page).results().toList();
        Map<String, ClassFile> classes = compile(examples);
        Linkage linkage =
                new ClassPathLinkage(
                        name -> Optional.ofNullable(classes.get(name)), _ -> List.of());
        StringBuilder truth = new StringBuilder(page);
        List<String> stale = new ArrayList<>();
        for (int i = examples.size() - 1; i >= 0; i--) {
            MatchResult example = examples.get(i);
            BytecodeLoop loop =
                    Objects.requireNonNull(classes.get("Example" + i)).readMethods().stream()
                            .flatMap(method -> method.findLoops().stream())
                            .findFirst()
                            .orElseThrow();
            String line = describe(LoopReader.read(loop, "example", linkage));
            truth.replace(example.start(2), example.end(2), line);
            if (!line.equals(example.group(2))) {
                stale.add(example.group(1) + line);
            }
        }
        if (Boolean.getBoolean("lanewise.update")) {
            Files.writeString(PAGE, truth);
        } else {
            assertEquals(List.of(), stale, "-Dlanewise.update=true brings the page up to date");
        }
    }

    private static Map<String, ClassFile> compile(List<MatchResult> examples)
            throws ClassFile.MalformedException {
        StringBuilder source = new StringBuilder("import java.nio.*; import java.lang.foreign.*;");
        for (int i = 0; i < examples.size(); i++) {
            source.append("final class Example%d {%n%s}".formatted(i, examples.get(i).group(1)));
        }
        Map<String, ClassFile> classes = new HashMap<>();
        for (var compiled : JavaSource.compile(source.toString(), "-g").entrySet()) {
            classes.put(compiled.getKey(), new ClassFile(compiled.getValue()));
        }
        return classes;
    }

    private static String describe(Outcome<JavaLoop> loop) {
        List<String> names = new ArrayList<>();
        String reason = "";
        for (Target target : TARGETS) {
            switch (loop.then(new LoopCompiler(target, Options.DEFAULT)::compile)) {
                case Outcome.Done<CompiledLoop> _ -> names.add("`" + target.name() + "`");
                case Outcome.Refused(var why) -> reason = why.message();
            }
        }
        if (names.isEmpty()) {
            return "Stays scalar: " + reason + ".";
        }
        boolean everywhere = names.size() == TARGETS.size();
        return "Vectorized on " + (everywhere ? "every target" : String.join(", ", names)) + ".";
    }
}
