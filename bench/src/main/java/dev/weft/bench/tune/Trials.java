package dev.weft.bench.tune;

import dev.weft.memory.machine.Knob;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** Times a probe under several sets of knobs, which take turns. */
public interface Trials {
    /**
     * Returns the seconds of one call, for each set and each round.
     *
     * @throws TimeoutException once the budget is spent
     */
    double[][] seconds(Probe probe, List<Map<Knob, Integer>> rivals) throws TimeoutException;
}
