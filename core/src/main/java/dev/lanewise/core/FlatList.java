package dev.lanewise.core;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A list that its readers cannot change. The compiler spends its time in loops over short lists.
 * The JDK's unmodifiable ones have many classes, so that each step is a call; a loop over this one
 * class becomes a loop over an array.
 */
public final class FlatList<E> extends AbstractList<E> implements RandomAccess {
    private static final Object[] NO_ELEMENTS = {};
    private static final FlatList<?> EMPTY = new FlatList<>(NO_ELEMENTS);

    private Object[] elements;
    private int size;

    private FlatList(Object[] elements) {
        this.elements = elements;
        size = elements.length;
    }

    @SuppressWarnings("unchecked") // It holds nothing.
    public static <E> FlatList<E> of() {
        return (FlatList<E>) EMPTY;
    }

    public static <E> FlatList<E> of(E only) {
        return new FlatList<>(new Object[] {only});
    }

    public static <E> FlatList<E> of(E first, E second) {
        return new FlatList<>(new Object[] {first, second});
    }

    public static <E> FlatList<E> of(E first, E second, E third) {
        return new FlatList<>(new Object[] {first, second, third});
    }

    public static <E> FlatList<E> copyOf(E[] array) {
        return new FlatList<>(Arrays.copyOf(array, array.length, Object[].class));
    }

    public static <E> FlatList<E> copyOf(List<E> list) {
        return new FlatList<>(list.toArray());
    }

    /** A list with one more element at its end. */
    public FlatList<E> plus(E last) {
        Object[] longer = Arrays.copyOf(elements, size + 1);
        longer[size] = last;
        return new FlatList<>(longer);
    }

    /** The results of a function for each element, in order. */
    public <R> FlatList<R> map(Function<? super E, ? extends R> function) {
        Object[] mapped = new Object[size];
        for (int i = 0; i < mapped.length; i++) {
            mapped[i] = function.apply(get(i));
        }
        return new FlatList<>(mapped);
    }

    /** The elements that pass a test, in order. */
    public FlatList<E> filter(Predicate<? super E> test) {
        Appender<E> kept = new Appender<>();
        for (int i = 0; i < size; i++) {
            if (test.test(get(i))) {
                kept.add(get(i));
            }
        }
        return kept.list();
    }

    public boolean anyMatch(Predicate<? super E> test) {
        for (int i = 0; i < size; i++) {
            if (test.test(get(i))) {
                return true;
            }
        }
        return false;
    }

    public boolean allMatch(Predicate<? super E> test) {
        for (int i = 0; i < size; i++) {
            if (!test.test(get(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public E getFirst() {
        return get(0);
    }

    @Override
    public E getLast() {
        return get(size - 1);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isEmpty() {
        return size == 0;
    }

    @Override
    @SuppressWarnings("unchecked") // Only an E is ever stored.
    public E get(int index) {
        return (E) elements[Objects.checkIndex(index, size)];
    }

    @Override
    public void forEach(Consumer<? super E> action) {
        for (int i = 0; i < size; i++) {
            action.accept(get(i));
        }
    }

    @Override
    public boolean contains(@Nullable Object element) {
        for (int i = 0; i < size; i++) {
            if (elements[i].equals(element)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FlatList<?> it
                ? Arrays.equals(elements, 0, size, it.elements, 0, it.size)
                : super.equals(other);
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = 0; i < size; i++) {
            hash = 31 * hash + elements[i].hashCode();
        }
        return hash;
    }

    @Override
    public Object[] toArray() {
        return Arrays.copyOf(elements, size);
    }

    @Override
    public Cursor iterator() {
        return new Cursor();
    }

    /** It has a name so that a loop over the list calls it directly. */
    public final class Cursor implements Iterator<E> {
        private int next;

        private Cursor() {}

        @Override
        public boolean hasNext() {
            return next < size;
        }

        @Override
        public E next() {
            if (next >= size) {
                throw new NoSuchElementException();
            }
            return get(next++);
        }
    }

    /** The right to add to one list. */
    public static final class Appender<E> {
        private static final int LEAST_CAPACITY = 4;

        private final FlatList<E> list = new FlatList<>(NO_ELEMENTS);

        public Appender() {}

        public Appender(int capacity) {
            list.elements = new Object[capacity];
        }

        public void add(E element) {
            if (list.size == list.elements.length) {
                Object[] larger = new Object[Math.max(LEAST_CAPACITY, 2 * list.size)];
                System.arraycopy(list.elements, 0, larger, 0, list.size);
                list.elements = larger;
            }
            list.elements[list.size++] = element;
        }

        /** The list itself, which goes on growing with each {@link #add}. */
        public FlatList<E> list() {
            return list;
        }
    }
}
