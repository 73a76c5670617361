package dev.weft.memory.file;

import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tensors of one safetensors file, or of all that an index names.
 *
 * @param origin the file or the index
 * @param files the file that holds each tensor, in the order of the files' names and then of their data
 */
public record Checkpoint(Origin origin, SequencedMap<String, SafetensorsFile> files, Map<String, String> metadata) {
    private static final String SUFFIX = ".safetensors";
    private static final Pattern ONE_OF_SEVERAL = Pattern.compile("-\\d+-of-(?!0*1\\.)\\d+\\.[^.]*$");
    private static final Pattern OF_A_RANK = Pattern.compile("shard-(\\d+)-model-\\d+-of-\\d+\\.safetensors");
    private static final int LISTED_CANDIDATES = 4;

    /** Maps a file, an index, or the one checkpoint in a folder. Every exception names the file that is at fault. */
    public static Checkpoint map(Path path, Arena arena) throws IOException {
        Path file = Files.isDirectory(path) ? onlyCheckpointIn(path) : path;
        if (!isIndex(file)) {
            return of(SafetensorsFile.map(file, arena));
        }
        SafetensorsIndex index = SafetensorsIndex.read(file);
        List<SafetensorsFile> parts = new ArrayList<>();
        for (String part : new TreeSet<>(index.parts().values())) {
            parts.add(SafetensorsFile.map(file.resolveSibling(part), arena));
        }
        // A part may still hold what the index has sent to a newer one, or no longer lists.
        Checkpoint checkpoint = of(Origin.of(file), parts, (part, name) -> {
            String listed = index.parts().get(name);
            return listed != null && file.resolveSibling(listed).equals(part.path());
        });
        try {
            index.requireAllOf(checkpoint.files.keySet());
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
        return checkpoint;
    }

    public static Checkpoint of(SafetensorsFile file) {
        return of(file.origin(), List.of(file), (_, _) -> true);
    }

    private static Checkpoint of(
            Origin origin, List<SafetensorsFile> parts, BiPredicate<SafetensorsFile, String> counts) {
        SequencedMap<String, SafetensorsFile> files = new LinkedHashMap<>();
        Map<String, String> metadata = new LinkedHashMap<>();
        for (SafetensorsFile part : parts) {
            part.header().entries().keySet().stream()
                    .filter(name -> counts.test(part, name))
                    .forEach(name -> files.put(name, part));
            part.header().metadata().forEach(metadata::putIfAbsent);
        }
        return new Checkpoint(
                origin, Collections.unmodifiableSequencedMap(files), Collections.unmodifiableMap(metadata));
    }

    public Path path() {
        return origin.file();
    }

    public SafetensorsFile fileOf(String name) {
        return Names.find(origin, files, name);
    }

    /** Whether {@link #map} takes a file for an index. */
    public static boolean isIndex(Path file) {
        return endsWith(file, ".json");
    }

    /** The number of the rank, if the name is one that PyTorch gives to a file of one rank's chunks. */
    public static Optional<String> rankOf(Path file) {
        Matcher name = OF_A_RANK.matcher(nameOf(file));
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    /** The safetensors files in a folder, sorted. */
    public static List<Path> filesIn(Path folder) throws IOException {
        return named(folder, SUFFIX);
    }

    public static List<Path> indexesIn(Path folder) throws IOException {
        return named(folder, SafetensorsIndex.SUFFIX);
    }

    private static Path onlyCheckpointIn(Path folder) throws IOException {
        List<Path> files = filesIn(folder);
        List<Path> indexes = indexesIn(folder);
        if (indexes.size() == 1) {
            requireNoRival(indexes.getFirst(), files, folder);
        } else if (indexes.isEmpty()) {
            requireWholeFiles(files, folder);
        }
        List<Path> found = indexes.isEmpty() ? files : indexes;
        if (found.size() > 1) {
            throw refusal(
                    folder,
                    "has " + found.size() + " checkpoints; name one, such as "
                            + found.stream()
                                    .limit(LISTED_CANDIDATES)
                                    .map(Checkpoint::quoted)
                                    .collect(Collectors.joining(" or ")));
        }
        return found.getFirst();
    }

    private static void requireWholeFiles(List<Path> files, Path folder) throws IOException {
        if (files.isEmpty()) {
            throw refusal(folder, "has no *" + SafetensorsIndex.SUFFIX + " and no *" + SUFFIX);
        }
        if (files.stream().anyMatch(file -> rankOf(file).isPresent())) {
            throw refusal(folder, "has a file for each rank of a PyTorch job; merge them with weft reshard");
        }
        if (ONE_OF_SEVERAL.matcher(nameOf(files.getFirst())).find()) {
            throw refusal(folder, "has the part " + quoted(files.getFirst()) + " and no index");
        }
    }

    /** Transformers reads model.safetensors in preference to an index, so either may be the stale one. */
    private static void requireNoRival(Path index, List<Path> files, Path folder) throws IOException {
        for (Path file : files) {
            String name = nameOf(file);
            if ((name.equalsIgnoreCase("model" + SUFFIX) || nameOf(index).equalsIgnoreCase(name + ".index.json"))
                    && !SafetensorsIndex.read(index).parts().containsValue(name)) {
                throw refusal(
                        folder,
                        "has both " + quoted(index) + " and " + quoted(file) + ", which that does not list; name one");
            }
        }
    }

    private static IOException refusal(Path folder, String state) {
        return FileErrors.of("read", folder, new IOException("the folder " + state));
    }

    private static String quoted(Path file) {
        return Quotes.quote(nameOf(file));
    }

    private static List<Path> named(Path folder, String suffix) throws IOException {
        try (Stream<Path> listing = Files.list(folder)) {
            // macOS leaves a hidden ._name beside each file that it copies to another file system.
            return listing.filter(file -> !nameOf(file).startsWith(".") && endsWith(file, suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileErrors.of("read", folder, e);
        }
    }

    private static boolean endsWith(Path file, String suffix) {
        return nameOf(file).toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
