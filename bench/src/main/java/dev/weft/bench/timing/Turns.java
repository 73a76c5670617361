package dev.weft.bench.timing;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Times rivals in turns, so that a change in the machine's speed falls on all alike. */
public final class Turns {
    /** About what C2 needs to compile a generated kernel. */
    public static final Duration WARM_UP = Duration.ofSeconds(1);

    private static final Duration TURN = Duration.ofMillis(30);
    private static final int ROUNDS = 5;

    private Turns() {}

    /** Something that can be timed, here or in another process. */
    public interface Rival {
        /** Calls the work for about this long and at least once, and returns the median seconds of a call. */
        double turn(Duration length);
    }

    public static Rival of(Runnable call) {
        return length -> {
            DoubleStream.Builder seconds = DoubleStream.builder();
            long first = System.nanoTime();
            long end;
            do {
                long start = System.nanoTime();
                call.run();
                end = System.nanoTime();
                seconds.add(Math.max(end - start, 1) / 1e9);
            } while (end - first < length.toNanos());
            return median(seconds.build().toArray());
        };
    }

    /** The median seconds of one call of each rival. */
    public static double[] race(List<Rival> rivals) {
        double[][] seconds = new double[rivals.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int k = 0; k < seconds.length; k++) {
                seconds[k][round] = rivals.get(k).turn(TURN);
            }
        }
        return Arrays.stream(seconds).mapToDouble(Turns::median).toArray();
    }

    public static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
    }
}
