package dev.weft.bench.race;

import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The workloads that {@code everyday.py} draws: from each seed, so many rounds of one workload a family. */
public record Everyday(List<Long> seeds, int rounds) {
    private static final int MOST_ROUNDS = 1000;

    public Everyday {
        if (rounds < 1 || rounds > MOST_ROUNDS) {
            throw new IllegalArgumentException("--rounds must be 1 to " + MOST_ROUNDS + ", not " + rounds);
        }
    }

    public static Everyday of(List<String> seeds, int rounds) {
        return new Everyday(seeds.stream().map(Everyday::seed).distinct().toList(), rounds);
    }

    private static long seed(String text) {
        if (!text.strip().matches("\\d{1,18}")) {
            throw new IllegalArgumentException(
                    "a seed is a whole number of up to 18 digits with no sign, not \"" + text + '"');
        }
        return Long.parseLong(text.strip());
    }

    public List<Workload> draw(String python) throws IOException {
        Object[] arguments = Stream.concat(Stream.of(rounds), seeds.stream()).toArray();
        try (Child child = Child.python(python, "everyday.py", arguments)) {
            return child.receiveAll().stream().map(Workload::parse).toList();
        }
    }
}
