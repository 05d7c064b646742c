package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanCopier;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Picks the access that the head aligns, and counts the iterations that it takes. A vector that
 * straddles two cache lines costs twice, and a store more than a load. Arrays move, so the count
 * comes from the real address in each call.
 */
public final class Alignment {
    private static final int CACHE_LINE_BYTES = 64;

    private Alignment() {}

    /** Of the consecutive accesses, the widest; of a store and a load, the store. */
    public static Optional<MemoryAccess> anchor(Plan wide) {
        return MemoryAccess.among(wide.loop().values()).stream()
                .filter(
                        access ->
                                startOf(access) instanceof Address it
                                        && Math.abs(it.stride()) == access.element().bytes())
                .max(Comparator.comparingInt(it -> it.element().bytes() * (it.writes() ? 3 : 2)));
    }

    /** Fewer iterations than there are lanes. */
    static PlanValue iterationsUntilAligned(
            Plan wide, Lanes lanes, PlanCopier copier, PlanEditor out) {
        MemoryAccess anchor = anchor(wide).orElseThrow();
        Address start = Objects.requireNonNull(startOf(anchor));
        int size = anchor.element().bytes();
        PlanValue first = out.offset(copier.copyOf(start.base()), out.i64(start.displacement()), 1);
        PlanValue address = out.cast(CastOp.PTRTOINT, first, Scalar.I64);
        int boundary = Math.min(lanes.minimum() * size, CACHE_LINE_BYTES);
        PlanValue bytes =
                out.binary(AND, start.stride() > 0 ? out.negate(address) : address, boundary - 1);
        return out.binary(LSHR, bytes, Integer.numberOfTrailingZeros(size));
    }

    /** A descending vector ends at its {@link Address}, and is offset from it. */
    private static @Nullable Address startOf(MemoryAccess access) {
        return access.address().op() instanceof Offset(var end, _, _, _)
                        && end.recipe() instanceof Address it
                ? it
                : access.strided();
    }
}
