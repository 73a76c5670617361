package dev.weft.bench.race;

import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How warm Weft is when a race times it.
 *
 * @param warmUps the seconds of use after which each workload is timed, or none to wait for the compiler
 * @param workloadsPerJvm how many share a fresh JVM, or null for all
 * @param forks in how many JVMs each is timed. A single one for all workloads is this JVM.
 */
public record Regime(List<Double> warmUps, @Nullable Integer workloadsPerJvm, int forks) {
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

    /** One for each fork. */
    List<Racer> racers(Conditions conditions) {
        if (forks == 1 && workloadsPerJvm == null) {
            return List.of(new LocalRacer(conditions));
        }
        int perJvm = workloadsPerJvm == null ? Integer.MAX_VALUE : workloadsPerJvm;
        return Stream.<Racer>generate(() -> new ForkedRacer(conditions, perJvm))
                .limit(forks)
                .toList();
    }

    /** For each warm-up, the heat of the median fork. */
    List<Heat> heats(Workload workload, List<Racer> racers, List<Peers> field) {
        List<List<Heat>> byFork =
                racers.stream().map(racer -> heats(workload, racer, field)).toList();
        return IntStream.range(0, byFork.getFirst().size())
                .mapToObj(k ->
                        Heat.median(byFork.stream().map(heats -> heats.get(k)).toList()))
                .toList();
    }

    private List<Heat> heats(Workload workload, Racer racer, List<Peers> field) {
        return warmUps.isEmpty()
                ? List.of(Heat.run(workload, racer, field))
                : Heat.run(workload, racer, field, warmUps);
    }

    /** What to add to the line that describes the conditions. */
    String describe() {
        return (workloadsPerJvm == null ? "" : "; " + workloadsPerJvm + " to a JVM")
                + (forks == 1 ? "" : "; the median of " + forks + " forks");
    }
}
