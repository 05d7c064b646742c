package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.Map;

/**
 * Spells out each {@link Address} with as few counters as the target's addressing allows.
 *
 * <p>Where a scaled index is free, accesses whose strides are the same multiple of a scale share
 * one index, which is often the loop's own counter. Elsewhere, accesses with one base and stride
 * share a pointer that steps.
 */
public final class Addressing {
    private static final int LARGEST_SCALE = 8;

    private record Stream(PlanValue base, long stride) {}

    private final Draft draft;
    private final LoopRegion loop;
    private final Counter counter;
    private final PlanValue step;
    private final Map<Long, PlanValue> indexes = new HashMap<>();
    private final Map<Stream, PlanValue> pointers = new HashMap<>();

    private Addressing(Draft draft, LoopRegion loop) {
        this.draft = draft;
        this.loop = loop;
        counter = (Counter) loop.counter().recipe();
        step = counter.next().operands().getLast();
    }

    public static void run(Draft draft) {
        for (LoopRegion loop : draft.plan().loops()) {
            Addressing pass = new Addressing(draft, loop);
            for (PlanValue value : loop.values()) {
                if (value.recipe() instanceof Address address) {
                    PlanEditor out = PlanEditor.before(draft.plan(), value);
                    PlanValue start = pass.withoutDisplacement(value, address, out);
                    value.replaceWith(out.offset(start, out.i64(address.displacement()), 1));
                }
            }
        }
    }

    private PlanValue withoutDisplacement(PlanValue value, Address address, PlanEditor out) {
        int scale = (int) Math.min(Long.lowestOneBit(address.stride()), LARGEST_SCALE);
        long multiple = address.stride() / scale;
        if (address.base().op() instanceof Offset(var array, var index, var size, _)
                && address.base().loop() != null) {
            // In an inner loop, this loop's part of the address is the invariant one.
            return out.offset(
                    out.offset(array, out.binary(MUL, loop.counter(), multiple), scale),
                    index,
                    size);
        }
        if (!loop.repeats()) {
            return out.offset(address.base(), out.binary(MUL, loop.counter(), multiple), scale);
        }
        if (accessedType(value) instanceof Type.Vector type
                && draft.target().foldsScaledIndex(type, scale)) {
            return out.offset(
                    address.base(), indexes.computeIfAbsent(multiple, this::index), scale);
        }
        return pointers.computeIfAbsent(
                new Stream(address.base(), address.stride()), this::pointer);
    }

    private PlanValue index(long multiple) {
        if (multiple == 1) {
            return loop.counter();
        }
        PlanEditor end = PlanEditor.atEnd(draft.plan(), loop.latch());
        PlanValue phi = carry(end.binary(MUL, counter.start(), multiple));
        PlanEditor.setNext(phi, end.add(phi, end.binary(MUL, step, multiple)));
        return phi;
    }

    private PlanValue pointer(Stream stream) {
        PlanEditor end = PlanEditor.atEnd(draft.plan(), loop.latch());
        PlanValue phi =
                carry(
                        end.offset(
                                stream.base(),
                                end.binary(MUL, counter.start(), stream.stride()),
                                1));
        PlanEditor.setNext(phi, end.offset(phi, end.binary(MUL, step, stream.stride()), 1));
        return phi;
    }

    private PlanValue carry(PlanValue start) {
        return PlanEditor.atStart(draft.plan(), loop.header()).carry(Sharing.SINGLE, start);
    }

    private static Type accessedType(PlanValue address) {
        PlanValue user = address.users().getFirst();
        return switch (user.op()) {
            case Store(_, var data, _) -> data.type();
            case Load(var type, _, _) -> type;
            case null, default -> accessedType(user);
        };
    }
}
