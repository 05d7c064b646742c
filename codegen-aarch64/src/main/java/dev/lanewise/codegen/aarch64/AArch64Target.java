package dev.lanewise.codegen.aarch64;

import static java.util.stream.Collectors.joining;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.Assembler;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.FrameLowering;
import dev.lanewise.codegen.target.Legality;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An AArch64 machine to compile for: the features that code may use, and a core to tune for. */
public final class AArch64Target implements Target<Operation> {
    private final Processor processor;
    private final EnumSet<Feature> features;
    private final int vscale;
    private final CpuModel cpu;

    /** A {@code vscale} of 0 stands for the processor's usual one. */
    private AArch64Target(Processor named, Set<Feature> added, int vscale) {
        features = named.features();
        added.forEach(feature -> features.addAll(feature.prerequisites()));
        features.addAll(added);
        processor = named.isLevel() && has(Feature.SVE) ? Processor.levelOf(features) : named;
        this.vscale = vscale == 0 ? processor.vscale : vscale;
        boolean addsSve = has(Feature.SVE) && !processor.features().contains(Feature.SVE);
        Processor timed = addsSve ? Processor.levelOf(features) : processor;
        cpu = CpuModel.load(AArch64Target.class, timed.timings);
    }

    /** The levels, then the cores. {@link #parse} takes each, followed by any {@code +feature}. */
    public static List<String> names() {
        return Arrays.stream(Processor.values()).map(processor -> processor.spelling).toList();
    }

    /** Whether a target's name starts with one of {@link #names}, whatever features follow. */
    public static boolean recognizes(String name) {
        return processorNamed(name.split("\\+", -1)[0]).isPresent();
    }

    /**
     * The target with a name such as {@code neoverse-n1} or {@code armv8.2-a+sve+i8mm}.
     *
     * @throws IllegalArgumentException with a message for the user, if a part is unknown
     */
    public static AArch64Target parse(String name) {
        String[] parts = name.split("\\+", -1);
        Processor processor =
                processorNamed(parts[0]).orElseThrow(() -> unknown("target", parts[0], names()));
        Set<Feature> added = EnumSet.noneOf(Feature.class);
        for (String part : Arrays.asList(parts).subList(1, parts.length)) {
            added.add(
                    Feature.named(part)
                            .orElseThrow(
                                    () ->
                                            unknown(
                                                    "feature",
                                                    part,
                                                    spell(EnumSet.allOf(Feature.class)))));
        }
        return new AArch64Target(processor, added, 0);
    }

    /**
     * The best target that a machine can run.
     *
     * @param hostFeatures spelled as LLVM does; those that the back end cannot use are ignored
     * @param part the part number of a core that Arm designed, or 0 if unknown
     * @param vectorBits the length of the SVE registers, or 0 if unknown
     */
    public static AArch64Target forHost(Set<String> hostFeatures, int part, int vectorBits) {
        Set<Feature> usable = EnumSet.of(Feature.NEON);
        for (Feature feature : Feature.values()) {
            if (hostFeatures.contains(feature.spelling())
                    && usable.containsAll(feature.prerequisites())) {
                usable.add(feature);
            }
        }
        Processor processor =
                Arrays.stream(Processor.values())
                        .filter(core -> !core.isLevel() && core.part == part)
                        .filter(core -> usable.containsAll(core.features()))
                        .findFirst()
                        .orElse(Processor.ARMV8);
        return new AArch64Target(processor, usable, vectorBits / 128);
    }

    /** The spelling that {@link #parse} reads back, with no feature that is implied. */
    @Override
    public String name() {
        Set<Feature> added = EnumSet.copyOf(features);
        added.removeAll(processor.features());
        return processor.spelling
                + spell(added).stream().map(feature -> "+" + feature).collect(joining());
    }

    /** What a machine needs to run this target's code, spelled as LLVM does. */
    public List<String> requiredFeatures() {
        return spell(features);
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    @Override
    public int expectedVScale() {
        return vscale;
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return new AArch64Legality(this).supports(op);
    }

    /** Only SVE scales an index by the element; NEON would scale it by the whole vector. */
    @Override
    public boolean foldsScaledIndex(Vector accessed, int scale) {
        return Layout.isScalable(accessed) && scale == accessed.element().bytes();
    }

    @Override
    public Legality legality() {
        return new AArch64Legality(this);
    }

    @Override
    public RegisterFile registers() {
        return Registers.FILE;
    }

    @Override
    public Storage storageOf(Type type) {
        return Registers.storageOf(type);
    }

    @Override
    public Selector<Operation> selector(Selection<Operation> selection) {
        return new AArch64Selector(new Code(selection, this));
    }

    @Override
    public FrameLowering<Operation> frameLowering() {
        return new AArch64Frames();
    }

    @Override
    public CallLowering<Operation> callLowering() {
        return new AArch64Calls();
    }

    @Override
    public Assembler<Operation> assembler() {
        return new AArch64Assembler(requiredFeatures());
    }

    @Override
    public CpuModel cpu() {
        return cpu;
    }

    @Override
    public int registersThatRepeat() {
        return 2;
    }

    @Override
    public Timing timingOf(Instruction<Operation> instruction) {
        Operation row = instruction.row();
        return cpu.timing(row.opcode().facts().timing().spelling, row.shape().bits());
    }

    @Override
    public String toString() {
        return name();
    }

    /** Whether an instruction exists at a shape, and this target may use it. */
    boolean has(Opcode opcode, Shape shape) {
        return opcode.takes(shape)
                && has(opcode.facts().needs())
                && (has(Feature.SVE) || !(opcode instanceof Sve));
    }

    private static Optional<Processor> processorNamed(String spelling) {
        return Arrays.stream(Processor.values())
                .filter(processor -> processor.spelling.equals(spelling))
                .findFirst();
    }

    private static List<String> spell(Set<Feature> features) {
        return features.stream().map(Feature::spelling).toList();
    }

    private static IllegalArgumentException unknown(String kind, String name, List<String> known) {
        return new IllegalArgumentException(
                "unknown AArch64 %s '%s'; choose from %s"
                        .formatted(kind, name, String.join(", ", known)));
    }
}
