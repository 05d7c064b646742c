package demo;

import dev.lanewise.runtime.MustVectorize;
import dev.lanewise.runtime.Reassociate;
import java.util.Arrays;

public class Sums {
    @MustVectorize
    @Reassociate
    static float sum(float[] values) {
        float total = 0;
        for (float value : values) {
            total += value;
        }
        return total;
    }

    public static void main(String[] arguments) {
        float[] values = new float[10000];
        Arrays.fill(values, 3);
        System.out.print(sum(values));
    }
}
