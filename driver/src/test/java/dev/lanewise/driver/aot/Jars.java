package dev.lanewise.driver.aot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.api.Target;
import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.agent.ClassPatterns;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.runtime.Cpu;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** Builds, rewrites and reads jars in a scratch folder. Contents are maps by the entry's name. */
public record Jars(Path folder) {
    private static final Pattern TYPE = Pattern.compile("\\b(?:class|interface) (\\w+)");

    /** A rewritten jar and what became of its loops. */
    public record Optimized(Path jar, List<LoopReport> loops) {
        /** Why a method's first loop has no kernel, or an empty text. */
        String reasonFor(String method) {
            LoopReport loop =
                    loops.stream().filter(it -> it.method().equals(method)).findFirst().get();
            return loop.verdict() instanceof Verdict.Scalar(var refusal) ? refusal.message() : "";
        }
    }

    /** The best of the default targets that runs here. */
    public static Target hostTarget() {
        Cpu cpu = Cpu.host();
        return forced(Settings.defaultTargets()).targets().stream()
                .filter(target -> target.runsOn(cpu))
                .findFirst()
                .orElseThrow();
    }

    static Settings forced(List<Target> targets) {
        return new Settings(targets, ClassFilter.DEFAULT, ClassPatterns.NONE, true);
    }

    /** Each source is named after its first type. */
    public Map<String, byte[]> compile(int release, String... sources) throws IOException {
        Path classes = Files.createTempDirectory(folder, "classes");
        List<String> arguments = new ArrayList<>(List.of("-g", "-nowarn", "-proc:none"));
        arguments.addAll(List.of("-Xlint:-options", "--release", Integer.toString(release)));
        arguments.addAll(List.of("-d", classes.toString()));
        for (String source : sources) {
            Matcher type = TYPE.matcher(source);
            String name = (type.find() ? type.group(1) : "module-info") + ".java";
            Path file = Files.createTempDirectory(folder, "source").resolve(name);
            arguments.add(Files.writeString(file, source).toString());
        }
        String[] words = arguments.toArray(String[]::new);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, words));
        Map<String, byte[]> contents = new LinkedHashMap<>();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                contents.put(classes.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return contents;
    }

    public Path write(Map<String, byte[]> contents) throws IOException {
        Path jar = Files.createTempFile(folder, "plain", ".jar");
        try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : contents.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    public static Map<String, byte[]> read(Path jar) throws IOException {
        Map<String, byte[]> contents = new LinkedHashMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                contents.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return contents;
    }

    /** Vectorizes every legal loop for this machine. */
    public Optimized optimize(Map<String, byte[]> contents) throws IOException {
        return optimize(write(contents), forced(List.of(hostTarget())));
    }

    Optimized optimize(Path input, Settings settings) throws IOException {
        Path jar = Files.createTempFile(folder, "optimized", ".jar");
        try (JarOptimizer optimizer = new JarOptimizer(input, settings);
                OutputStream out = Files.newOutputStream(jar)) {
            JarOptimizer.Compilation compilation = optimizer.compile(List.of(), Progress.hidden());
            for (LoopReport loop : compilation.loops()) {
                assertFalse(loop.verdict() instanceof Verdict.Failed, loop::toString);
            }
            compilation.write(out);
            return new Optimized(jar, compilation.loops());
        }
    }
}
