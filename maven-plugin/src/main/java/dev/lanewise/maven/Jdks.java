package dev.lanewise.maven;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Finds a JDK that can run Lanewise. */
final class Jdks {
    private static final int OLDEST = 25;
    private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d{1,9})");

    private Jdks() {}

    static Path require(Path home) throws IOException, MojoFailureException {
        if (!isRecent(home)) {
            throw new MojoFailureException(home + " is not a JDK " + OLDEST + " or newer.");
        }
        return home;
    }

    static Path find(ToolchainManager manager, MavenSession session)
            throws IOException, MojoFailureException {
        List<Toolchain> toolchains =
                new ArrayList<>(manager.getToolchains(session, "jdk", Map.of()));
        toolchains.add(manager.getToolchainFromBuildContext("jdk", session));
        List<Path> homes = new ArrayList<>();
        for (Toolchain toolchain : toolchains) {
            String java = toolchain == null ? null : toolchain.findTool("java");
            if (java != null) {
                homes.add(new File(java).getParentFile().getParentFile().toPath());
            }
        }
        return find(Path.of(System.getProperty("java.home")), homes);
    }

    /**
     * Tries the JDK that runs Maven, then the toolchains, then those installed beside the first.
     */
    static Path find(Path running, List<Path> toolchains) throws IOException, MojoFailureException {
        List<Path> homes = new ArrayList<>(List.of(running));
        homes.addAll(toolchains);
        File[] neighbours = running.resolve("..").toFile().listFiles();
        if (neighbours != null) {
            Stream.of(neighbours).sorted().forEach(home -> homes.add(home.toPath().normalize()));
        }
        for (Path home : homes) {
            if (isRecent(home)) {
                return home;
            }
        }
        throw new MojoFailureException(
                "Lanewise needs a JDK "
                        + OLDEST
                        + " or newer, though Maven may run on an older one. Name its home with"
                        + " -Dlanewise.jdk=PATH or LANEWISE_JDK, or add it to toolchains.xml.");
    }

    private static boolean isRecent(Path home) throws IOException {
        Path release = home.resolve("release");
        if (!Files.isRegularFile(release) || !Files.isReadable(release)) {
            return false;
        }
        Matcher version = VERSION.matcher(Files.readString(release, ISO_8859_1));
        return version.find() && Integer.parseInt(version.group(1)) >= OLDEST;
    }
}
