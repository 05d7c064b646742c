package dev.lanewise.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** The outside programs that tests use. {@code scripts/test} installs them. */
public enum Tool {
    LLVM_AS("llvm-as-22", "llvm-22"),
    LLVM_MC("llvm-mc-22", "llvm-22"),
    LLVM_MCA("llvm-mca-22", "llvm-22"),
    LLI("lli-22", "llvm-22"),
    CLANG("clang-22", "clang-22"),
    LLD("ld.lld-22", "lld-22"),
    CHROMIUM("chromium", "chromium"),
    GRAPHVIZ("dot", "graphviz"),
    QEMU_X86_64("qemu-x86_64", "qemu-user"),
    QEMU_AARCH64("qemu-aarch64", "qemu-user");

    private final String program;
    private final String debianPackage;

    Tool(String program, String debianPackage) {
        this.program = program;
        this.debianPackage = debianPackage;
    }

    /** Where the program is on the {@code PATH}. If it is not, the calling test is skipped. */
    public Path path() {
        for (String directory : System.getenv("PATH").split(File.pathSeparator, -1)) {
            Path candidate = Path.of(directory, program);
            if (Files.isExecutable(candidate)) {
                return candidate;
            }
        }
        return abort("needs " + program + ", from the Debian package " + debianPackage);
    }

    /** A run of the program. If it is not installed, the calling test is skipped. */
    public Command command(String... arguments) {
        return Command.of(path(), arguments);
    }
}
