package dev.lanewise.driver.loops;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;

/** Numbers of one type and distribution, drawn once: copying is far cheaper than drawing. */
record Pool(Values values, Class<?> type) {
    private static final int SIZE = 1 << 16;
    private static final Map<Pool, Object> DRAWN = new ConcurrentHashMap<>();

    /** An array of the numbers from some place on. */
    Object take(int length, RandomGenerator random) {
        Object numbers = DRAWN.computeIfAbsent(this, Pool::draw);
        Object array = Array.newInstance(type, length);
        int start = random.nextInt(SIZE / 2);
        int filled = Math.min(length, values == Values.REPEATED ? 1 : SIZE - start);
        System.arraycopy(numbers, start, array, 0, filled);
        for (; filled < length; filled *= 2) {
            System.arraycopy(array, 0, array, filled, Math.min(filled, length - filled));
        }
        return array;
    }

    private Object draw() {
        RandomGenerator random = new SplittableRandom((values + type.getName()).hashCode());
        Object array = Array.newInstance(type, SIZE);
        for (int i = 0; i < SIZE; i++) {
            switch (array) {
                case boolean[] elements -> elements[i] = random.nextBoolean();
                case byte[] elements -> elements[i] = (byte) values.integer(random);
                case short[] elements -> elements[i] = (short) values.integer(random);
                case char[] elements -> elements[i] = (char) values.integer(random);
                case int[] elements -> elements[i] = (int) values.integer(random);
                case long[] elements -> elements[i] = values.integer(random);
                case float[] elements -> elements[i] = values.single(random);
                default -> ((double[]) array)[i] = values.real(random);
            }
        }
        return array;
    }
}
