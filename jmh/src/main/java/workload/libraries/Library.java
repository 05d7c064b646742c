package workload.libraries;

import java.util.Random;
import workload.Workload;

/**
 * Operations of one published library, called through its public API. They were chosen, before any
 * was measured, as what the library's users call and what spends its time in loops over arrays.
 * None is removed for being slow.
 */
public abstract class Library extends Workload {
    final Random random = new Random(1);

    /** What the last call produced: a number, a string or an array. */
    Object result = "";

    @Override
    protected Object[] outputs() {
        return new Object[] {result};
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    double[] doubles(int count) {
        return random.doubles(count, -1, 1).toArray();
    }

    /** Lines of words in ASCII, from a vocabulary that makes them as compressible as prose. */
    String text(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            Random word = new Random(random.nextInt(1 + random.nextInt(2000)));
            word.ints(2 + word.nextInt(7), 'a', 'z' + 1).forEach(text::appendCodePoint);
            text.append(random.nextInt(12) == 0 ? ".\nThe " : " ");
        }
        return text.substring(0, length);
    }
}
