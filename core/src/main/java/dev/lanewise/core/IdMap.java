package dev.lanewise.core;

import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map from {@link Numbered} keys that holds no null and removes nothing. Unlike a {@code
 * HashMap}, it calls no method of a key and makes no object for an entry.
 */
public final class IdMap<K extends Numbered, V> extends AbstractMap<K, V> {
    private static final int FIRST_SLOTS = 16;

    /** From one probe to the next. It is odd, and leaps out of a run of consecutive numbers. */
    private static final int STRIDE = 0x1E3779B9;

    /** A key and then its value, for each slot. At most half of the slots are taken. */
    private @Nullable Object[] table;

    private int size;

    public IdMap() {
        this(0);
    }

    public IdMap(int expectedSize) {
        table = new Object[2 * Math.max(FIRST_SLOTS, Integer.highestOneBit(4 * expectedSize))];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return key instanceof Numbered numbered ? valueAt(placeOf(numbered)) : null;
    }

    @Override
    public @Nullable V put(K key, V value) {
        int place = placeOf(key);
        V previous = valueAt(place);
        table[place] = key;
        table[place + 1] = value;
        if (previous == null && 4 * ++size > table.length) {
            grow();
        }
        return previous;
    }

    @Override
    public void clear() {
        table = new Object[2 * FIRST_SLOTS];
        size = 0;
    }

    /** A snapshot. */
    @Override
    @SuppressWarnings("unchecked") // Only put stores a key.
    public Set<Entry<K, V>> entrySet() {
        Set<Entry<K, V>> entries = new LinkedHashSet<>();
        for (int place = 0; place < table.length; place += 2) {
            if (table[place] != null) {
                entries.add(new SimpleImmutableEntry<>((K) table[place], (V) table[place + 1]));
            }
        }
        return entries;
    }

    /** Where a key is, or would be put. */
    private int placeOf(Numbered key) {
        int place = (2 * key.id()) & (table.length - 1);
        while (table[place] != null && !key.equals(table[place])) {
            place = (place + 2 * STRIDE) & (table.length - 1);
        }
        return place;
    }

    @SuppressWarnings("unchecked") // Only put stores a value.
    private @Nullable V valueAt(int place) {
        return (V) table[place + 1];
    }

    private void grow() {
        @Nullable Object[] old = table;
        table = new Object[4 * old.length];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from] instanceof Numbered key) {
                int to = placeOf(key);
                table[to] = key;
                table[to + 1] = old[from + 1];
            }
        }
    }
}
