package dev.weft.bench.tune;

import dev.weft.bench.timing.Turns;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a candidate did against the value that it would replace.
 *
 * @param speedUp the median over the rounds of the geometric mean over the probes
 * @param beyondNoise whether the gain is worth having, is steady from round to round, and costs no probe much
 */
record Gain(double speedUp, boolean beyondNoise) {
    private static final double WORTH_HAVING = 1.03;
    private static final double WORST_PROBE = 0.9;
    private static final double STANDARD_ERRORS = 3;

    /** From the speed-up in each round, for each probe. */
    static Gain of(List<double[]> probes) {
        int rounds = probes.getFirst().length;
        double[] logs = IntStream.range(0, rounds)
                .mapToDouble(
                        round -> Math.log(Turns.geometricMean(probes.stream().mapToDouble(probe -> probe[round]))))
                .toArray();
        double mean = Arrays.stream(logs).sum() / rounds;
        double variance =
                Arrays.stream(logs).map(log -> (log - mean) * (log - mean)).sum() / (rounds - 1);
        double speedUp = Math.exp(Turns.median(logs));
        return new Gain(
                speedUp,
                speedUp >= WORTH_HAVING
                        && mean > STANDARD_ERRORS * Math.sqrt(variance / rounds)
                        && probes.stream().allMatch(probe -> Turns.median(probe) >= WORST_PROBE));
    }
}
