package dev.lanewise.codegen;

import dev.lanewise.codegen.cost.Pricing;
import dev.lanewise.codegen.legalize.Legalizer;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.MachineFunction;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.regalloc.Allocation;
import dev.lanewise.codegen.regalloc.AllocationChecker;
import dev.lanewise.codegen.regalloc.RegisterAllocator;
import dev.lanewise.codegen.select.InstructionSelection;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stages that every target shares, and the answers that they give the vectorizer. */
final class Pipeline<R extends Row> implements Backend, TargetTransformInfo {
    /** A larger frame could step over the guard page of a thread's stack. */
    private static final int LARGEST_FRAME = 4096;

    private record Selected<R extends Row>(
            Function source, Function legal, MachineFunction<R> code) {}

    private final Target<R> target;
    private final boolean remembers;
    private @Nullable Selected<R> lastEstimated;

    Pipeline(Target<R> target, boolean remembers) {
        this.target = target;
        this.remembers = remembers;
    }

    @Override
    public Backend forOneCompilation() {
        return new Pipeline<>(target, true);
    }

    @Override
    public Outcome<MachineCode> compile(Function function, boolean verify) {
        Refusal refusal = Signatures.check(function, target.legality(), LARGEST_FRAME);
        if (refusal != null) {
            return refusal.outcome();
        }
        if (lastEstimated != null && lastEstimated.source.equals(function)) {
            return emit(lastEstimated, verify);
        }
        return select(function).then(selected -> emit(selected, verify));
    }

    private Outcome<Selected<R>> select(Function function) {
        return Legalizer.run(function, target.legality(), target::supports)
                .map(
                        legal ->
                                new Selected<>(
                                        function, legal, InstructionSelection.run(legal, target)));
    }

    private Outcome<MachineCode> emit(Selected<R> selection, boolean verify) {
        if (verify) {
            Verifier.verify(selection.legal);
        }
        MachineFunction<R> selected = selection.code;
        Allocation<R> allocation = RegisterAllocator.run(selected, target.registers());
        if (verify) {
            AllocationChecker.check(selected, allocation, target.registers());
        }
        int frameBytes = allocation.frame().largestSize();
        if (frameBytes > LARGEST_FRAME) {
            String message =
                    "the code could need %d bytes of stack, and the limit is %d; simplify the loop"
                            .formatted(frameBytes, LARGEST_FRAME);
            return new Refusal(Refusal.Kind.LIMIT, 0, message).outcome();
        }
        Listing<R> listing = Linearizer.run(selected, allocation, target);
        return Outcome.of(new MachineCode(listing, target.assembler()));
    }

    /** The target must {@linkplain #supports support} every operation of the function. */
    @Override
    public Estimate estimate(Function function) {
        return Pricing.estimate(select(function).orElseThrow().code, target);
    }

    @Override
    public Cycles straightLine(Function function) {
        Selected<R> selected = select(function).orElseThrow();
        if (remembers) {
            lastEstimated = selected;
        }
        return Pricing.straightLine(selected.code, target);
    }

    @Override
    public CallLowering<?> callLowering() {
        return target.callLowering();
    }

    @Override
    public List<String> directives() {
        return target.assembler().directives();
    }

    @Override
    public TargetTransformInfo tti() {
        return this;
    }

    @Override
    public String name() {
        return target.name();
    }

    @Override
    public int vectorBits(boolean scalable) {
        return target.legality().registerBits(scalable);
    }

    @Override
    public int expectedVScale() {
        return target.expectedVScale();
    }

    @Override
    public RegisterClass registerClassOf(Type type) {
        return target.storageOf(type).registerClass();
    }

    @Override
    public int registerCount(RegisterClass registerClass) {
        return target.registers().count(registerClass);
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return target.supports(op);
    }

    @Override
    public boolean foldsScaledIndex(Vector accessed, int scale) {
        return target.foldsScaledIndex(accessed, scale);
    }

    @Override
    public boolean hasSlowMaskedStores() {
        return target.hasSlowMaskedStores();
    }

    @Override
    public int registersThatRepeat() {
        return target.registersThatRepeat();
    }
}
