package dev.lanewise.core.ir;

import dev.lanewise.core.analysis.Dominators;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a function is well formed:
 *
 * <ul>
 *   <li>every block ends in a terminator, and the entry has no phi and no predecessor;
 *   <li>an edge passes a value of the right type to each phi of its target;
 *   <li>every operation keeps the {@link TypeRules};
 *   <li>every operand belongs to the function, and is defined on all paths to its use;
 *   <li>control flow is reducible: a cycle is entered only at a block that dominates it.
 * </ul>
 *
 * Blocks that cannot be reached are allowed, and are exempt from the rules about paths.
 */
public final class Verifier {
    private final Function function;
    private final List<String> problems = new ArrayList<>();
    private final @Nullable Value[] owned;

    private Verifier(Function function) {
        this.function = function;
        owned = new Value[function.valueCount()];
    }

    /**
     * Returns if the function is well formed.
     *
     * @throws IllegalStateException listing the problems, if it is not
     */
    public static void verify(Function function) {
        List<String> problems = problems(function);
        if (!problems.isEmpty()) {
            throw new IllegalStateException(
                    function.name() + " is malformed:\n  " + String.join("\n  ", problems));
        }
    }

    /** What is wrong with a function; nothing, if it is well formed. */
    public static List<String> problems(Function function) {
        Verifier verifier = new Verifier(function);
        verifier.checkStructure();
        if (verifier.problems.isEmpty()) {
            function.blocks().forEach(verifier::checkContents);
        }
        if (verifier.problems.isEmpty()) {
            verifier.checkPaths();
        }
        return List.copyOf(verifier.problems);
    }

    private void checkStructure() {
        Block entry = function.entry();
        if (!entry.phis().isEmpty() || !entry.predecessors().isEmpty()) {
            report(entry, "the entry has a phi or a predecessor");
        }
        function.parameters().forEach(this::own);
        function.addresses().forEach(this::own);
        for (Block block : function.blocks()) {
            block.phis().forEach(this::own);
            block.body().forEach(this::own);
            if (!block.isTerminated()) {
                report(block, "no terminator");
                continue;
            }
            for (Block target : block.successors()) {
                if (target.id() >= function.blocks().size()
                        || !function.blocks().get(target.id()).equals(target)) {
                    report(block, target + " belongs to another function");
                }
            }
        }
    }

    private void own(Value value) {
        owned[value.id()] = value;
    }

    private void checkContents(Block block) {
        block.phis().forEach(phi -> checkOperation(block, phi));
        for (Value value : block.body()) {
            if (value.op() instanceof Op.Leaf<Value>) {
                report(block, value + " is a phi among the operations");
            }
            checkOperation(block, value);
        }
        Terminator end = block.terminator();
        end.operands().forEach(operand -> checkOwner(block, operand));
        end.edges().forEach(edge -> checkEdge(block, edge));
        switch (end) {
            case Terminator.Branch(var condition, var yes, var no) -> {
                checkType(block, "the condition", condition.type(), Scalar.I1);
                if (yes.target().equals(no.target())) {
                    report(block, "both edges lead to " + yes.target());
                }
            }
            case Terminator.Return(var result) -> {
                Type type = result == null ? Scalar.VOID : result.type();
                checkType(block, "the result", type, function.returnType());
            }
            case Terminator.Jump _, Terminator.Unreachable _ -> {}
        }
    }

    private void checkOperation(Block block, Value value) {
        value.op().operands().forEach(operand -> checkOwner(block, operand));
        TypeRules.problem(value.op())
                .ifPresent(problem -> report(block, describe(value) + ": " + problem));
    }

    private void checkOwner(Block block, Value operand) {
        boolean known = operand.id() < owned.length;
        if (known && operand.isConstant() && owned[operand.id()] == null) {
            own(operand);
        }
        if (!known || !operand.equals(owned[operand.id()])) {
            report(block, operand + " belongs to another function");
        }
    }

    private void checkEdge(Block block, Edge edge) {
        List<Value> phis = edge.target().phis();
        List<Value> arguments = edge.arguments();
        if (arguments.size() != phis.size()) {
            report(
                    block,
                    "%d arguments for the %d phis of %s"
                            .formatted(arguments.size(), phis.size(), edge.target()));
            return;
        }
        for (int i = 0; i < phis.size(); i++) {
            Value phi = phis.get(i);
            checkType(block, "the argument for " + phi, arguments.get(i).type(), phi.type());
        }
    }

    private void checkType(Block block, String role, Type actual, Type wanted) {
        if (!actual.equals(wanted)) {
            report(
                    block,
                    "%s is %s, not %s"
                            .formatted(
                                    role, TypeRules.describe(actual), TypeRules.describe(wanted)));
        }
    }

    /** In reverse postorder, only a retreating edge leads to a block that was already visited. */
    private void checkPaths() {
        Dominators<Block> dominators = Dominators.of(function);
        BitSet visited = new BitSet();
        BitSet defined = new BitSet();
        for (Block block : dominators.order()) {
            visited.set(block.id());
            block.phis().forEach(phi -> defined.set(phi.id()));
            for (Value value : block.body()) {
                checkAvailable(block, value.op().operands(), defined, dominators);
                defined.set(value.id());
            }
            checkAvailable(block, block.terminator().operands(), defined, dominators);
            for (Block target : block.successors()) {
                if (visited.get(target.id()) && !dominators.dominates(target, block)) {
                    report(block, "the cycle through " + target + " is irreducible");
                }
            }
        }
    }

    private void checkAvailable(
            Block block, List<Value> operands, BitSet defined, Dominators<Block> dominators) {
        for (Value operand : operands) {
            Block home = operand.block();
            if (home != null && !(defined.get(operand.id()) && dominators.dominates(home, block))) {
                report(block, describe(operand) + " of " + home + " does not dominate its use");
            }
        }
    }

    private static String describe(Value value) {
        return value + " = " + value.op();
    }

    private void report(Block block, String problem) {
        problems.add(block + ": " + problem);
    }
}
