package dev.lanewise.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the project's classes so that their loops run vector code with no agent. It runs {@code
 * lanewise optimize} on a JDK 25 or newer, which Maven itself need not use.
 */
@Mojo(
        name = "optimize",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
public final class OptimizeMojo extends AbstractMojo {
    private static final String COMPILER = "dev.lanewise:lanewise-driver";

    /** The targets to carry code for. By default x86-64-v2, v3 and v4, NEON and SVE. */
    @Parameter(property = "lanewise.targets")
    List<String> targets = List.of();

    /** Patterns such as {@code com.example.*} for the classes to take. By default all. */
    @Parameter List<String> includes = List.of();

    /** Patterns for the classes to leave out. */
    @Parameter List<String> excludes = List.of();

    /** Patterns for the classes whose floating-point sums and products may be reordered. */
    @Parameter List<String> reassociate = List.of();

    /** Whether to vectorize every legal loop, whatever it costs. For tests. */
    @Parameter(property = "lanewise.force", defaultValue = "false")
    boolean force;

    /** Whether the build fails if a method marked {@code @MustVectorize} stays scalar. */
    @Parameter(property = "lanewise.failOnScalar", defaultValue = "true")
    boolean failOnScalar;

    /** Whether to leave the classes as they were compiled. */
    @Parameter(property = "lanewise.skip", defaultValue = "false")
    boolean skip;

    /** The home of the JDK, 25 or newer, that runs Lanewise. */
    @Parameter(property = "lanewise.jdk", defaultValue = "${env.LANEWISE_JDK}")
    @Nullable File jdk;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    File classes;

    @Parameter(defaultValue = "${project.build.directory}/lanewise", readonly = true)
    File work;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true)
    List<String> classPath;

    @Parameter(defaultValue = "${plugin}", readonly = true)
    PluginDescriptor plugin;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    private final ToolchainManager toolchains;

    @Inject
    public OptimizeMojo(ToolchainManager toolchains) {
        this.toolchains = toolchains;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (!classes.isDirectory()) {
            getLog().info("No classes to optimize.");
            return;
        }
        ClassFolder folder = new ClassFolder(classes.toPath(), work.toPath());
        try {
            folder.restore();
            if (skip) {
                getLog().info("Skipped.");
                return;
            }
            Path home = jdk != null ? Jdks.require(jdk.toPath()) : Jdks.find(toolchains, session);
            folder.pack();
            run(command(home, folder));
            folder.apply();
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot optimize " + classes + ": " + e, e);
        }
    }

    private List<String> command(Path home, ClassFolder folder) {
        File compiler = Objects.requireNonNull(plugin.getArtifactMap().get(COMPILER)).getFile();
        List<String> command = new ArrayList<>();
        command.add(home.resolve("bin").resolve("java").toString());
        // The run ends before the optimizing JIT compiler would pay.
        command.add("-XX:TieredStopAtLevel=1");
        command.addAll(List.of("-jar", compiler.getPath(), "optimize", folder.before().toString()));
        command.add("--output=" + folder.after());
        command.add("--report=" + report());
        command.add("--class-path=" + dependencies());
        addList(command, "--target=", ",", targets);
        addList(command, "--include=", ":", includes);
        addList(command, "--exclude=", ":", excludes);
        addList(command, "--reassociate=", ":", reassociate);
        if (force) {
            command.add("--force");
        }
        if (!failOnScalar) {
            command.add("--allow-scalar");
        }
        return command;
    }

    private static void addList(
            List<String> command, String option, String separator, List<String> values) {
        if (!values.isEmpty()) {
            command.add(option + String.join(separator, values));
        }
    }

    private String dependencies() {
        return classPath.stream()
                .filter(entry -> !new File(entry).equals(classes))
                .filter(entry -> entry.endsWith(".jar") || new File(entry).isDirectory())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private Path report() {
        return work.toPath().resolve("report.json");
    }

    private void run(List<String> command)
            throws IOException, MojoExecutionException, MojoFailureException {
        Path out = work.toPath().resolve("out.txt");
        Path err = work.toPath().resolve("err.txt");
        getLog().debug(String.join(" ", command));
        Process process =
                new ProcessBuilder(command)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
        try {
            if (process.waitFor() != 0) {
                throw new MojoFailureException(textOf(err).strip());
            }
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted while optimizing " + classes, e);
        }
        textOf(err).lines().forEach(getLog()::warn);
        textOf(out).lines().forEach(getLog()::info);
        getLog().info("Each loop is in " + report());
    }

    private static String textOf(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
