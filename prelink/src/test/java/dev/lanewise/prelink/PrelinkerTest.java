package dev.lanewise.prelink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.JavaSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The JVM's own linking is the oracle. */
class PrelinkerTest {
    private static final String PRELUDE =
            """
            package sample;
            import java.util.*;
            import java.util.function.*;
            """;

    @Test
    void lambdasCaptureAndConvertTheirValues() throws ReflectiveOperationException {
        assertLeavesOnly(
                List.of(),
                """
                interface Named {
                    String name();
                    private String secret() { return "s".concat(name()); }
                    default Supplier<String> later() { return () -> secret(); }
                    default Supplier<String> bound() { return this::secret; }
                }
                class Base {
                    Supplier<String> who() { return () -> "base".concat(hidden()); }
                    private String hidden() { return "1"; }
                }
                class Main extends Base {
                    Supplier<String> mine() { return () -> "main".concat(hidden()); }
                    private String hidden() { return "2"; }
                    private static long twice(long x) { return 2 * x; }
                    static List<?> run() {
                        boolean z = true; byte b = -3; short s = -300; char c = 'x';
                        int i = 7; long l = 1L << 40; float f = 1.5f; double d = -0.0;
                        int[] array = {4};
                        Supplier<List<?>> all = () -> List.of(z, b, s, c, i, l, f, d, array[0]);
                        Function<Integer, Long> boxed = Main::twice;
                        ToLongFunction<Character> character = Main::twice;
                        IntToDoubleFunction widened = Main::twice;
                        IntFunction<Object> wrapped = Objects::requireNonNull;
                        ToIntFunction<Integer> unwrapped = Objects::requireNonNull;
                        LongConsumer dropped = Main::twice;
                        dropped.accept(1);
                        List<String> list = ((Supplier<List<String>>) ArrayList::new).get();
                        ((Consumer<String>) list::add).accept("added");
                        Function<CharSequence, Integer> unbound = CharSequence::length;
                        IntFunction<int[]> arrays = int[]::new;
                        Named named = () -> "n";
                        return List.of(all.get(), boxed.apply(-4), character.applyAsLong('a'),
                                widened.applyAsDouble(9), wrapped.apply(5), unwrapped.applyAsInt(6),
                                list, unbound.andThen(n -> n + i).apply("abc"),
                                arrays.apply(3).length, named.later().get(), named.bound().get(),
                                new Main().who().get(), new Main().mine().get());
                    }
                }
                """);
    }

    @Test
    void switchesResumeAfterAFailedGuard() throws ReflectiveOperationException {
        assertLeavesOnly(
                List.of("toString"),
                """
                record Pair(Object left, Object right) {}
                class Main {
                    static int kind(Object value) {
                        return switch (value) {
                            case null -> 0;
                            case String s when s.isEmpty() -> 1;
                            case Pair(String _, Integer _) -> 2;
                            case Pair(var left, _) when left == null -> 3;
                            case CharSequence _ -> 4;
                            case int[] a when a.length > 0 -> 5;
                            default -> 6;
                        };
                    }
                    static List<?> run() {
                        return Arrays.asList(null, "", "a", new Pair("", 1), new Pair(null, 1),
                                        new Pair(1, 1), new int[1], new int[0], 1.0)
                                .stream().map(Main::kind).toList();
                    }
                }
                """);
    }

    @Test
    void recordsCompareAndHashEveryField() throws ReflectiveOperationException {
        assertLeavesOnly(
                List.of("toString", "toString"),
                """
                record None() {}
                record All(boolean z, byte b, short s, char c, int i, long l, float f, double d,
                        String text) {}
                class Main {
                    static All differingIn(int n) {
                        return new All(n == 0, (byte) (n == 1 ? -1 : 1), (short) (n == 2 ? -1 : 1),
                                n == 3 ? 'a' : 'b', n == 4 ? 1 : 2, n == 5 ? 1L << 32 : 0,
                                n == 6 ? 1 : Float.NaN, n == 7 ? -0.0 : 0.0,
                                n == 8 ? null : new String("text"));
                    }
                    static List<?> run() {
                        List<Object> results = new ArrayList<>();
                        for (int n = 0; n < 10; n++) {
                            All it = differingIn(n);
                            results.add(List.of(it.hashCode(), it.equals(differingIn(9)),
                                    differingIn(9).equals(it), it.equals(differingIn(n)),
                                    it.equals(it), it.equals(null), it.equals(new None())));
                        }
                        results.add(List.of(new None().equals(new None()), new None().hashCode()));
                        return results;
                    }
                }
                """);
    }

    @Test
    void otherSitesAreLeftToTheJvm() throws ReflectiveOperationException {
        assertLeavesOnly(
                List.of("typeSwitch", "makeConcatWithConstants"),
                """
                class Main {
                    static List<?> run() {
                        return List.of(switch (String.valueOf(1)) {
                            case "0" -> "zero";
                            case String other -> other + "!";
                        });
                    }
                }
                """);
    }

    @Test
    void aJarKeepsItsEntriesInOrder(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("a.jar");
        Map<String, byte[]> entries = new LinkedHashMap<>();
        entries.put("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n".getBytes(UTF_8));
        entries.put("A/", new byte[0]);
        entries.put("A/data", new byte[] {1, 2});
        Prelinker.write(entries, jar);
        Prelinker.main(new String[] {jar.toString()});
        Map<String, byte[]> read = Prelinker.read(jar);
        assertEquals(List.copyOf(entries.keySet()), List.copyOf(read.keySet()));
        entries.forEach((name, bytes) -> assertArrayEquals(bytes, read.get(name)));
    }

    private static void assertLeavesOnly(List<String> sites, String source)
            throws ReflectiveOperationException {
        Map<String, byte[]> plain = JavaSource.compile(PRELUDE + source);
        Map<String, byte[]> entries = new LinkedHashMap<>();
        plain.forEach((name, bytes) -> entries.put(name + ".class", bytes));
        Map<String, byte[]> linked = new LinkedHashMap<>();
        for (byte[] bytes : Prelinker.link(entries).values()) {
            linked.put(new ClassReader(bytes).getClassName().replace('/', '.'), bytes);
        }
        assertEquals(sites, dynamicSites(linked));
        assertEquals(run(plain), run(linked));
    }

    private static Object run(Map<String, byte[]> classes) throws ReflectiveOperationException {
        var run = JavaSource.load(classes, "sample.Main").getDeclaredMethod("run");
        run.setAccessible(true);
        return run.invoke(null);
    }

    private static List<String> dynamicSites(Map<String, byte[]> classes) {
        List<String> names = new ArrayList<>();
        for (byte[] bytes : classes.values()) {
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, 0);
            for (MethodNode method : node.methods) {
                for (AbstractInsnNode instruction : method.instructions) {
                    if (instruction instanceof InvokeDynamicInsnNode site) {
                        names.add(site.name);
                    }
                }
            }
        }
        return names;
    }
}
