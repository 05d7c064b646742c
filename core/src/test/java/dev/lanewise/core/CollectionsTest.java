package dev.lanewise.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CollectionsTest {
    private static final class Key extends Numbered {
        Key(int id) {
            super(id);
        }
    }

    @Test
    void anIdMapAgreesWithAHashMapEvenWhereIdsRepeat() {
        Random random = new Random(1);
        List<Key> keys = random.ints(3000, 0, 1000).mapToObj(Key::new).toList();
        Map<Key, Integer> expected = new HashMap<>();
        Map<Key, Integer> actual = new IdMap<>();
        for (int step = 0; step < 5000; step++) {
            Key key = keys.get(random.nextInt(keys.size()));
            assertEquals(expected.put(key, step), actual.put(key, step));
        }
        keys.forEach(key -> assertEquals(expected.get(key), actual.get(key)));
        assertEquals(expected.entrySet(), actual.entrySet());
        actual.clear();
        keys.forEach(key -> assertNull(actual.get(key)));
    }

    @Test
    void aFlatListEqualsAnyListOfItsElements() {
        FlatList.Appender<Integer> numbers = new FlatList.Appender<>();
        List<Integer> expected = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            assertEquals(expected, numbers.list());
            assertEquals(numbers.list(), FlatList.copyOf(expected));
            assertEquals(expected.hashCode(), numbers.list().hashCode());
            numbers.add(i);
            expected.add(i);
        }
        assertEquals(
                List.of(0, 2, 4, 7), numbers.list().filter(it -> it < 3).map(it -> 2 * it).plus(7));
    }

    @Test
    void aFlatListHidesItsSpareRoomAndTakesNoChange() {
        FlatList.Appender<String> words = new FlatList.Appender<>(8);
        words.add("one");
        assertThrows(IndexOutOfBoundsException.class, () -> words.list().get(1));
        assertThrows(UnsupportedOperationException.class, () -> words.list().set(0, "two"));
    }
}
