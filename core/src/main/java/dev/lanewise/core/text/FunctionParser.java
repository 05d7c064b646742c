package dev.lanewise.core.text;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.text.Outline.Section;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one function: its signature, and its blocks with their phis and terminators. Blocks are
 * read in reverse postorder, so every operand is known when it is used; a phi's incoming value is
 * read when its edge is.
 *
 * <p>A {@code signext} or {@code zeroext} parameter or result becomes the {@code i32} that the
 * calling convention makes of it, here as in calls.
 */
final class FunctionParser {
    /** For each block that leads to a phi, the position of the value that it passes. */
    private record Incoming(
            Token name, Value phi, @Nullable OddWidth odd, Map<String, Integer> positions) {}

    /** A block, and the position of its first instruction after the phis. */
    private record Opened(List<Incoming> phis, int body) {}

    private final IrParser module;
    private final Cursor in;
    private final Type resultType;
    private final Attributes resultAttributes;
    private final IrBuilder out;
    private final Scope scope;
    private final InstructionParser instructions;
    private final Outline outline;
    private final Map<Section, Block> blocks = new HashMap<>();
    private final Map<Section, Opened> opened = new HashMap<>();
    private int nextNumber;

    private FunctionParser(IrParser module, Attributes resultAttributes) {
        this.module = module;
        this.resultAttributes = resultAttributes;
        in = module.in;
        resultType =
                Scope.governing(module.types.type(), resultAttributes.number(IrPrinter.GOVERNS, 0));
        Token name = in.next(Kind.GLOBAL, "the name of a function");
        out = new IrBuilder(new Function(name.text(), resultAttributes.passedAs(resultType)));
        scope = new Scope(module, out);
        instructions = new InstructionParser(module, scope);
        in.expect("(");
        in.list(")", this::readParameter);
        checkLengths(name);
        while (!in.accept("{")) {
            in.next();
        }
        outline = new Outline(in, nextNumber);
    }

    /** Reads from the result's type on. */
    static Function read(IrParser module, Attributes resultAttributes) {
        Token start = module.in.peek();
        FunctionParser parser = new FunctionParser(module, resultAttributes);
        Function function = parser.out.function();
        for (Section section : parser.outline.written()) {
            String name = section.label.sourceName();
            parser.blocks.put(
                    section, parser.blocks.isEmpty() ? function.entry() : function.addBlock(name));
        }
        parser.outline.order().forEach(parser::readBlock);
        List<String> problems = Verifier.problems(function);
        if (!problems.isEmpty()) {
            throw start.error("the function is malformed: " + problems.getFirst());
        }
        return function;
    }

    private void readParameter() {
        Token start = in.peek();
        if (start.is("...")) {
            throw start.error("defining a function with variable arguments is not supported");
        }
        Type declared = module.types.type();
        if (declared == Scalar.VOID) {
            throw start.error("no value is `void`");
        }
        Attributes attributes = module.attributes().checked();
        Type type = Scope.governing(declared, attributes.number(IrPrinter.GOVERNS, 0));
        Token name =
                in.sees(Kind.LOCAL)
                        ? in.next()
                        : new Token(
                                Kind.LOCAL,
                                "" + nextNumber,
                                true,
                                start.line(),
                                start.column(),
                                false);
        if (name.numbered() && name.text().length() < 9) {
            nextNumber = Integer.parseInt(name.text()) + 1;
        }
        Value passed = out.function().addParameter(attributes.passedAs(type), pointee(attributes));
        passed.named(name.sourceName());
        Value value =
                passed.type().equals(type) ? passed : out.resize(passed, type.element(), true);
        scope.define(name, List.of(value), null);
    }

    private static Pointee pointee(Attributes attributes) {
        String descriptor = attributes.value(IrPrinter.ARRAY_OF);
        long readable = attributes.number("dereferenceable", 0);
        long length = attributes.number(IrPrinter.LENGTH_PARAMETER, -1);
        long unit = attributes.number(IrPrinter.VIEW_UNIT, 0);
        if (Long.bitCount(unit) == 1 && unit > 0 && unit <= Long.BYTES) {
            return new Pointee.View((int) unit, (int) length);
        }
        if (descriptor.length() == 1) {
            return new Pointee.JavaArray(descriptor.charAt(0), (int) length);
        }
        return attributes.has("noalias") || readable > 0
                ? new Pointee.Raw(attributes.has("noalias"), readable)
                : new Pointee.Unknown();
    }

    private void checkLengths(Token function) {
        List<Value> parameters = out.function().parameters();
        for (Value parameter : parameters) {
            if (out.function().pointee(parameter) instanceof Pointee.Counted memory
                    && !hasLength(memory, parameters)) {
                throw function.error("`" + IrPrinter.LENGTH_PARAMETER + "` names no i32 parameter");
            }
        }
    }

    private static boolean hasLength(Pointee.Counted memory, List<Value> parameters) {
        int length = memory.lengthParameter();
        return length >= 0
                && length < parameters.size()
                && (parameters.get(length).type() == Scalar.I32
                        || (parameters.get(length).type() == Scalar.I64
                                && memory instanceof Pointee.View));
    }

    private Block blockOf(Section section) {
        return requireNonNull(blocks.get(section));
    }

    /** Makes a block's phis, once. */
    private Opened open(Section section) {
        return opened.computeIfAbsent(section, _ -> in.at(section.start, () -> readPhis(section)));
    }

    private Opened readPhis(Section section) {
        List<Incoming> phis = new ArrayList<>();
        while (in.sees(Kind.LOCAL) && in.peek(1).is("=") && in.peek(2).is("phi")) {
            Token name = in.next();
            in.expect("=");
            in.expect("phi");
            instructions.flags();
            OddWidth odd = OddWidth.accept(in);
            Type type =
                    odd != null ? odd.container() : scope.withWidth(module.types.type(), List.of());
            Map<String, Integer> positions = new HashMap<>();
            do {
                in.expect("[");
                int position = in.position();
                while (!(in.peek().is(",") && in.peek(1).kind() == Kind.LOCAL)) {
                    in.skipBalanced();
                }
                in.expect(",");
                positions.put(in.next().key(), position);
                in.expect("]");
            } while (in.peek(1).is("[") && in.accept(","));
            skipAttachments();
            Value phi = out.atLine(name.line()).addPhi(blockOf(section), type);
            scope.define(name, List.of(phi), section);
            phis.add(new Incoming(name, phi, odd, positions));
        }
        return new Opened(phis, in.position());
    }

    private void readBlock(Section section) {
        in.seek(open(section).body());
        out.moveTo(blockOf(section));
        scope.restrictTo(home -> outline.dominates(home, section));
        while (!out.block().isTerminated()) {
            if (in.sees(Kind.GROUP) && in.peek().text().startsWith("dbg_")) {
                in.next();
                in.skipBalanced();
                continue;
            }
            Token name = in.sees(Kind.LOCAL) ? in.next() : null;
            if (name != null) {
                in.expect("=");
            }
            Token opcode = in.next(Kind.WORD, "an instruction");
            scope.begin(opcode);
            List<Value> result =
                    readTerminator(opcode, section) ? List.of() : instructions.read(opcode);
            skipAttachments();
            if (name != null && (result.isEmpty() || result.getFirst().type() == Scalar.VOID)) {
                throw name.error("this " + opcode + " has no result to name");
            } else if (name != null) {
                scope.define(name, result, section);
            }
        }
        if (!in.sees(Kind.LABEL) && !in.peek().is("}")) {
            throw in.peek().expected("a label or `}` after the end of a block");
        }
    }

    private void skipAttachments() {
        while (in.accept(",")) {
            if (in.accept("align")) {
                in.count();
            } else {
                in.next(Kind.METADATA, "`align` or metadata");
                in.skipMetadata();
            }
        }
    }

    private boolean readTerminator(Token opcode, Section from) {
        switch (opcode.text()) {
            case "unreachable" -> out.terminate(new Terminator.Unreachable());
            case "ret" -> readReturn();
            case "switch" -> readSwitch(from);
            case "br" -> {
                if (in.peek().is("label")) {
                    out.terminate(new Terminator.Jump(readEdge(from)));
                } else {
                    in.expect("i1");
                    Value condition = scope.operand(Scalar.I1);
                    in.expect(",");
                    Edge ifTrue = readEdge(from);
                    in.expect(",");
                    branch(condition, ifTrue, readEdge(from));
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void readReturn() {
        Token start = in.peek();
        if (!Scope.isSpelledAlike(module.types.type(), resultType)) {
            throw start.error("the function returns `" + resultType + "`");
        }
        out.ret(
                resultType == Scalar.VOID
                        ? null
                        : resultAttributes.extend(
                                scope.fit(scope.operand(resultType), resultType), scope));
    }

    /** Tests the destinations one after the other, each for all of its cases. */
    private void readSwitch(Section from) {
        Value selector = scope.typedOfAnyWidth();
        if (selector.type() instanceof Wide) {
            throw scope.error("a switch takes a scalar");
        }
        in.expect(",");
        Edge otherwise = readEdge(from);
        in.expect("[");
        Map<Block, Edge> edges = new LinkedHashMap<>();
        Map<Block, Value> conditions = new HashMap<>();
        while (!in.accept("]")) {
            Value value = scope.typedOfAnyWidth();
            in.expect(",");
            Edge edge = readEdge(from);
            if (!edge.target().equals(otherwise.target())) {
                edges.putIfAbsent(edge.target(), edge);
                conditions.merge(
                        edge.target(), scope.compare(Relation.EQ, selector, value), scope::or);
            }
        }
        int left = edges.size();
        for (Edge edge : edges.values()) {
            Edge next = --left == 0 ? otherwise : Edge.to(out.function().addBlock("case"));
            out.branch(requireNonNull(conditions.get(edge.target())), edge, next);
            if (left > 0) {
                out.moveTo(next.target());
            }
        }
        if (edges.isEmpty()) {
            out.terminate(new Terminator.Jump(otherwise));
        }
    }

    private void branch(Value condition, Edge ifTrue, Edge ifFalse) {
        out.terminate(
                ifTrue.target().equals(ifFalse.target())
                        ? new Terminator.Jump(ifTrue)
                        : new Terminator.Branch(condition, ifTrue, ifFalse));
    }

    private Edge readEdge(Section from) {
        in.expect("label");
        Token label = in.next(Kind.LOCAL, "the name of a block");
        Section target = outline.find(label);
        if (!blocks.containsKey(target)) {
            throw label.error("each label must start a line");
        }
        List<Value> arguments = new ArrayList<>();
        for (Incoming incoming : open(target).phis()) {
            Integer position = incoming.positions.get(from.label.key());
            if (position == null) {
                throw incoming.name.error("the phi has no value for the block " + from.label);
            }
            Type type = incoming.phi.type();
            arguments.add(
                    scope.fit(
                            in.at(
                                    position,
                                    () ->
                                            incoming.odd == null
                                                    ? scope.operand(type)
                                                    : incoming.odd.operand(scope)),
                            type));
        }
        return new Edge(blockOf(target), arguments);
    }
}
