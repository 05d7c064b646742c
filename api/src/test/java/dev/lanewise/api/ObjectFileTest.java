package dev.lanewise.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links objects with clang's, and runs them: on this machine if it can, and else under qemu. */
class ObjectFileTest {
    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"x86-64-v2", "x86-64-v3", "x86-64-v4", "armv8-a", "armv9-a"})
    void loopsAgreeWithClangAndStayOffGuardPages(String name) throws IOException {
        Target target = Target.parse(name);
        List<String> emulator = emulatorFor(target);
        ModuleCompiler compiler =
                new ModuleCompiler(target, Options.DEFAULT.withForce(true).withVerify(true));
        List<String> inputs = new ArrayList<>(List.of(copy("compare.c")));
        StringBuilder declarations = new StringBuilder();
        StringBuilder rows = new StringBuilder();
        StringBuilder names = new StringBuilder();
        for (String file : IrCase.FILES) {
            String text = IrCase.resource(file + ".ll");
            IrModule vector = IrParser.parse(text).map(it -> compiler.vectorize(it).function());
            inputs.add(write(file + ".o", compiler.generate(vector).orElseThrow().elf()));
            inputs.add(write(file + ".ll", text.replace("@t_", "@clang_t_").getBytes(UTF_8)));
            for (IrCase each : IrCase.in(text)) {
                assertEquals(
                        each.refusal().isEmpty(),
                        IrCase.function(vector, each.name()).blocks().stream()
                                .anyMatch(Block::hasVectors),
                        each.name());
                String sizes = each.bytes().stream().map(String::valueOf).collect(joining(", "));
                declarations.append("Loop %1$s, clang_%1$s;%n".formatted(each.name()));
                rows.append(
                        "{\"%1$s\", %1$s, clang_%1$s, {%2$s}, %3$d},%n"
                                .formatted(each.name(), sizes, each.mayOverlap() ? 1 : 0));
                names.append(each.name()).append('\n');
            }
        }
        write(
                "cases.h",
                (declarations + "struct Case cases[] = {" + rows + "{0}};").getBytes(UTF_8));
        assertEquals(names.toString(), linkAndRun(target, emulator, inputs));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86-64-v2", "x86-64-v3", "armv8-a", "armv9-a"})
    void programLinksFromObjectAndFromAssembly(String name) throws IOException {
        Target target = Target.parse(name);
        List<String> emulator = emulatorFor(target);
        String program = copy("program.c");
        String expected = linkAndRun(target, emulator, List.of(program, copy("library.c")));
        assertTrue(expected.contains("second ") && expected.contains("weak "), expected);
        ObjectFile object = library(target);
        assertEquals(
                expected,
                linkAndRun(target, emulator, List.of(program, write("ours.o", object.elf()))));
        String assembly = write("ours.s", object.assembly().getBytes(UTF_8));
        assertEquals(expected, linkAndRun(target, emulator, List.of(program, assembly)));
        link(target)
                .with("-shared", "-Wl,-z,text", "ours.o", "-o", "ours.so")
                .run()
                .successfulOut();
    }

    @Test
    void sharedLibraryLoadsWithTheSystemsLinker() throws IOException {
        Target target = Target.host();
        copy("bare.h");
        write("ours.o", library(target).elf());
        clang(target)
                .with("-shared", "-Wl,--fatal-warnings,-z,text", "ours.o", "-o", "libours.so")
                .run()
                .successfulOut();
        String program = copy("program.c");
        clang(target).with("-DHOSTED", program, "./libours.so", "-o", "ours").run().successfulOut();
        clang(target)
                .with("-DHOSTED", program, copy("library.c"), "-o", "theirs")
                .run()
                .successfulOut();
        assertEquals(
                Command.of(folder.resolve("theirs")).run().successfulOut(),
                Command.of(folder.resolve("ours")).in(folder).run().successfulOut());
    }

    /** The module goes through the printer, which must lose nothing of it. */
    private ObjectFile library(Target target) throws IOException {
        String text =
                clang(target)
                        .with("-g", "-S", "-emit-llvm", copy("library.c"), "-o", "-")
                        .run()
                        .successfulOut();
        String printed = IrPrinter.print(IrParser.parse(text));
        Tool.LLVM_AS.command("--disable-output").input(printed).run().successfulOut();
        ModuleCompiler compiler = new ModuleCompiler(target, Options.DEFAULT.withVerify(true));
        return compiler.compile(IrParser.parse(printed)).orElseThrow();
    }

    private static List<String> emulatorFor(Target target) {
        if (target.runsOn(Cpu.host())) {
            return List.of();
        }
        assumeTrue(!target.requiredFeatures().contains("avx512f"), "needs AVX-512");
        Tool qemu =
                target.architecture() == Architecture.X86_64 ? Tool.QEMU_X86_64 : Tool.QEMU_AARCH64;
        return List.of(qemu.path().toString(), "-cpu", "max");
    }

    private Command clang(Target target) {
        String architecture = target.architecture() == Architecture.X86_64 ? "x86_64" : "aarch64";
        return Tool.CLANG
                .command(
                        "--target=" + architecture + "-linux-gnu",
                        "-O1",
                        "-w",
                        "-fPIC",
                        "-ffp-contract=off")
                .in(folder);
    }

    private Command link(Target target) {
        return clang(target).with("-ffreestanding", "-nostdlib", "--ld-path=" + Tool.LLD.path());
    }

    private String linkAndRun(Target target, List<String> emulator, List<String> inputs)
            throws IOException {
        copy("bare.h");
        link(target).with("-static", "-o", "program").with(inputs).run().successfulOut();
        List<String> words = new ArrayList<>(emulator);
        words.add(folder.resolve("program").toString());
        return Command.of(Path.of(words.removeFirst()))
                .with(words)
                .in(folder)
                .run()
                .successfulOut();
    }

    private String copy(String resource) throws IOException {
        return write(resource, IrCase.resource(resource).getBytes(UTF_8));
    }

    private String write(String name, byte[] bytes) throws IOException {
        Files.write(folder.resolve(name), bytes);
        return name;
    }
}
