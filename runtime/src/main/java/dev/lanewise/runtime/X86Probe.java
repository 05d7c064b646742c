package dev.lanewise.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;

/** Reads CPUID and XCR0. */
final class X86Probe {
    /** Gives EAX, EBX, ECX and EDX for a leaf and subleaf. */
    interface Cpuid {
        int[] query(int leaf, int subleaf);
    }

    private static final int EAX = 0;
    private static final int EBX = 1;
    private static final int ECX = 2;
    private static final int EDX = 3;
    private static final int EXTENDED = 0x8000_0000;
    private static final int OSXSAVE = 1 << 27;

    // The bits of XCR0 by which the operating system says that it saves these registers.
    private static final int ALWAYS = 0;
    private static final int YMM = 0x06;
    private static final int ZMM = 0xE6;

    private record Feature(String name, int leaf, int subleaf, int register, int bit, int state) {}

    private static final List<Feature> FEATURES =
            List.of(
                    new Feature("sse", 1, 0, EDX, 25, ALWAYS),
                    new Feature("sse2", 1, 0, EDX, 26, ALWAYS),
                    new Feature("sse3", 1, 0, ECX, 0, ALWAYS),
                    new Feature("pclmul", 1, 0, ECX, 1, ALWAYS),
                    new Feature("ssse3", 1, 0, ECX, 9, ALWAYS),
                    new Feature("fma", 1, 0, ECX, 12, YMM),
                    new Feature("sse4.1", 1, 0, ECX, 19, ALWAYS),
                    new Feature("sse4.2", 1, 0, ECX, 20, ALWAYS),
                    new Feature("movbe", 1, 0, ECX, 22, ALWAYS),
                    new Feature("popcnt", 1, 0, ECX, 23, ALWAYS),
                    new Feature("avx", 1, 0, ECX, 28, YMM),
                    new Feature("f16c", 1, 0, ECX, 29, YMM),
                    new Feature("bmi", 7, 0, EBX, 3, ALWAYS),
                    new Feature("avx2", 7, 0, EBX, 5, YMM),
                    new Feature("bmi2", 7, 0, EBX, 8, ALWAYS),
                    new Feature("avx512f", 7, 0, EBX, 16, ZMM),
                    new Feature("avx512dq", 7, 0, EBX, 17, ZMM),
                    new Feature("avx512ifma", 7, 0, EBX, 21, ZMM),
                    new Feature("avx512cd", 7, 0, EBX, 28, ZMM),
                    new Feature("avx512bw", 7, 0, EBX, 30, ZMM),
                    new Feature("avx512vl", 7, 0, EBX, 31, ZMM),
                    new Feature("avx512vbmi", 7, 0, ECX, 1, ZMM),
                    new Feature("avx512vbmi2", 7, 0, ECX, 6, ZMM),
                    new Feature("gfni", 7, 0, ECX, 8, ALWAYS),
                    new Feature("avx512vnni", 7, 0, ECX, 11, ZMM),
                    new Feature("avx512bitalg", 7, 0, ECX, 12, ZMM),
                    new Feature("avx512vpopcntdq", 7, 0, ECX, 14, ZMM),
                    new Feature("avx512fp16", 7, 0, EDX, 23, ZMM),
                    new Feature("avxvnni", 7, 1, EAX, 4, YMM),
                    new Feature("avx512bf16", 7, 1, EAX, 5, ZMM),
                    new Feature("lzcnt", EXTENDED + 1, 0, ECX, 5, ALWAYS));

    /** {@code long (int leaf, int subleaf, int second)}: EBX:EAX, or else EDX:ECX. */
    private static final String CPUID =
            "53" // push rbx
                    + "4189d0" // mov r8d, edx
                    + "89f8" // mov eax, edi
                    + "89f1" // mov ecx, esi
                    + "0fa2" // cpuid
                    + "4585c0" // test r8d, r8d
                    + "0f45c1" // cmovne eax, ecx
                    + "0f45da" // cmovne ebx, edx
                    + "48c1e320" // shl rbx, 32
                    + "4809d8" // or rax, rbx
                    + "5b" // pop rbx
                    + "c3"; // ret

    /** {@code int ()}: the low half of XCR0. */
    private static final String XGETBV =
            "31c9" // xor ecx, ecx
                    + "0f01d0" // xgetbv
                    + "c3"; // ret

    private X86Probe() {}

    static Cpu host() {
        NativeCode cpuid = install(CPUID);
        return decode(
                (leaf, subleaf) -> query(cpuid, leaf, subleaf), () -> (int) install(XGETBV).call());
    }

    /** Asks for {@code xcr0} only where that does not trap. */
    static Cpu decode(Cpuid cpuid, IntSupplier xcr0) {
        int[] identity = cpuid.query(0, 0);
        int[] version = cpuid.query(1, 0);
        int lastExtended = cpuid.query(EXTENDED, 0)[EAX];
        int saved = (version[ECX] & OSXSAVE) != 0 ? xcr0.getAsInt() : 0;
        Set<String> features = new LinkedHashSet<>();
        for (Feature feature : FEATURES) {
            // A leaf past the last gives another leaf's bits; a subleaf past the last gives zeros.
            int last = (feature.leaf & EXTENDED) != 0 ? lastExtended : identity[EAX];
            if (Integer.compareUnsigned(feature.leaf, last) <= 0
                    && (saved & feature.state) == feature.state
                    && (cpuid.query(feature.leaf, feature.subleaf)[feature.register]
                                    & (1 << feature.bit))
                            != 0) {
                features.add(feature.name);
            }
        }
        int signature = version[EAX];
        int family = (signature >> 8) & 0xF;
        int model = (signature >> 4) & 0xF;
        return new Cpu(
                Architecture.X86_64,
                vendor(identity),
                family == 0xF ? family + ((signature >> 20) & 0xFF) : family,
                family == 0xF || family == 6 ? model | ((signature >> 12) & 0xF0) : model,
                Collections.unmodifiableSet(features),
                0);
    }

    private static String vendor(int[] identity) {
        ByteBuffer text = ByteBuffer.allocate(3 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        text.putInt(identity[EBX]).putInt(identity[EDX]).putInt(identity[ECX]);
        return StandardCharsets.US_ASCII.decode(text.flip()).toString();
    }

    private static NativeCode install(String code) {
        return NativeCode.install(HexFormat.of().parseHex(code));
    }

    private static int[] query(NativeCode cpuid, int leaf, int subleaf) {
        long first = cpuid.call(leaf, subleaf, 0);
        long second = cpuid.call(leaf, subleaf, 1);
        return new int[] {
            (int) first, (int) (first >> Integer.SIZE), (int) second, (int) (second >> Integer.SIZE)
        };
    }
}
