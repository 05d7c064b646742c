package dev.lanewise.codegen.x86;

import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * One way to encode an {@link Opcode}: a code of iced-x86, with the facts that iced-x86 has on it.
 *
 * @param vectorBits the size of the widest vector register among the operands, or 0
 * @param generalBits the size of the first general register among the operands, or 0
 */
record Encoding(
        OpCodeInfo info,
        FlatList<OperandForm> operands,
        Set<Feature> needs,
        int vectorBits,
        int generalBits,
        boolean writesFlags,
        boolean readsFlags) {
    /** What every x86-64 processor has. */
    private static final Set<Integer> BASELINE =
            Set.of(
                    CpuidFeature.INTEL8086,
                    CpuidFeature.INTEL186,
                    CpuidFeature.INTEL286,
                    CpuidFeature.INTEL386,
                    CpuidFeature.INTEL486,
                    CpuidFeature.X64,
                    CpuidFeature.CMOV,
                    CpuidFeature.SSE,
                    CpuidFeature.SSE2);

    private static final List<Feature> FEATURES = List.of(Feature.values());

    /** VEX is shorter than EVEX, and legacy code is slow among either; then the short numbers. */
    private static final Comparator<Encoding> PREFERENCE =
            Comparator.comparing(Encoding::isLegacy)
                    .thenComparing(Encoding::isEvex)
                    .thenComparingInt(Encoding::numberBits);

    /** The usable encodings of some mnemonics, the most preferred first. */
    static FlatList<Encoding> named(String... mnemonics) {
        List<Encoding> encodings = new ArrayList<>();
        for (String mnemonic : mnemonics) {
            for (int code : IcedTables.codesOf(mnemonic)) {
                addIfUsable(code, encodings);
            }
        }
        encodings.sort(PREFERENCE);
        return FlatList.copyOf(encodings);
    }

    static FlatList<Encoding> of(int... codes) {
        List<Encoding> encodings = new ArrayList<>();
        for (int code : codes) {
            addIfUsable(code, encodings);
        }
        return FlatList.copyOf(encodings);
    }

    boolean isLegacy() {
        return info.getEncoding() == EncodingKind.LEGACY;
    }

    boolean isEvex() {
        return info.getEncoding() == EncodingKind.EVEX;
    }

    /** Whether it works on registers of a size, be they vector or general. */
    boolean hasSize(int bits) {
        return bits == vectorBits || bits == generalBits || (vectorBits | generalBits) == 0;
    }

    String mnemonic() {
        return IcedTables.mnemonicOf(info.getCode()).toLowerCase(Locale.ROOT);
    }

    private int numberBits() {
        return switch (operands.isEmpty() ? null : operands.getLast()) {
            case OperandForm.Literal number -> number.bits();
            case OperandForm.Distance distance -> distance.bits();
            case null, default -> 0;
        };
    }

    private static void addIfUsable(int code, List<Encoding> encodings) {
        Instruction sample = new Instruction();
        sample.setCode(code);
        OpCodeInfo info = IcedTables.infoOf(code);
        if (!info.getMode64() || info.getEncoding() == EncodingKind.MVEX) {
            return;
        }
        Set<Feature> needs = EnumSet.noneOf(Feature.class);
        for (int cpuid : sample.getCpuidFeatures()) {
            if (!BASELINE.contains(cpuid) && !addFeature(cpuid, needs)) {
                return;
            }
        }
        List<OperandForm> operands = new ArrayList<>();
        int vectorBits = 0;
        int generalBits = 0;
        for (int i = 0; i < info.getOpCount(); i++) {
            OperandForm form = OperandForm.of(info.getOpKind(i));
            switch (form) {
                case null -> {
                    return;
                }
                case OperandForm.InRegister(var kind, int bits, _)
                        when kind == RegisterClass.GENERAL ->
                        generalBits = generalBits == 0 ? bits : generalBits;
                case OperandForm.InRegister(_, int bits, _) ->
                        vectorBits = Math.max(vectorBits, bits);
                case OperandForm.InMemory(int indexBits) when indexBits > Long.SIZE ->
                        vectorBits = Math.max(vectorBits, indexBits);
                default -> {}
            }
            operands.add(form);
        }
        // A shift by an immediate of zero would seem to keep the flags.
        sample.setImmediate8((byte) 1);
        encodings.add(
                new Encoding(
                        info,
                        FlatList.copyOf(operands),
                        needs,
                        vectorBits,
                        generalBits,
                        sample.getRflagsModified() != 0,
                        sample.getRflagsRead() != 0));
    }

    private static boolean addFeature(int cpuid, Set<Feature> features) {
        for (Feature feature : FEATURES) {
            if (feature.cpuid() == cpuid) {
                return features.add(feature);
            }
        }
        return false;
    }
}
