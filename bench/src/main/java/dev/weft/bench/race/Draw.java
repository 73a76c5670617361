package dev.weft.bench.race;

import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The workloads that a script draws: from each seed, so many rounds of one workload a family. */
public record Draw(String script, List<Long> seeds, int rounds) {
    private static final int MOST_ROUNDS = 1000;

    public Draw {
        if (rounds < 1 || rounds > MOST_ROUNDS) {
            throw new IllegalArgumentException("--rounds must be 1 to " + MOST_ROUNDS + ", not " + rounds);
        }
    }

    public static Draw of(String script, List<String> seeds, int rounds) {
        return new Draw(script, seeds.stream().map(Draw::seed).distinct().toList(), rounds);
    }

    private static long seed(String text) {
        if (!text.strip().matches("\\d{1,18}")) {
            throw new IllegalArgumentException(
                    "a seed is a whole number of up to 18 digits with no sign, not \"" + text + '"');
        }
        return Long.parseLong(text.strip());
    }

    public List<Workload> workloads(String python) throws IOException {
        Object[] arguments = Stream.concat(Stream.of(rounds), seeds.stream()).toArray();
        try (Child child = Child.python(python, script, arguments)) {
            return child.receiveAll().stream().map(Workload::parse).toList();
        }
    }
}
