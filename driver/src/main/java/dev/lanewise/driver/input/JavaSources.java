package dev.lanewise.driver.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.runtime.Reassociate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles Java sources in memory, with the names of locals and with line numbers. */
final class JavaSources {
    private static final List<String> OPTIONS = List.of("-g", "-proc:none", "-implicit:none");

    private JavaSources() {}

    static List<InputClass> compile(List<Path> paths, List<Path> classPath) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw Failure.of(
                    paths.getFirst(), "compiling it needs a JDK, and this JVM has no javac");
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager disk =
                javac.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8)) {
            disk.setLocationFromPaths(StandardLocation.CLASS_PATH, withAnnotation(classPath));
            InMemory memory = new InMemory(disk);
            List<Source> sources = new ArrayList<>();
            for (Path path : paths.stream().distinct().toList()) {
                sources.add(new Source(path, disk.getJavaFileObjects(path).iterator().next()));
            }
            javac.getTask(Writer.nullWriter(), memory, diagnostics, OPTIONS, null, sources).call();
            failOnError(paths.getFirst(), diagnostics.getDiagnostics());
            if (memory.outputs.isEmpty()) {
                throw Failure.of(paths.getFirst(), "declares no class");
            }
            return memory.outputs.stream().map(Output::toInput).toList();
        } catch (IOException e) {
            throw Failure.of(paths.getFirst(), "compile", e);
        }
    }

    /** Later errors often follow from the first, so they are only counted. */
    private static void failOnError(Path input, List<Diagnostic<? extends JavaFileObject>> all) {
        var errors = all.stream().filter(each -> each.getKind() == Diagnostic.Kind.ERROR).toList();
        if (errors.isEmpty()) {
            return;
        }
        Diagnostic<? extends JavaFileObject> first = errors.getFirst();
        String file = first.getSource() == null ? input.toString() : first.getSource().getName();
        String line = first.getLineNumber() > 0 ? ":" + first.getLineNumber() : "";
        String more = errors.size() > 1 ? " (the first of " + errors.size() + " errors)" : "";
        String message =
                first.getMessage(Locale.ROOT).replaceAll("\\s*\\R\\s*", "; ").replaceAll(" +", " ");
        throw Failure.of(file + line, "does not compile" + more + ": " + message);
    }

    /** A source may use {@link Reassociate} with no further option. */
    private static List<Path> withAnnotation(List<Path> classPath) {
        URL own = Reassociate.class.getProtectionDomain().getCodeSource().getLocation();
        return Stream.concat(classPath.stream(), Stream.of(Path.of(URI.create(own.toString()))))
                .toList();
    }

    /** As with {@code java Foo.java}, the file's name need not be its public class's. */
    private static final class Source extends SimpleJavaFileObject {
        private final Path path;
        private final JavaFileObject file;

        Source(Path path, JavaFileObject file) {
            super(path.toUri(), Kind.SOURCE);
            this.path = path;
            this.file = file;
        }

        @Override
        public String getName() {
            return path.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return file.getCharContent(ignoreEncodingErrors);
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.endsWith("-info") || file.isNameCompatible(simpleName, kind);
        }
    }

    private static final class Output extends SimpleJavaFileObject {
        private final Path source;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Output(Path source) {
            super(URI.create("memory:/output.class"), Kind.CLASS);
            this.source = source;
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }

        InputClass toInput() {
            return InputClass.of(bytes.toByteArray(), source.toString(), source);
        }
    }

    private static final class InMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
        private final List<Output> outputs = new ArrayList<>();

        InMemory(StandardJavaFileManager disk) {
            super(disk);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject source) {
            outputs.add(new Output(Path.of(source.getName())));
            return outputs.getLast();
        }
    }
}
