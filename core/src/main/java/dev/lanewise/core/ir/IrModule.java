package dev.lanewise.core.ir;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The functions and variables of one object file.
 *
 * @param triple the machine that the front end compiled for, or the empty string
 */
public record IrModule(String triple, List<Variable> variables, List<Definition> definitions) {
    /** A module of functions that every other object can call. */
    public static IrModule of(List<Function> functions) {
        return new IrModule(
                "",
                List.of(),
                functions.stream()
                        .map(it -> new Definition(Symbol.external(it.name()), it))
                        .toList());
    }

    /** A function with its linkage. */
    public record Definition(Symbol symbol, Function function) {}

    /**
     * A global variable.
     *
     * @param initial what it holds at first, in ascending order; all other bytes are zero
     * @param pointers the addresses in it, in ascending order of their offsets
     */
    public record Variable(
            Symbol symbol,
            long size,
            int alignment,
            boolean constant,
            List<Run> initial,
            List<Pointer> pointers) {
        public boolean isZero() {
            return initial.isEmpty() && pointers.isEmpty();
        }

        /** The offset from which there are only zeros and pointers. */
        public long zerosFrom() {
            return initial.isEmpty() ? 0 : initial.getLast().end();
        }

        /** A copy of some of the first contents, with zeros where the pointers go. */
        public byte[] bytes(long from, long to) {
            byte[] bytes = new byte[Math.toIntExact(to - from)];
            int found =
                    Collections.binarySearch(
                            initial,
                            new Run(from, ByteBuffer.allocate(0)),
                            Comparator.comparingLong(Run::offset));
            for (int i = Math.max(0, found < 0 ? -found - 2 : found);
                    i < initial.size() && initial.get(i).offset < to;
                    i++) {
                Run run = initial.get(i);
                long start = Math.max(from, run.offset);
                int length = (int) (Math.min(to, run.end()) - start);
                if (length > 0) {
                    run.bytes.get((int) (start - run.offset), bytes, (int) (start - from), length);
                }
            }
            return bytes;
        }
    }

    /** Bytes of a variable that lie next to each other. */
    public record Run(long offset, ByteBuffer bytes) {
        long end() {
            return offset + bytes.limit();
        }
    }

    /** Eight bytes of a variable that the linker sets to {@code target + addend}. */
    public record Pointer(long offset, Symbol target, long addend) {}

    /** This module with each function replaced. */
    public IrModule map(UnaryOperator<Function> change) {
        List<Definition> changed = new ArrayList<>();
        definitions.forEach(
                it -> changed.add(new Definition(it.symbol, change.apply(it.function))));
        return new IrModule(triple, variables, List.copyOf(changed));
    }

    /** The symbols that it uses and does not define, in the order of their first uses. */
    public List<Symbol> imports() {
        Map<String, Symbol> used = new LinkedHashMap<>();
        Consumer<Symbol> use = symbol -> used.putIfAbsent(symbol.name(), symbol);
        variables.forEach(it -> it.pointers.forEach(pointer -> use.accept(pointer.target)));
        for (Definition definition : definitions) {
            for (Value address : definition.function.addresses()) {
                if (address.op() instanceof Op.AddressOf(Symbol symbol)) {
                    use.accept(symbol);
                }
            }
            for (Op.Call<Value> call : definition.function.calls()) {
                Optional.ofNullable(call.callee().symbol()).ifPresent(use);
            }
        }
        variables.forEach(it -> used.remove(it.symbol.name()));
        definitions.forEach(it -> used.remove(it.symbol.name()));
        return List.copyOf(used.values());
    }
}
