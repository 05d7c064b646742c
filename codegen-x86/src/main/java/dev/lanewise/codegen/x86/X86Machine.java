package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.Assembler;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.target.RegisterClass;

/** The parts of the x86 back end, as the shared code generator asks for them. */
record X86Machine(
        String name, InstructionSet isa, CpuModel cpu, Timings timings, RegisterFile registers)
        implements Target<Variant> {
    private static final Storage INTEGER = new Storage(RegisterClass.GENERAL, Long.BYTES, false);
    private static final Storage REAL = new Storage(RegisterClass.VECTOR, Long.BYTES, false);
    private static final Storage PREDICATE =
            new Storage(RegisterClass.PREDICATE, Long.BYTES, false);

    X86Machine(String name, InstructionSet isa, CpuModel cpu) {
        this(name, isa, cpu, new Timings(cpu), new SystemV(isa).registers());
    }

    @Override
    public int expectedVScale() {
        return 1;
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return legality().supports(op);
    }

    @Override
    public boolean foldsScaledIndex(Vector accessed, int scale) {
        return Builder.isScale(scale);
    }

    @Override
    public boolean hasSlowMaskedStores() {
        return !isa.hasAvx512() && timings.isMicrocoded(TimingClass.VECTOR_MASKED_STORE);
    }

    @Override
    public X86Legality legality() {
        return new X86Legality(isa);
    }

    @Override
    public Storage storageOf(Type type) {
        if (type instanceof Scalar scalar) {
            return scalar.isFloat() ? REAL : INTEGER;
        }
        return type instanceof Mask && isa.hasAvx512()
                ? PREDICATE
                : new Storage(RegisterClass.VECTOR, bitsOf(type) / Byte.SIZE, false);
    }

    @Override
    public Selector<Variant> selector(Selection<Variant> selection) {
        return new X86Selector(selection, isa);
    }

    @Override
    public SystemV frameLowering() {
        return new SystemV(isa);
    }

    @Override
    public CallLowering<Variant> callLowering() {
        return new X86Calls();
    }

    @Override
    public Assembler<Variant> assembler() {
        return new X86Assembler(isa);
    }

    @Override
    public Timing timingOf(Instruction<Variant> instruction) {
        return timings.of(instruction);
    }
}
