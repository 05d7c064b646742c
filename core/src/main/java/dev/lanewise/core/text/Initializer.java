package dev.lanewise.core.text;

import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.text.Token.Kind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Reads the first contents of a variable. */
final class Initializer {
    /**
     * More zeros than this end a run, so that memory grows with the text and not with its types.
     */
    private static final int LONGEST_GAP = 64;

    private final Cursor in;
    private final TypeParser types;
    private final ConstantParser constants;
    private final long room;
    private final List<IrModule.Pointer> pointers = new ArrayList<>();
    private final List<IrModule.Run> runs = new ArrayList<>();
    private final ByteArrayOutputStream run = new ByteArrayOutputStream();
    private long runStart;

    /** The contents, if they are not all zero, may take up to {@code room} bytes. */
    Initializer(Cursor in, TypeParser types, ConstantParser constants, long room) {
        this.in = in;
        this.types = types;
        this.constants = constants;
        this.room = room;
    }

    IrModule.Variable read(Symbol symbol, Layout type, boolean constant) {
        Token start = in.peek();
        if (!constants.acceptZero()) {
            if (type.size() > room) {
                throw start.error("the variables' contents are too large");
            }
            read(type, 0);
        }
        long alignment = type.alignment();
        while (in.accept(",")) {
            if (in.sees(Kind.METADATA)) {
                in.next();
                in.skipMetadata();
            } else {
                alignment = Attributes.read(in, Map.of()).checked().number("align", alignment);
            }
        }
        if (Long.bitCount(alignment) != 1 || alignment > Character.MAX_VALUE + 1) {
            throw start.error("an alignment of " + alignment + " is not supported");
        }
        endRun();
        return new IrModule.Variable(
                symbol,
                type.size(),
                (int) alignment,
                constant,
                List.copyOf(runs),
                List.copyOf(pointers));
    }

    /** Returns the type, as {@link Cursor#nested} needs a result. */
    private Layout read(Layout type, long offset) {
        if (constants.acceptZero()) {
            return type;
        }
        switch (type) {
            case Layout.Plain(Scalar scalar) -> put(scalar, constants.scalar(scalar), offset);
            case Layout.Plain(Wide vector) -> vector(vector, offset);
            case Layout.Foreign(var name, _, _) -> throw name.unsupported("the type");
            case Layout.Array array when in.accept("c") -> string(array, offset);
            case Layout.Array(long count, var element, _, _) -> {
                in.expect("[");
                elements(
                        (int) Math.min(count, room),
                        _ -> element,
                        i -> offset + i * element.size());
                in.expect("]");
            }
            case Layout.Struct(var fields, var offsets, _, _) -> {
                boolean packed = in.accept("<");
                in.expect("{");
                elements(fields.size(), fields::get, i -> offset + offsets.get(i));
                in.expect("}");
                if (packed) {
                    in.expect(">");
                }
            }
        }
        return type;
    }

    private void elements(int count, IntFunction<Layout> wanted, IntFunction<Long> offset) {
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                in.expect(",");
            }
            Token start = in.peek();
            Layout type = types.stored();
            if (type.size() != wanted.apply(i).size()) {
                throw start.error("the element does not have the type of its place");
            }
            long at = offset.apply(i);
            in.nested(() -> read(type, at));
        }
    }

    private void vector(Wide type, long offset) {
        Scalar element = type.element();
        int lanes = type.lanes().minimum();
        if (in.accept("splat")) {
            in.expect("(");
            ConstantParser.Bits bits = new ConstantParser.Bits(null, constants.number(element));
            in.expect(")");
            for (long lane = 0; lane < lanes; lane++) {
                put(element, bits, offset + lane * element.bytes());
            }
        } else {
            in.expect("<");
            elements(
                    lanes,
                    _ -> new Layout.Plain(element),
                    i -> offset + (long) i * element.bytes());
            in.expect(">");
        }
    }

    private void string(Layout.Array array, long offset) {
        Token string = in.next(Kind.STRING, "a string");
        if (string.text().length() != array.size()) {
            throw string.error("the string does not have " + array.size() + " bytes");
        }
        for (int i = 0; i < array.size(); i++) {
            putByte(offset + i, (byte) string.text().charAt(i));
        }
    }

    private void put(Scalar type, ConstantParser.Bits bits, long offset) {
        if (bits.base() instanceof Symbol target) {
            pointers.add(new IrModule.Pointer(offset, target, bits.value()));
            return;
        }
        for (int i = 0; i < type.bytes(); i++) {
            putByte(offset + i, (byte) (type.unsigned(bits.value()) >>> (Byte.SIZE * i)));
        }
    }

    /** The offsets ascend. */
    private void putByte(long offset, byte value) {
        if (value == 0) {
            return;
        }
        if (run.size() == 0 || offset - runStart - run.size() > LONGEST_GAP) {
            endRun();
            runStart = offset;
        }
        while (runStart + run.size() < offset) {
            run.write(0);
        }
        run.write(value);
    }

    private void endRun() {
        if (run.size() > 0) {
            runs.add(
                    new IrModule.Run(
                            runStart, ByteBuffer.wrap(run.toByteArray()).asReadOnlyBuffer()));
            run.reset();
        }
    }
}
