package dev.lanewise.core;

import org.jspecify.annotations.Nullable;

/**
 * A part of a graph that equals only itself, and that its owner has given a small number. Side
 * tables are arrays indexed by the number, or an {@link IdMap}.
 */
public abstract class Numbered {
    private final int id;

    protected Numbered(int id) {
        this.id = id;
    }

    /** A number from zero up, below the count of such parts that the owner has made. */
    public final int id() {
        return id;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** The id, so that hashed collections iterate alike in every run. */
    @Override
    public final int hashCode() {
        return id;
    }
}
