package dev.lanewise.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles Java source in memory, against the JDK alone. */
public final class JavaSource {
    private JavaSource() {}

    /** The class files, by binary name, of one source file that has no public top-level class. */
    public static Map<String, byte[]> compile(String source, String... options) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-classpath", ""));
        arguments.addAll(List.of(options));
        JavaFileObject file = SimpleJavaFileObject.forSource(URI.create("Source.java"), source);
        StringWriter errors = new StringWriter();
        try (Collector files = new Collector(javac.getStandardFileManager(null, null, null))) {
            if (!javac.getTask(errors, files, null, arguments, null, List.of(file)).call()) {
                throw new IllegalArgumentException("the source does not compile:\n" + errors);
            }
            Map<String, byte[]> classes = new TreeMap<>();
            files.outputs.forEach((name, bytes) -> classes.put(name, bytes.toByteArray()));
            return classes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Loads one of the classes, in a loader of their own. */
    public static Class<?> load(Map<String, byte[]> classes, String name) {
        ClassLoader loader =
                new ClassLoader(JavaSource.class.getClassLoader()) {
                    @Override
                    protected Class<?> findClass(String wanted) throws ClassNotFoundException {
                        byte[] bytes = classes.get(wanted);
                        if (bytes == null) {
                            throw new ClassNotFoundException(wanted);
                        }
                        return defineClass(wanted, bytes, 0, bytes.length);
                    }
                };
        try {
            return Class.forName(name, true, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(name + " is not among " + classes.keySet(), e);
        }
    }

    private static final class Collector extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, ByteArrayOutputStream> outputs = new TreeMap<>();

        Collector(JavaFileManager standard) {
            super(standard);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create(name + kind.extension), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return outputs.computeIfAbsent(name, _ -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
