package dev.weft.bench.race;

import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Workload;
import java.util.List;

/** Weft's side of a race, in this JVM or in others. */
public interface Racer extends AutoCloseable {
    /**
     * Checks a workload's first call and warms it up, after letting go of the workload before.
     *
     * @param warmUps the seconds of use after which to time it, in rising order. With none, it is used until the
     *     compiler is done.
     */
    Start start(Workload workload, List<Double> warmUps);

    @Override
    void close();

    /**
     * A workload that is ready for its turns.
     *
     * @param digest of its first result
     * @param seconds of one call after each warm-up
     */
    record Start(Digest digest, List<Double> seconds, Turns.Rival rival) {}
}
