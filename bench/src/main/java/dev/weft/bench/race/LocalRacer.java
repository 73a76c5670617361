package dev.weft.bench.race;

import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Op;
import dev.weft.bench.workload.Workload;
import java.lang.foreign.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weft in this JVM. */
public final class LocalRacer implements Racer {
    private final Conditions conditions;
    private @Nullable Arena arena;

    public LocalRacer(Conditions conditions) {
        this.conditions = conditions;
    }

    @Override
    public Start start(Workload workload, List<Double> warmUps) {
        close();
        arena = Arena.ofShared();
        Job job = conditions.prepare(workload, arena);
        Digest digest = Digest.of(workload, job.result());
        Turns.Rival rival = Turns.of(job.call());
        // The kernel may change as it warms up. Only an add gives another result each time.
        Runnable check = () -> {
            if (workload.op() != Op.ADD && Job.crc32(job.result()) != digest.crc32()) {
                throw new IllegalStateException(workload.id() + ": wrong result: a later call differs from the first");
            }
        };
        if (warmUps.isEmpty()) {
            Turns.warmUp(rival);
            check.run();
            return new Start(digest, List.of(), rival);
        }
        List<Double> seconds = Turns.afterUse(rival, warmUps, check);
        Turns.awaitIdle();
        return new Start(digest, seconds, rival);
    }

    @Override
    public void close() {
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}
