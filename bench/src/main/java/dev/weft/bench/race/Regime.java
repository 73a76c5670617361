package dev.weft.bench.race;

import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How warm Weft is when a race times it.
 *
 * @param warmUps the seconds of use after which each workload is timed, or none to wait for the compiler
 * @param workloadsPerJvm how many share a fresh JVM, or null to run all in this one
 */
public record Regime(List<Double> warmUps, @Nullable Integer workloadsPerJvm) {
    private static final int MOST_SECONDS = 3600;

    public Regime {
        for (double seconds : warmUps) {
            if (!(seconds >= 0 && seconds <= MOST_SECONDS)) {
                throw new IllegalArgumentException(
                        "--warm-up must be 0 to " + MOST_SECONDS + " seconds, not " + seconds);
            }
        }
        if (workloadsPerJvm != null && workloadsPerJvm < 1) {
            throw new IllegalArgumentException("--per-jvm must be at least 1, not " + workloadsPerJvm);
        }
        warmUps = warmUps.stream().sorted().distinct().toList();
    }

    Racer racer(Conditions conditions) {
        return workloadsPerJvm == null ? new LocalRacer(conditions) : new ForkedRacer(conditions, workloadsPerJvm);
    }

    List<Heat> heats(Workload workload, Racer racer, List<Peers> field) {
        return warmUps.isEmpty()
                ? List.of(Heat.run(workload, racer, field))
                : Heat.run(workload, racer, field, warmUps);
    }

    /** What to add to the line that describes the conditions. */
    String describe() {
        return workloadsPerJvm == null ? "" : "; " + workloadsPerJvm + " to a JVM";
    }
}
