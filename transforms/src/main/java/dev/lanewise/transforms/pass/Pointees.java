package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.UnderlyingObjects;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import org.jspecify.annotations.Nullable;

/** What is known of the memory behind the pointers of a plan, from the function around it. */
public final class Pointees {
    private final Function function;
    private final UnderlyingObjects objects;

    public Pointees(Function function) {
        this.function = function;
        objects = new UnderlyingObjects(function);
    }

    /** The pointer that an address is an offset from. */
    public static PlanValue rootOf(PlanValue address) {
        for (PlanValue previous = null; !address.equals(previous); ) {
            previous = address;
            address =
                    switch (address.recipe()) {
                        case Instruction(Offset(var base, _, _, _)) -> base;
                        case Address strided -> strided.base();
                        case PackedAddress packed -> packed.array();
                        case SharedAddress shared -> shared.array();
                        case Carried carried -> carried.start();
                        case StateIn(_, var first) -> first;
                        default -> address;
                    };
        }
        return address;
    }

    public boolean isLength(PlanValue value) {
        return value.recipe() instanceof LiveIn(_, var source) && function.isArrayLength(source);
    }

    /** Memory of a known length, which counts its units. */
    public record Extent(Pointee.Counted memory, PlanValue length) {}

    /** The array or view that a root points to; else null. */
    public @Nullable Extent extentOf(Plan plan, PlanValue root) {
        return of(root) instanceof Pointee.Counted memory
                ? new Extent(
                        memory, plan.liveIn(function.parameters().get(memory.lengthParameter())))
                : null;
    }

    /** Whether an {@code i32} can count all that may be read at any time from a root on. */
    public boolean hasIntIndexes(PlanValue root) {
        return of(root) instanceof Pointee.Counted memory
                ? function.parameters().get(memory.lengthParameter()).type() == Scalar.I32
                : readableBytes(root) > 0 && readableBytes(root) <= Integer.MAX_VALUE;
    }

    /** How many bytes from a root on may be read at any time, if it is no Java array. */
    public long readableBytes(PlanValue root) {
        return root.recipe() instanceof LiveIn(_, var source) ? objects.readableBytes(source) : 0;
    }

    /** Whether accesses through two addresses can ever touch the same memory. */
    public boolean mayAlias(PlanValue first, PlanValue second) {
        PlanValue one = rootOf(first);
        PlanValue other = rootOf(second);
        if (one.equals(other)) {
            return true;
        }
        if (one.recipe() instanceof LiveIn(_, var x)
                && other.recipe() instanceof LiveIn(_, var y)
                && objects.areDistinct(x, y)) {
            return false;
        }
        return !(of(one) instanceof Pointee.JavaArray a
                && of(other) instanceof Pointee.JavaArray b
                && a.descriptor() != b.descriptor());
    }

    private Pointee of(PlanValue root) {
        return root.recipe() instanceof LiveIn(_, var source)
                ? function.pointee(source)
                : new Pointee.Unknown();
    }
}
