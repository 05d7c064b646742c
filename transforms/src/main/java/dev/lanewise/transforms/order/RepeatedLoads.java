package dev.lanewise.transforms.order;

import dev.lanewise.core.ir.Op;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Merges equal loads that no store comes between any more. In the source one may have, but the
 * order that was checked has moved it behind both.
 *
 * <pre>
 * x = a[i]; out[i] = x - last; last = a[i]   =>   x = a[i]; last = x; out[i] = ...
 * </pre>
 */
public final class RepeatedLoads {
    private RepeatedLoads() {}

    public static void run(Draft draft) {
        Map<Op<PlanValue>, PlanValue> loaded = new HashMap<>();
        for (PlanValue value : draft.loop().values()) {
            if (value.recipe().writes()) {
                loaded.clear();
            } else if (value.op() instanceof Op.Load<PlanValue> load) {
                PlanValue earlier = loaded.put(load, value);
                if (earlier != null && Objects.equals(earlier.block(), value.block())) {
                    loaded.put(load, earlier);
                    value.replaceWith(earlier);
                }
            }
        }
    }
}
