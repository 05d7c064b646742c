package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Lists and replaces the operands of each recipe. */
final class RecipeOperands {
    private RecipeOperands() {}

    static FlatList<PlanValue> of(Recipe recipe) {
        return switch (recipe) {
            case Instruction(var op) -> op.operands();
            case InTurn(var op) -> op.operands();
            case SharedAddress(var array, var index) -> FlatList.of(array, index);
            case LiveIn _, LaneCount _, LaneNumber _, LaneIndex _ -> FlatList.of();
            case UpToLane(_, var value) -> FlatList.of(value);
            case FromLane(var value, _) -> FlatList.of(value);
            case LanesWhere(var condition) -> FlatList.of(condition);
            case FromTable(var table, var index) -> FlatList.of(table, index);
            case PackedAddress(var array, var cursor, var first) ->
                    FlatList.of(array, cursor, first);
            case LanePower(var base) -> FlatList.of(base);
            case Polynomial(var coefficients, var x) -> FlatList.of(coefficients, x);
            case Undo(var condition) -> FlatList.of(condition);
            case StateIn(_, var first) -> FlatList.of(first);
            case StateOut(_, var first, var value) -> FlatList.of(first, value);
            case Guard(var condition) -> FlatList.of(condition);
            case Branch(var condition) -> FlatList.of(condition);
            case Phi(var incoming) -> FlatList.copyOf(incoming);
            case Counter(var start, var next, var last) -> FlatList.of(start, next, last);
            case Carried(_, var start, var next) -> FlatList.of(start, next);
            case ExitIf(var condition, var mask) -> FlatList.of(condition, mask);
            case Leave(var mask, _) -> FlatList.of(mask);
            case Steps(var start, var step) -> FlatList.of(start, step);
            case Address(var base, _, _, _) -> FlatList.of(base);
            case LaneLimit(var lanes) -> FlatList.of(lanes);
            case LastActive(var vector) -> FlatList.of(vector);
            case AcrossLanes(_, var value) -> FlatList.of(value);
            case InOrder(var sum, var term) -> FlatList.of(sum, term);
            case Accumulate(var sum, var left, _, var right, _) -> FlatList.of(sum, left, right);
            case LoadGroup(_, var address, _, var mask) -> FlatList.of(address, mask);
            case Field(var group, _) -> FlatList.of(group);
            case StoreGroup(var address, var fields, var mask) -> {
                List<PlanValue> operands = new ArrayList<>(List.of(address, mask));
                operands.addAll(fields.values());
                yield FlatList.copyOf(operands);
            }
            case Lane(var vector) -> FlatList.of(vector);
            case Pack(var scalar, _) -> FlatList.of(scalar);
        };
    }

    static Recipe map(Recipe recipe, UnaryOperator<PlanValue> f) {
        return switch (recipe) {
            case Instruction(var op) -> new Instruction(op.map(f));
            case InTurn(var op) -> new InTurn(op.map(f));
            case SharedAddress(var array, var index) ->
                    new SharedAddress(f.apply(array), f.apply(index));
            case LiveIn _, LaneCount _, LaneNumber _, LaneIndex _ -> recipe;
            case UpToLane(var op, var value) -> new UpToLane(op, f.apply(value));
            case FromLane(var value, var lane) -> new FromLane(f.apply(value), lane);
            case LanesWhere(var condition) -> new LanesWhere(f.apply(condition));
            case FromTable(var table, var index) -> new FromTable(f.apply(table), f.apply(index));
            case PackedAddress(var array, var cursor, var first) ->
                    new PackedAddress(f.apply(array), f.apply(cursor), f.apply(first));
            case LanePower(var base) -> new LanePower(f.apply(base));
            case Polynomial(var coefficients, var x) ->
                    new Polynomial(f.apply(coefficients), f.apply(x));
            case Undo(var condition) -> new Undo(f.apply(condition));
            case StateIn(var index, var first) -> new StateIn(index, f.apply(first));
            case StateOut(var index, var first, var value) ->
                    new StateOut(index, f.apply(first), f.apply(value));
            case Guard(var condition) -> new Guard(f.apply(condition));
            case Branch(var condition) -> new Branch(f.apply(condition));
            case Phi(var incoming) -> new Phi(incoming.stream().map(f).toList());
            case Counter(var start, var next, var last) ->
                    new Counter(f.apply(start), f.apply(next), f.apply(last));
            case Carried(var sharing, var start, var next) ->
                    new Carried(sharing, f.apply(start), f.apply(next));
            case ExitIf(var condition, var mask) -> new ExitIf(f.apply(condition), f.apply(mask));
            case Leave(var mask, var countsLanes) -> new Leave(f.apply(mask), countsLanes);
            case Steps(var start, var step) -> new Steps(f.apply(start), f.apply(step));
            case Address(var base, var stride, var displacement, var inBounds) ->
                    new Address(f.apply(base), stride, displacement, inBounds);
            case LaneLimit(var lanes) -> new LaneLimit(f.apply(lanes));
            case LastActive(var vector) -> new LastActive(f.apply(vector));
            case AcrossLanes(var op, var value) -> new AcrossLanes(op, f.apply(value));
            case InOrder(var sum, var term) -> new InOrder(f.apply(sum), f.apply(term));
            case Accumulate(var sum, var a, var aSigned, var b, var bSigned) ->
                    new Accumulate(f.apply(sum), f.apply(a), aSigned, f.apply(b), bSigned);
            case LoadGroup(var element, var address, var fields, var mask) ->
                    new LoadGroup(element, f.apply(address), fields, f.apply(mask));
            case Field(var group, var index) -> new Field(f.apply(group), index);
            case StoreGroup(var address, var fields, var mask) -> {
                SortedMap<Integer, PlanValue> mapped = new TreeMap<>(fields);
                mapped.replaceAll((_, value) -> f.apply(value));
                yield new StoreGroup(f.apply(address), mapped, f.apply(mask));
            }
            case Lane(var vector) -> new Lane(f.apply(vector));
            case Pack(var scalar, var type) -> new Pack(f.apply(scalar), type);
        };
    }
}
