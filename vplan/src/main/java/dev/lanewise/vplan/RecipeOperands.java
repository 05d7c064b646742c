package dev.lanewise.vplan;

import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Lists and replaces the operands of each recipe. */
final class RecipeOperands {
    private RecipeOperands() {}

    static List<PlanValue> of(Recipe recipe) {
        return switch (recipe) {
            case Instruction(var op) -> op.operands();
            case InTurn(var op) -> op.operands();
            case SharedAddress(var array, var index) -> List.of(array, index);
            case LiveIn _, LaneCount _, LaneNumber _, LaneIndex _ -> List.of();
            case UpToLane(_, var value) -> List.of(value);
            case FromLane(var value, _) -> List.of(value);
            case LanesWhere(var condition) -> List.of(condition);
            case FromTable(var table, var index) -> List.of(table, index);
            case PackedAddress(var array, var cursor, var first) -> List.of(array, cursor, first);
            case LanePower(var base) -> List.of(base);
            case Polynomial(var coefficients, var x) -> List.of(coefficients, x);
            case Undo(var condition) -> List.of(condition);
            case StateIn(_, var first) -> List.of(first);
            case StateOut(_, var first, var value) -> List.of(first, value);
            case Guard(var condition) -> List.of(condition);
            case Branch(var condition) -> List.of(condition);
            case Phi(var incoming) -> incoming;
            case Counter(var start, var next, var last) -> List.of(start, next, last);
            case Carried(_, var start, var next) -> List.of(start, next);
            case ExitIf(var condition, var mask) -> List.of(condition, mask);
            case Leave(var mask, _) -> List.of(mask);
            case Steps(var start, var step) -> List.of(start, step);
            case Address(var base, _, _, _) -> List.of(base);
            case LaneLimit(var lanes) -> List.of(lanes);
            case LastActive(var vector) -> List.of(vector);
            case AcrossLanes(_, var value) -> List.of(value);
            case InOrder(var sum, var term) -> List.of(sum, term);
            case Accumulate(var sum, var left, _, var right, _) -> List.of(sum, left, right);
            case LoadGroup(_, var address, _, var mask) -> List.of(address, mask);
            case Field(var group, _) -> List.of(group);
            case StoreGroup(var address, var fields, var mask) -> {
                List<PlanValue> operands = new ArrayList<>(List.of(address, mask));
                operands.addAll(fields.values());
                yield operands;
            }
            case Lane(var vector) -> List.of(vector);
            case Pack(var scalar, _) -> List.of(scalar);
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
