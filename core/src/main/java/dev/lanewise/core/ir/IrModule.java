package dev.lanewise.core.ir;

import java.nio.ByteBuffer;
import java.util.ArrayList;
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
    /** A function with its linkage. */
    public record Definition(Symbol symbol, Function function) {}

    /**
     * A global variable.
     *
     * @param initial its first bytes; the rest are zero
     * @param pointers the addresses in it, in ascending order of their offsets
     */
    public record Variable(
            Symbol symbol,
            long size,
            int alignment,
            boolean constant,
            ByteBuffer initial,
            List<Pointer> pointers) {
        public boolean isZero() {
            return initial.limit() == 0 && pointers.isEmpty();
        }

        /** A copy of some of the first contents, with zeros where the pointers go. */
        public byte[] bytes(long from, long to) {
            byte[] bytes = new byte[Math.toIntExact(to - from)];
            if (from < initial.limit()) {
                initial.get((int) from, bytes, 0, (int) (Math.min(to, initial.limit()) - from));
            }
            return bytes;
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
