package dev.lanewise.driver.loops;

import static dev.lanewise.driver.loops.KernelServer.REAL_REGISTERS;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.testing.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One call of a kernel, as a {@link KernelServer} takes it. The kernel runs twice: with a guard
 * right in front of each array, and with one right behind. The other side of an array has a margin
 * that must not change, which shows a stray store that only some alignments bring about.
 */
final class GuardedCall {
    /** The side of the arrays that touches a guard. */
    enum Side {
        FRONT,
        BACK
    }

    private static final int MARGIN = 128;
    private static final byte FILLER = 0x5A;

    /** An array, and where its elements start in the image. */
    private record Placed(Object array, MemorySegment elements, int at) {
        int size() {
            return (int) elements.byteSize();
        }
    }

    private final Object[] arguments;
    private final List<Placed> arrays = new ArrayList<>();
    private int imageSize = MARGIN;

    GuardedCall(Object[] arguments) {
        this.arguments = arguments;
        for (Object argument : arguments) {
            if (argument instanceof Pointer(var array, _) && roomOf(array) < 0) {
                arrays.add(new Placed(array, Segments.of(array), imageSize));
                imageSize += arrays.getLast().size() + 2 * MARGIN;
            }
        }
    }

    /** The sides are tried in the given order, and the server's memory starts at the base. */
    byte[] request(List<Side> sides, long base, int generalRegisters) {
        int runSize = Integer.BYTES * (1 + 3 * arrays.size()) + Long.BYTES * KernelServer.WORDS;
        ByteBuffer request =
                ByteBuffer.allocate(Integer.BYTES + imageSize + sides.size() * runSize);
        request.putInt(imageSize);
        MemorySegment image = MemorySegment.ofBuffer(request).asSlice(0, imageSize).fill(FILLER);
        arrays.forEach(each -> image.asSlice(each.at).copyFrom(each.elements));
        request.position(Integer.BYTES + imageSize);
        for (Side side : sides) {
            request.putInt(arrays.size());
            int before = side == Side.BACK ? MARGIN : 0;
            for (int room = 0; room < arrays.size(); room++) {
                Placed each = arrays.get(room);
                request.putInt(each.at - before).putInt(startOf(room, side) - before);
                request.putInt(each.size() + MARGIN);
            }
            for (long word : words(side, base, generalRegisters)) {
                request.putLong(word);
            }
        }
        return request.array();
    }

    int answerSize() {
        return imageSize + Long.BYTES;
    }

    void checkMargins(byte[] answer) {
        for (Placed each : arrays) {
            for (int i = 0; i < MARGIN; i++) {
                assertTrue(
                        answer[each.at - 1 - i] == FILLER
                                && answer[each.at + each.size() + i] == FILLER,
                        "a store outside every array");
            }
        }
    }

    /** Gives the arrays their new contents, and returns the kernel's result. */
    long accept(byte[] answer) {
        MemorySegment image = MemorySegment.ofArray(answer);
        arrays.forEach(each -> each.elements.copyFrom(image.asSlice(each.at, each.size())));
        return ByteBuffer.wrap(answer).getLong(imageSize);
    }

    private int roomOf(Object array) {
        return arrays.stream().map(Placed::array).toList().indexOf(array);
    }

    private int startOf(int room, Side side) {
        return KernelServer.startOf(room)
                + (side == Side.BACK ? KernelServer.ROOM - arrays.get(room).size() : 0);
    }

    /** Assigns the arguments to registers and stack slots, as AAPCS64 and System V both do. */
    private long[] words(Side side, long base, int generalRegisters) {
        long[] words = new long[KernelServer.WORDS];
        // Nothing may rely on what an unused register holds.
        Arrays.fill(words, -1);
        int firstOnStack = REAL_REGISTERS + generalRegisters;
        int real = 0;
        int general = REAL_REGISTERS;
        int stack = firstOnStack;
        for (Object argument : arguments) {
            int place;
            if (argument instanceof Float || argument instanceof Double) {
                place = real < REAL_REGISTERS ? real++ : stack++;
            } else {
                place = general < firstOnStack ? general++ : stack++;
            }
            words[place] =
                    argument instanceof Pointer(var array, long offset)
                            ? base + startOf(roomOf(array), side) + offset
                            : KernelArguments.bitsOf((Number) argument);
        }
        return words;
    }
}
