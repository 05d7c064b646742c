package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;

/** The lanes of one value, each in the form of {@link Scalar#wrap}, or poison. A scalar has one. */
final class Register {
    final Scalar element;
    final long[] bits;
    final boolean[] poison;

    Register(Type type, int vscale) {
        int count = type instanceof Type.Wide wide ? wide.lanes().count(vscale) : 1;
        element = type.element();
        bits = new long[count];
        poison = new boolean[count];
    }

    int size() {
        return bits.length;
    }

    void set(int lane, long value, boolean isPoison) {
        bits[lane] = element.wrap(value);
        poison[lane] = isPoison;
    }

    void copy(int lane, Register source, int sourceLane) {
        bits[lane] = source.bits[sourceLane];
        poison[lane] = source.poison[sourceLane];
    }

    /** Fills as many lanes as the smaller of the two has left. */
    void copyFrom(int lane, Register source, int sourceLane) {
        int count = Math.min(size() - lane, source.size() - sourceLane);
        System.arraycopy(source.bits, sourceLane, bits, lane, count);
        System.arraycopy(source.poison, sourceLane, poison, lane, count);
    }

    void fill(long value, boolean isPoison) {
        for (int lane = 0; lane < size(); lane++) {
            set(lane, value, isPoison);
        }
    }

    boolean hasPoison() {
        for (boolean lane : poison) {
            if (lane) {
                return true;
            }
        }
        return false;
    }

    /** A lane for a use that poison must not reach. */
    long defined(int lane, String use) {
        if (poison[lane]) {
            throw new UndefinedBehaviour(
                    "poison reaches " + use + (size() > 1 ? " in lane " + lane : ""));
        }
        return bits[lane];
    }
}
