package example;

/** Operations on sound, as 16-bit samples or as floats from -1 to 1. */
final class Audio {
    private Audio() {}

    static void mix(short[] first, short[] second, short[] out) {
        for (int i = 0; i < out.length; i++) {
            int sum = first[i] + second[i];
            if (sum > Short.MAX_VALUE) {
                sum = Short.MAX_VALUE;
            } else if (sum < Short.MIN_VALUE) {
                sum = Short.MIN_VALUE;
            }
            out[i] = (short) sum;
        }
    }

    /** Turns down whatever is louder than the threshold. */
    static void compress(float[] in, float[] out, float threshold, float ratio) {
        for (int i = 0; i < in.length; i++) {
            float sample = in[i];
            if (sample > threshold) {
                sample = threshold + (sample - threshold) * ratio;
            } else if (sample < -threshold) {
                sample = -threshold + (sample + threshold) * ratio;
            }
            out[i] = sample;
        }
    }

    static void toPcm(float[] in, short[] out) {
        for (int i = 0; i < in.length; i++) {
            out[i] = (short) (Math.max(-1f, Math.min(1f, in[i])) * Short.MAX_VALUE);
        }
    }

    static int peak(short[] samples) {
        int peak = 0;
        for (short sample : samples) {
            peak = Math.max(peak, Math.abs(sample));
        }
        return peak;
    }
}
