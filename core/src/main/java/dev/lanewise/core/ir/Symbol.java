package dev.lanewise.core.ir;

/** A function or variable, as the linker knows it. */
public record Symbol(String name, Binding binding, Visibility visibility, long bytes)
        implements Place {
    /** How definitions of one name in several objects combine. */
    public enum Binding {
        /** Each object has its own. */
        LOCAL,
        GLOBAL,
        /** Another object's definition may win, and there may be none at all. */
        WEAK
    }

    /** What other shared libraries see. */
    public enum Visibility {
        DEFAULT,
        HIDDEN,
        PROTECTED
    }

    /** A function that some library defines. */
    public static Symbol external(String name) {
        return new Symbol(name, Binding.GLOBAL, Visibility.DEFAULT, 0);
    }

    /** Whether it lies at a fixed distance from the code, even in a shared library. */
    public boolean isNearby() {
        return binding == Binding.LOCAL
                || (binding == Binding.GLOBAL && visibility == Visibility.HIDDEN);
    }
}
