package dev.weft.bench.race;

import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.util.List;
import java.util.Map;

/** Weft as its own peer, in a fresh JVM for each workload. */
public final class WeftPeer implements Peers {
    public static final String NAME = "own JVM";

    private final Racer racer;

    public WeftPeer(Conditions conditions) {
        racer = new ForkedRacer(conditions, 1);
    }

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public Offer prepare(Workload workload) {
        Racer.Start start = racer.start(workload, List.of());
        return new Offer(List.of(new Form(NAME, "fresh", start.digest(), start.rival())), Map.of());
    }

    @Override
    public void close() {
        racer.close();
    }
}
