package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static dev.lanewise.driver.agent.Application.NATIVE_ACCESS;
import static dev.lanewise.driver.agent.Application.RESULT;
import static dev.lanewise.driver.agent.Application.quickJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import jdk.security.jarsigner.JarSigner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged agent beside published agents and libraries, and in jars of every kind. */
@Execution(ExecutionMode.CONCURRENT)
class NeighboursIT {
    /** The build copies the jars here, and keeps them off the tests' own class path. */
    private static final Path JARS = Path.of("target", "neighbours").toAbsolutePath();

    @TempDir Path folder;

    private static Path jar(String name) {
        return JARS.resolve(name + ".jar");
    }

    private static String classPath(Application app, String... jars) {
        return Stream.concat(Stream.of(jars).map(NeighboursIT::jar), Stream.of(app.classes()))
                .map(Path::toString)
                .collect(Collectors.joining(":"));
    }

    private static List<String> agents(Application app, String other, boolean isOtherFirst) {
        List<String> flags = List.of(other, NATIVE_ACCESS, app.agent(FORCED));
        return isOtherFirst ? flags : flags.reversed();
    }

    /**
     * A probe is a store to a {@code boolean[]}, which a kernel must make as Java would. JaCoCo's
     * dump enters a loop under a lock that the probes in Lanewise's own compiler need.
     */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void jacocoSeesTheSameCoverage(boolean isFirst) throws IOException {
        String main =
                """
                int[] a = IntStream.range(0, 9999).toArray();
                Branches.clip(a, 5000);
                IO.println(Loops.get() + " " + Loops.sum(a));
                Object jacoco = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
                byte[] data = (byte[]) jacoco.getClass().getMethod("getExecutionData", boolean.class).invoke(jacoco, false);
                String text = new String(data, StandardCharsets.ISO_8859_1);
                for (String name : List.of("app/Loops", "app/Branches")) {
                    int count = text.indexOf(name) + name.length();
                    IO.print(" " + HexFormat.of().formatHex(data, count, count + 1 + (data[count] + 7) / 8));
                }
                """;
        String branches =
                """
                class Branches {
                    static void clip(int[] a, int limit) {
                        for (int i = 0; i < a.length; i++) {
                            if (a[i] == limit) a[i] = 0;
                            else if (a[i] < 0) a[i] = 1;
                        }
                    }
                }
                """;
        Application app = Application.build(folder, main, branches);
        String jacoco =
                "-javaagent:" + jar("org.jacoco.agent-runtime") + "=output=none,sessionid=test";
        List<String> program = List.of("-cp", classPath(app), "app.Main");
        String alone = quickJava(jacoco).with(program).run().successfulOut();
        assertTrue(alone.startsWith(RESULT), alone);
        assertEquals(
                new Command.Result(0, alone, ""),
                quickJava().with(agents(app, jacoco, isFirst)).with(program).run());
        app.assertRanNatively("add", "sum");
    }

    /** The inline mock maker rewrites a final class whose method a kernel has inlined. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMockitoMockReplacesInlinedCode(boolean isFirst) throws IOException {
        String main =
                """
                IO.print(Table.total(new Table()) + " ");
                Object mock = Class.forName("org.mockito.Mockito").getMethod("mock", Class.class).invoke(null, Table.class);
                IO.print(Table.total((Table) mock) + " " + Table.total(new Table()) + " " + Loops.get());
                """;
        String table =
                """
                final class Table {
                    static final int[] DATA = IntStream.range(0, 100).toArray();
                    int at(int i) { return DATA[i]; }
                    static int total(Table table) { return Sums.over(table); }
                }
                class Sums {
                    static int over(Table table) {
                        int sum = 0;
                        for (int i = 0; i < 100; i++) sum += table.at(i);
                        return sum;
                    }
                }
                """;
        Application app = Application.build(folder, main, table);
        String path = classPath(app, "mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis");
        Command java =
                quickJava()
                        .with(agents(app, "-javaagent:" + jar("mockito-core"), isFirst))
                        .with("-cp", path, "app.Main");
        assertEquals("4950 0 4950 " + RESULT, java.run().successfulOut());
        assertEquals(1, app.nativeCalls("over"));
        app.assertRanNatively("add");
    }

    /** Spring Boot's launcher loads the program, and an old ASM, from jars inside the jar. */
    @Test
    void aFatJarWithItsOwnAsmWorks() throws IOException {
        String main =
                """
                Object[] versions = Arrays.stream(Class.forName("org.objectweb.asm.Opcodes").getFields())
                        .map(Field::getName).filter(name -> name.startsWith("ASM")).toArray();
                IO.print(Loops.get() + " " + Arrays.toString(versions) + " " + Loops.class.getResource("Loops.class").toString().split(":")[1]);
                """;
        Application app = Application.build(folder, main, "");
        Path inner = folder.resolve("inner.jar");
        try (FileSystem jar = open(inner)) {
            copyTree(app.classes(), jar.getPath("/"));
        }
        Path fat = folder.resolve("fat.jar");
        try (FileSystem jar = open(fat);
                FileSystem loader = FileSystems.newFileSystem(jar("spring-boot-loader"));
                FileSystem asm = FileSystems.newFileSystem(jar("asm"))) {
            copyTree(loader.getPath("/org"), jar.getPath("/org"));
            copyTree(loader.getPath("/META-INF/services"), jar.getPath("/META-INF/services"));
            copyTree(asm.getPath("/org"), jar.getPath("/org"));
            copyTree(inner, jar.getPath("/BOOT-INF/lib/app.jar"));
            writeManifest(
                    jar,
                    "Main-Class: org.springframework.boot.loader.launch.JarLauncher",
                    "Start-Class: app.Main");
        }
        assertEquals(new Command.Result(0, RESULT + " [ASM4, ASM5] nested", ""), run(app, fat));
        app.assertRanNatively("add", "sum");
    }

    /** The jar's ordinary {@code Loops} is no class file, so only the versioned one can run. */
    @Test
    void aSignedSealedMultiReleaseJarWorks() throws IOException, GeneralSecurityException {
        String main =
                """
                IO.print(Loops.get() + " " + Loops.class.getSigners().length + " " + Loops.class.getPackage().isSealed());
                """;
        Application app = Application.build(folder, main, "");
        Path plain = folder.resolve("plain.jar");
        try (FileSystem jar = open(plain)) {
            copyTree(app.classes(), jar.getPath("/"));
            Path loops = jar.getPath("/app/Loops.class");
            copyTree(loops, jar.getPath("/META-INF/versions/25/app/Loops.class"));
            Files.writeString(loops, "old");
            writeManifest(jar, "Main-Class: app.Main", "Multi-Release: true", "Sealed: true");
        }
        assertEquals(new Command.Result(0, RESULT + " 1 true", ""), run(app, signed(plain)));
        app.assertRanNatively("add", "sum");
    }

    private Path signed(Path jar) throws IOException, GeneralSecurityException {
        Path keys = folder.resolve("keys.p12");
        String password = "throwaway";
        Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool"))
                .with(
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test")
                .with("-keystore", keys.toString(), "-storepass", password)
                .run()
                .successfulOut();
        KeyStore.Entry key =
                KeyStore.getInstance(keys.toFile(), password.toCharArray())
                        .getEntry("mykey", new KeyStore.PasswordProtection(password.toCharArray()));
        Path signed = folder.resolve("signed.jar");
        try (ZipFile in = new ZipFile(jar.toFile());
                OutputStream out = Files.newOutputStream(signed)) {
            new JarSigner.Builder((KeyStore.PrivateKeyEntry) key).build().sign(in, out);
        }
        return signed;
    }

    private static Command.Result run(Application app, Path jar) {
        return quickJava(NATIVE_ACCESS, app.agent(FORCED), "-jar", jar.toString()).run();
    }

    /** A jar inside a jar must not be compressed. */
    private static FileSystem open(Path jar) throws IOException {
        return FileSystems.newFileSystem(
                jar, Map.of("create", true, "compressionMethod", "STORED"));
    }

    private static void writeManifest(FileSystem jar, String... lines) throws IOException {
        Files.writeString(
                jar.getPath("/META-INF/MANIFEST.MF"),
                "Manifest-Version: 1.0\n" + String.join("\n", lines) + "\n");
    }

    private static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.write(copy, Files.readAllBytes(file));
            }
        }
    }
}
