package dev.lanewise.codegen.x86;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.cost.CpuModel;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An x86-64 processor to compile for: the features that code may use, and timings to tune by. */
public final class X86Target {
    private final String name;
    private final Set<Feature> features;
    private final String timings;

    private X86Target(Cpu cpu, Set<Feature> features) {
        this.features = features;
        this.timings = cpu.timings();
        this.name =
                features.stream()
                        .filter(feature -> !cpu.features().contains(feature))
                        .map(feature -> "+" + feature.spelling())
                        .collect(Collectors.joining("", cpu.name(), ""));
    }

    private static Stream<Cpu> cpus() {
        return Stream.concat(Cpu.LEVELS.stream(), Cpu.MODELS.stream());
    }

    /** The levels, then the processors. */
    public static List<String> names() {
        return cpus().map(Cpu::name).toList();
    }

    /**
     * Reads one of {@link #names}, followed by any number of {@code +feature}.
     *
     * @throws IllegalArgumentException with a message for the user, if a name is unknown
     */
    public static X86Target parse(String spelling) {
        List<String> words = List.of(spelling.split("\\+", -1));
        Cpu cpu =
                cpus().filter(known -> known.name().equals(words.getFirst()))
                        .findFirst()
                        .orElseThrow(() -> unknown("target", words.getFirst(), names()));
        Set<Feature> features = EnumSet.copyOf(cpu.features());
        for (String word : words.subList(1, words.size())) {
            Feature feature = Feature.spelled(word).orElseThrow(() -> unknownFeature(word));
            features.add(feature);
            features.addAll(feature.prerequisites());
        }
        return new X86Target(cpu, features);
    }

    private static IllegalArgumentException unknownFeature(String word) {
        return unknown(
                "feature", word, Arrays.stream(Feature.values()).map(Feature::spelling).toList());
    }

    private static IllegalArgumentException unknown(String kind, String word, List<String> known) {
        return new IllegalArgumentException(
                "unknown x86 %s '%s'; expected one of %s"
                        .formatted(kind, word, String.join(", ", known)));
    }

    /**
     * The best target for a machine, or none if it is below x86-64-v2. A processor that lacks some
     * of its model's features, as under a hypervisor, is named by its level.
     *
     * @param available the features that may be used, as LLVM spells them
     * @param vendor CPUID's vendor string, such as {@code GenuineIntel}
     * @param family CPUID's family, with the extended family added
     * @param model CPUID's model, with the extended model in the high four bits
     */
    public static Optional<X86Target> forHost(
            Set<String> available, String vendor, int family, int model) {
        Set<Feature> present = EnumSet.allOf(Feature.class);
        present.removeIf(feature -> !available.contains(feature.spelling()));
        Set<Feature> usable = EnumSet.copyOf(present);
        usable.removeIf(feature -> !present.containsAll(feature.prerequisites()));
        Optional<Cpu> identified = Cpu.identify(vendor, family, model);
        return Stream.concat(identified.stream(), Cpu.LEVELS.reversed().stream())
                .filter(cpu -> usable.containsAll(cpu.features()))
                .findFirst()
                .map(cpu -> new X86Target(cpu, usable));
    }

    /** The spelling from which {@link #parse} makes a target with the same features. */
    public String name() {
        return name;
    }

    /** What a machine needs to run this target's code, as LLVM spells it. */
    public List<String> requiredFeatures() {
        return features.stream().map(Feature::spelling).toList();
    }

    /** A new back end, which reads the instruction and timing tables: keep it for reuse. */
    public Backend backend() {
        return Backend.of(machine());
    }

    X86Machine machine() {
        return new X86Machine(
                name, new InstructionSet(features), CpuModel.load(Cpu.class, timings));
    }

    @Override
    public String toString() {
        return name;
    }
}
