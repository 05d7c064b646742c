package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.aarch64.AccessGroups.Group;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Selector;
import dev.lanewise.codegen.target.Selector.ConditionalJump;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.AnyLane;
import dev.lanewise.core.ir.Op.CompressStore;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.CrossLane;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.Effect;
import dev.lanewise.core.ir.Op.ElementWise;
import dev.lanewise.core.ir.Op.ExpandLoad;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.Leaf;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.VScale;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands each operation to the selector for its kind, and for its kind of register. */
final class AArch64Selector implements Selector<Operation> {
    private final Code code;
    private final Constants constants;
    private final Conditions conditions;
    private final Accesses accesses;
    private final GroupedAccesses grouped;
    private final Scalars scalars;
    private final NeonArithmetic neon;
    private final NeonLanes neonLanes;
    private final SveArithmetic sve;
    private final SveLanes sveLanes;
    private final DotProducts dotProducts;

    AArch64Selector(Code code) {
        this.code = code;
        constants = new Constants(code);
        conditions = new Conditions(code);
        accesses = new Accesses(code);
        grouped = new GroupedAccesses(code);
        scalars = new Scalars(code, conditions, accesses);
        var sveWidths = new SveWidths(code, accesses);
        sve = new SveArithmetic(code, sveWidths);
        sveLanes = new SveLanes(code, conditions, sveWidths, grouped);
        var neonWidths = new NeonWidths(code);
        neon = new NeonArithmetic(code, neonWidths, sve);
        neonLanes = new NeonLanes(code, conditions, neonWidths);
        dotProducts = new DotProducts(code, neonWidths);
    }

    @Override
    public @Nullable Register select(Value value) {
        Use result =
                switch (value.op()) {
                    case Constant(var type, long bits) -> constants.make(type, bits);
                    case Leaf<Value> leaf -> throw Code.notLegal(leaf);
                    case ElementWise<Value> op when op.type() instanceof Scalar ->
                            scalars.select(value, op);
                    case ElementWise<Value> op ->
                            Layout.isScalable(op.type()) ? sve.select(op) : neon.select(op);
                    case CrossLane<Value> op -> crossLane(value, op);
                    case Effect<Value> op -> access(value, op);
                };
        return result == null ? null : result.register();
    }

    @Override
    public ConditionalJump<Operation> branch(Value condition) {
        return conditions.branch(condition);
    }

    private Use crossLane(Value value, CrossLane<Value> op) {
        LaneSelector lanes = Layout.isScalable(Layout.subject(op)) ? sveLanes : neonLanes;
        return switch (op) {
            case VScale<Value> _ -> scalars.vscaleTimes(1);
            case AnyLane<Value> _ -> conditions.materialize(Base.CSET, value);
            case DotProduct<Value> dot -> dotProducts.select(dot);
            case Zip(var fields, int part) -> lanes.zip(op.type(), inputs(fields), part);
            case Unzip<Value> unzip -> {
                Use loaded = grouped.unzipped(unzip);
                yield loaded != null
                        ? loaded
                        : lanes.unzip(op.type(), inputs(unzip.sources()), unzip.field());
            }
            default -> lanes.select(op);
        };
    }

    private @Nullable Use access(Value value, Effect<Value> op) {
        Group group = grouped.groupOf(value);
        switch (op) {
            case Load<Value> load -> {
                return group != null ? grouped.load(value, group) : accesses.load(load, false);
            }
            case Gather<Value> gather -> {
                return accesses.gather(gather);
            }
            case Store<Value> _ when group != null -> grouped.store(group);
            case Store<Value> store -> accesses.store(store);
            case Op.Call<Value> _, Op.Assume<Value> _ -> throw Code.notLegal(op);
            case Scatter<Value> scatter -> accesses.scatter(scatter);
            case CompressStore<Value> store -> accesses.compressStore(store);
            case ExpandLoad<Value> load -> {
                return accesses.expandLoad(load);
            }
        }
        return null;
    }

    private List<Use> inputs(List<Value> values) {
        return values.stream().map(code::in).toList();
    }
}
