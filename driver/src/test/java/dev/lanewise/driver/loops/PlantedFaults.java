package dev.lanewise.driver.loops;

import dev.lanewise.testing.Command;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.TestAbortedException;

/**
 * Shows that the tests can fail, for {@code scripts/campaign}. Each {@link Fault} goes into a
 * scratch copy of its class, which then stands in front of the class path of {@link Search}.
 */
final class PlantedFaults {
    private static final String CAUGHT = "caught by ";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private PlantedFaults() {}

    /**
     * Takes a scratch folder and the names of faults, or none for all. It runs in {@code driver}.
     */
    public static void main(String[] args) throws IOException {
        List<Fault> faults =
                args.length == 1
                        ? List.of(Fault.values())
                        : Stream.of(args).skip(1).map(Fault::valueOf).toList();
        int caught = 0;
        for (Fault fault : faults) {
            String verdict =
                    Command.java("-XX:TieredStopAtLevel=1")
                            .with(ManagementFactory.getRuntimeMXBean().getInputArguments())
                            .with(
                                    "-cp",
                                    plant(fault, Path.of(args[0]))
                                            + File.pathSeparator
                                            + CLASS_PATH)
                            .with(Search.class.getName())
                            .patient()
                            .run()
                            .successfulOut();
            System.out.print(fault + " " + verdict);
            if (verdict.startsWith(CAUGHT)) {
                requirePasses(verdict.substring(CAUGHT.length(), verdict.indexOf(':')));
                caught++;
            }
        }
        System.out.println(caught + " of " + faults.size() + " caught");
        System.exit(caught == faults.size() ? 0 : 1);
    }

    /** Returns the folder with the faulty classes. */
    private static Path plant(Fault fault, Path scratch) throws IOException {
        Path original =
                Path.of("..", fault.className.substring(0, fault.className.indexOf('.')))
                        .resolve(
                                "src/main/java/dev/lanewise/"
                                        + fault.className.replace('.', '/')
                                        + ".java");
        String[] parts = Files.readString(original).split(Pattern.quote(fault.right), -1);
        if (parts.length != 2) {
            throw new IllegalStateException(original + " must have one place for " + fault);
        }
        Path folder = Files.createTempDirectory(Files.createDirectories(scratch), fault.name());
        Path copy =
                Files.writeString(
                        folder.resolve(original.getFileName()), String.join(fault.wrong, parts));
        String[] arguments = {
            "-proc:none", "-cp", CLASS_PATH, "-d", folder.toString(), copy.toString()
        };
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
            throw new IllegalStateException(fault + " does not compile");
        }
        return folder;
    }

    /** A test that fails with no fault planted has caught nothing. */
    private static void requirePasses(String test) throws IOException {
        List<Selection> levels = List.of(Selection.FILES, Selection.ENGINES, Selection.METHODS);
        String[] names = test.split("/", -1);
        for (int i = 0; i < levels.size(); i++) {
            levels.get(i).narrowTo("^" + Pattern.quote(names[i]) + "$");
        }
        if (Search.firstFailure().orElse(null) instanceof String failure) {
            throw new IllegalStateException("with no fault planted, " + failure);
        }
    }

    /** Runs the file tests and the random loops, as the build does, up to the first failure. */
    static final class Search {
        /** All engines, the quickest first. */
        private static final List<String> ROUNDS =
                List.of("native", "ir-x86", "x86-64", "vscale|neon|sve");

        private Search() {}

        public static void main(String[] args) throws IOException {
            for (String engines : ROUNDS) {
                Selection.ENGINES.narrowTo(engines);
                if (firstFailure().orElse(null) instanceof String failure) {
                    System.out.println(CAUGHT + failure);
                    return;
                }
            }
            System.out.println("missed");
        }

        /** The test's file, engine and method, and its complaint. */
        static Optional<String> firstFailure() throws IOException {
            return firstFailure(
                    Stream.concat(new LoopFilesTest().files(), new RandomLoopsTest().batches()));
        }

        private static Optional<String> firstFailure(Stream<? extends DynamicNode> nodes) {
            return nodes.flatMap(
                            node -> failureOf(node).map(node.getDisplayName()::concat).stream())
                    .findFirst();
        }

        private static Optional<String> failureOf(DynamicNode node) {
            if (node instanceof DynamicContainer container) {
                return firstFailure(container.getChildren()).map("/"::concat);
            }
            try {
                ((DynamicTest) node).getExecutable().execute();
                return Optional.empty();
            } catch (TestAbortedException skipped) {
                return Optional.empty();
            } catch (Throwable failure) {
                return Optional.of(": " + failure.toString().lines().findFirst().orElseThrow());
            }
        }
    }
}
