package dev.weft.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Jazzer calls, by these names. */
public final class Entry {
    private static @Nullable Target target;

    private Entry() {}

    /** Makes the target that the one argument names, and adds its seeds to the corpus. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        target = Target.named(arguments[0], Files.createTempDirectory(arguments[0]));
        Path corpus = Path.of(System.getProperty(Campaign.CORPUS_PROPERTY));
        int count = 0;
        for (Seed seed : Seed.of(target, Path.of(System.getProperty(Campaign.SEEDS_PROPERTY)))) {
            Files.write(corpus.resolve("seed-" + count++), seed.input());
        }
    }

    /** Runs one input. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Objects.requireNonNull(target).accepts(input);
    }
}
