package dev.lanewise.codegen.aarch64;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.conformance.Runner;
import dev.lanewise.testing.Command;
import dev.lanewise.testing.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Runs all jobs in one static executable. Its code is what llvm-mc makes of the jobs' text, which
 * must be the very bytes that the back end encoded.
 *
 * @param launcher how to start an AArch64 program
 */
record BatchRunner(Path directory, Function<Path, Command> launcher) implements Runner {
    private static final long LOAD_ADDRESS = 0x400000;
    private static final int DRIVER = 128;
    private static final int FIRST_CODE = 4096;
    private static final int JOB_HEADER = 32;
    private static final String MARKER = "start of the image";

    /** Data on a page of code would make an emulator translate that page over and over. */
    private static final int LARGEST_PAGE = 65536;

    @Override
    public List<Result> run(List<Job> jobs) {
        try {
            Path program = Files.write(directory.resolve("batch"), link(jobs));
            assertTrue(program.toFile().setExecutable(true));
            Command.Result ending = launcher.apply(program).in(directory).run();
            ByteBuffer output = ByteBuffer.wrap(Files.readAllBytes(directory.resolve("results")));
            return jobs.stream().map(job -> resultOf(job, output, ending)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Result resultOf(Job job, ByteBuffer output, Command.Result ending) {
        assertTrue(
                output.hasRemaining(),
                () -> job.name() + " crashed: " + ending.err() + job.code().assembly());
        int start = output.position();
        byte[] memory = new byte[job.memory().length];
        output.get(start + JOB_HEADER, memory).position(start + JOB_HEADER + sizeOf(job));
        return new Result(output.order(LITTLE_ENDIAN).getLong(start + 16), memory);
    }

    private byte[] link(List<Job> jobs) throws IOException {
        int[] entries = new int[jobs.size() + 1];
        entries[0] = FIRST_CODE;
        for (int i = 0; i < jobs.size(); i++) {
            int length = jobs.get(i).code().bytes().length;
            entries[i + 1] = alignUp(entries[i] + length, MachineCode.ALIGNMENT);
        }
        int data = alignUp(entries[jobs.size()], LARGEST_PAGE);
        int size = data + jobs.stream().mapToInt(job -> JOB_HEADER + sizeOf(job)).sum();
        byte[] image = Arrays.copyOf(assemble(jobs, data), size + JOB_HEADER);
        ByteBuffer buffer = ByteBuffer.wrap(image).order(LITTLE_ENDIAN);
        putHeaders(buffer);
        int at = data;
        for (int i = 0; i < jobs.size(); i++) {
            Job job = jobs.get(i);
            byte[] code = job.code().bytes();
            assertArrayEquals(
                    Arrays.copyOfRange(image, entries[i], entries[i] + code.length),
                    code,
                    job.code()::assembly);
            buffer.putLong(at, LOAD_ADDRESS + entries[i]).putLong(at + 8, sizeOf(job));
            buffer.put(at + JOB_HEADER, job.memory());
            at += JOB_HEADER + sizeOf(job);
        }
        return image;
    }

    /** The image up to its data, with room for the headers. */
    private byte[] assemble(List<Job> jobs, int data) throws IOException {
        var text = new StringBuilder();
        text.append(".ascii \"%s\"\n.org %d\n".formatted(MARKER, DRIVER));
        text.append("JOBS = ").append(LOAD_ADDRESS + data).append('\n');
        try (InputStream driver = BatchRunner.class.getResourceAsStream("driver.s")) {
            text.append(new String(driver.readAllBytes(), UTF_8));
        }
        text.append(".org ").append(FIRST_CODE).append('\n');
        for (int i = 0; i < jobs.size(); i++) {
            // Jobs may share a name, so each one's symbols get a prefix.
            String own = jobs.get(i).code().assembly().replace(".L", ".L" + i);
            text.append(own.replaceAll("\"(.+)\"", "\"job" + i + "$1\""));
        }
        text.append(".org ").append(data).append('\n');
        Path object = directory.resolve("batch.o");
        Tool.LLVM_MC
                .command("-triple=aarch64", "-filetype=obj", "-o", object.toString())
                .input(text.toString())
                .run()
                .successfulOut();
        byte[] bytes = Files.readAllBytes(object);
        int start = new String(bytes, ISO_8859_1).indexOf(MARKER);
        return Arrays.copyOfRange(bytes, start, start + data);
    }

    /** An ELF header and one segment, the whole file, with every permission. */
    private static void putHeaders(ByteBuffer image) {
        image.putLong(0x010102_464C457FL).putLong(0); // 64 bits, little-endian
        image.putShort((short) 2).putShort((short) 183).putInt(1); // an executable for AArch64
        image.putLong(LOAD_ADDRESS + DRIVER).putLong(64).putLong(0).putInt(0);
        image.putShort((short) 64).putShort((short) 56).putLong(1);
        image.putInt(1).putInt(7).putLong(0).putLong(LOAD_ADDRESS).putLong(LOAD_ADDRESS);
        image.putLong(image.capacity()).putLong(image.capacity()).putLong(LARGEST_PAGE);
    }

    private static int sizeOf(Job job) {
        return alignUp(job.memory().length, 16);
    }

    private static int alignUp(int offset, int alignment) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }
}
