package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.Operand.Reference;
import dev.lanewise.core.bytecode.ViewCall.Form;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.Locale;
import java.util.OptionalLong;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * Translates a {@link ViewCall} to a checked load or store.
 *
 * <p>What belongs to the view, such as its length or byte order, is a {@link Fact} that the site
 * fetches at each entry, so one kernel serves heap and direct memory in either order. Strings are
 * taken to be Latin-1; {@link Utf16} derives the other kernel.
 */
record Views(Iteration ir, Invariants invariants, Translation translation, ViewCall call) {
    private static final String BUFFER = "java/nio/Buffer";

    /**
     * Where an element is, and how it is stored.
     *
     * @param bigEndian an {@code int} truth value
     */
    private record Cell(Value address, Value bigEndian) {}

    /** How a value is laid out in a segment. Both are {@code int}s. */
    private record Layout(Value alignment, Value bigEndian) {}

    /** Whether a field may be one that a fact is fetched from, and so must not change. */
    static boolean backsFact(String declarer, String field) {
        return declarer.startsWith("java/nio/")
                && !field.equals("position")
                && !field.equals("mark");
    }

    void translate(FrameState frame) throws Untranslatable {
        switch (call.form()) {
            case LIMIT -> frame.push(limit(frame.popReference()));
            case CAPACITY -> frame.push(fact(frame.popReference(), Fact.Of.BUFFER_CAPACITY));
            case POSITION -> frame.push(position(frame.popReference(), frame));
            case REMAINING -> {
                Reference buffer = frame.popReference();
                frame.push(
                        ir.binary(
                                BinaryOp.SMAX, ir.sub(limit(buffer), position(buffer, frame)), 0));
            }
            case HAS_REMAINING -> {
                Reference buffer = frame.popReference();
                Value remains = ir.compare(Relation.SLT, position(buffer, frame), limit(buffer));
                frame.push(Intrinsics.toInt(ir, remains));
            }
            case BYTE_SIZE -> frame.push(fact(frame.popReference(), Fact.Of.SEGMENT_SIZE));
            case LENGTH -> frame.push(fact(frame.popReference(), Fact.Of.LATIN1_LENGTH));
            case CHAR_AT -> {
                Value index = frame.popValue();
                Value start = start(frame.popReference(), Fact.Of.LATIN1_LENGTH);
                Value latin1 = ir.load(Scalar.I8, invariants.address(ir, start, index, 1, 1));
                // By way of a char, so that no cast folds down to the byte that Utf16 replaces.
                Value letter = ir.cast(CastOp.ZEXT, latin1, Scalar.I16);
                frame.push(ir.cast(CastOp.ZEXT, letter, Scalar.I32));
            }
            case BUFFER_AT_INDEX, BUFFER_AT_POSITION -> access(frame, this::inBuffer);
            case SEGMENT_AT_OFFSET, SEGMENT_AT_INDEX -> access(frame, this::inSegment);
            case HANDLE_OVER_ARRAY, HANDLE_OVER_BUFFER -> access(frame, this::throughHandle);
        }
    }

    /** Pops what names an element, and checks it. */
    private interface Addressing {
        Cell pop(FrameState frame) throws Untranslatable;
    }

    private void access(FrameState frame, Addressing addressing) throws Untranslatable {
        Scalar bits = Scalar.integer(Byte.SIZE * bytes());
        Scalar type = Invariants.typeOf(String.valueOf(call.element()));
        if (call.writes()) {
            Value data = frame.popValue();
            Cell cell = addressing.pop(frame);
            Value narrow = type.isFloat() ? data : ir.resize(data, bits, true);
            ir.store(cell.address, inOrder(narrow, cell.bigEndian));
        } else {
            Cell cell = addressing.pop(frame);
            Value data = ir.load(type.isFloat() ? type : bits, cell.address);
            Value ordered = inOrder(data, cell.bigEndian);
            frame.push(type.isFloat() ? ordered : ir.resize(ordered, type, call.element() != 'C'));
        }
    }

    /** Every target is little-endian. */
    private Value inOrder(Value data, Value bigEndian) {
        if (bigEndian.is(0)) {
            return data;
        }
        Scalar type = data.type().element();
        Value bits =
                type.isFloat() ? ir.cast(CastOp.BITCAST, data, Scalar.integer(type.bits())) : data;
        Value swapped = ir.unary(UnaryOp.BSWAP, bits);
        Value ordered = ir.select(ir.compare(Relation.NE, bigEndian, 0), swapped, bits);
        return type.isFloat() ? ir.cast(CastOp.BITCAST, ordered, type) : ordered;
    }

    private Cell inBuffer(FrameState frame) throws Untranslatable {
        Value index = call.form() == Form.BUFFER_AT_INDEX ? frame.popValue() : null;
        Reference buffer = frame.popReference();
        if (index == null) {
            index = position(buffer, frame);
            frame.push(buffer);
            frame.push(ir.binary(BinaryOp.ADD, index, bytes() / call.unitBytes()));
            accessPosition(Opcodes.PUTFIELD, frame);
        }
        if (call.writes()) {
            frame.push(buffer);
        }
        Value bigEndian = bytes() == 1 ? number(0) : fact(buffer, Fact.Of.BUFFER_ORDER);
        return new Cell(at(start(buffer, Fact.Of.BUFFER_LIMIT), index), bigEndian);
    }

    private Cell throughHandle(FrameState frame) throws Untranslatable {
        boolean overBuffer = call.form() == Form.HANDLE_OVER_BUFFER;
        Value index = frame.popValue();
        Reference memory = frame.popReference();
        Value order =
                fixedFact(
                        frame.popReference(),
                        new Fact.ViewOrder(call.element(), overBuffer),
                        "is no plain view of "
                                + ViewCall.nameOf(call.element()).toLowerCase(Locale.ROOT)
                                + "s; cast to the handle's own type");
        Value start =
                overBuffer ? start(memory, Fact.Of.BUFFER_LIMIT) : invariants.elements(memory);
        return new Cell(at(start, index), order);
    }

    /** Java asks only that the address be aligned, where this asks it of start and offset both. */
    private Cell inSegment(FrameState frame) throws Untranslatable {
        Value index = frame.popValue();
        Layout layout = layoutOf(frame.popReference());
        Reference segment = frame.popReference();
        boolean byIndex = call.form() == Form.SEGMENT_AT_INDEX;
        if (!layout.alignment.is(1)) {
            Value offered = fact(segment, Fact.Of.SEGMENT_ALIGNMENT);
            ir.exitUnless(ir.compare(Relation.SLE, layout.alignment, offered));
            if (!byIndex) {
                Value low = ir.binary(BinaryOp.AND, index, bytes() - 1);
                Value mask = ir.binary(BinaryOp.SUB, layout.alignment, 1);
                Value stray = ir.and(low, ir.resize(mask, Scalar.I64, true));
                ir.exitUnless(ir.compare(Relation.EQ, stray, 0));
            }
        }
        Value start = start(segment, Fact.Of.SEGMENT_SIZE);
        Value address = invariants.address(ir, start, index, byIndex ? bytes() : 1, bytes());
        return new Cell(address, layout.bigEndian);
    }

    /** The JDK's own layouts are known by their names. */
    private Layout layoutOf(Reference layout) throws Untranslatable {
        String aligned = "JAVA_" + ViewCall.nameOf(call.element()).toUpperCase(Locale.ROOT);
        if (layout.source() instanceof Source.StaticField(var owner, var name, _)
                && owner.equals("java/lang/foreign/ValueLayout")
                && name.startsWith(aligned)) {
            return new Layout(number(name.equals(aligned) ? bytes() : 1), number(0));
        }
        Value alignment = fixedFact(layout, Fact.Of.LAYOUT_ALIGNMENT, "is aligned beyond its size");
        return new Layout(
                alignment,
                bytes() == 1
                        ? number(0)
                        : fixedFact(layout, Fact.Of.LAYOUT_ORDER, "has no byte order"));
    }

    private Value at(Value start, Value index) {
        return invariants.address(ir, start, index, call.unitBytes(), bytes());
    }

    private Value start(Reference view, Fact length) {
        if (call.writes()) {
            fact(view, Fact.Of.WRITABILITY);
        }
        return invariants.start(view, fact(view, length), call.unitBytes());
    }

    private Value limit(Reference buffer) {
        return fact(buffer, Fact.Of.BUFFER_LIMIT);
    }

    private Value position(Reference buffer, FrameState frame) throws Untranslatable {
        frame.push(buffer);
        accessPosition(Opcodes.GETFIELD, frame);
        return frame.popValue();
    }

    /**
     * Does as the JDK's own code, so that the position is state like any field that a loop writes.
     */
    private void accessPosition(int opcode, FrameState frame) throws Untranslatable {
        translation.fields.translate(
                new FieldInsnNode(opcode, BUFFER, "position", "I"), BUFFER, frame);
    }

    /** A fact of an immutable object, which is a constant if the object is. */
    private Value fixedFact(Reference subject, Fact fact, String ifDeclined) throws Untranslatable {
        OptionalLong known =
                translation.linkage.constant(new Source.Property(subject.source(), fact));
        if (known.isEmpty()) {
            return fact(subject, fact);
        }
        if (known.orElseThrow() < 0) {
            throw new Untranslatable(Kind.ACCESS, "`" + subject.name() + "` " + ifDeclined);
        }
        return ir.constant(Scalar.I32, known.orElseThrow());
    }

    private Value fact(Reference subject, Fact fact) {
        String name = fact instanceof Fact.Of plain ? plain.name().replaceAll(".*_", "") : "order";
        Operand number =
                invariants.read(
                        new Source.Property(subject.source(), fact),
                        subject.name() + "." + name.toLowerCase(Locale.ROOT));
        return ((Operand.Primitive) number).value();
    }

    private Value number(int value) {
        return ir.constant(Scalar.I32, value);
    }

    private int bytes() {
        return Pointee.bytesOf(call.element());
    }
}
