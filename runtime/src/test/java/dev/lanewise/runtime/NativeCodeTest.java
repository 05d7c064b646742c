package dev.lanewise.runtime;

import static java.lang.invoke.MethodType.methodType;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class NativeCodeTest {
    /** {@code void (int *p, int v) { p[1] = v; }} */
    private static NativeCode storeSecond() {
        String code =
                switch (Architecture.host()) {
                    case X86_64 -> "897704c3";
                    case AARCH64 -> "010400b9c0035fd6";
                };
        return NativeCode.install(HexFormat.of().parseHex(code));
    }

    private static String permissionsAt(long address) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] fields = line.split("[- ]", 3);
            if (Long.parseUnsignedLong(fields[0], 16) <= address
                    && address < Long.parseUnsignedLong(fields[1], 16)) {
                return fields[2].substring(0, 3);
            }
        }
        return "unmapped";
    }

    @Test
    void aHandleKeepsItsCodeAndWritesToHeapArrays() throws Throwable {
        MethodHandle store = storeSecond().function(methodType(void.class, int[].class, int.class));
        System.gc();
        int[] array = new int[3];
        store.invokeExact(array, 7);
        Safepoint.POLL.invokeExact();
        assertArrayEquals(new int[] {0, 7, 0}, array);
    }

    @Test
    void codeIsNotWritable() throws IOException {
        NativeCode code = storeSecond();
        try {
            assertEquals("r-x", permissionsAt(code.address()));
        } finally {
            Reference.reachabilityFence(code);
        }
    }

    @Test
    @Timeout(60)
    void unreachableCodeIsUnmapped() throws Exception {
        long address = storeSecond().address();
        while (permissionsAt(address).equals("r-x")) {
            System.gc();
            Thread.sleep(10);
        }
    }

    @Test
    void booleanArraysHaveNoAddress() {
        NativeCode code = storeSecond();
        assertThrows(
                IllegalArgumentException.class,
                () -> code.function(methodType(void.class, boolean[].class, int.class)));
    }
}
