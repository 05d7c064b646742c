package dev.lanewise.core.bytecode;

/**
 * A local variable as a call site sees it.
 *
 * @param descriptor {@code I}, {@code J}, {@code F} or {@code D}; the descriptor of an array whose
 *     innermost elements are primitive; or, for every other reference, that of {@code Object}
 */
public record Local(int slot, String descriptor) {
    public boolean isWide() {
        return descriptor.equals("J") || descriptor.equals("D");
    }

    public boolean isReference() {
        return descriptor.length() > 1;
    }
}
