package dev.weft.memory.file;

import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;

/** Joins the files of a split GGUF model. Each states its place in its metadata, and their names differ in that alone. */
public final class GgufParts {
    /** @param index from 0 */
    private record Place(long index, long count, long tensors) {
        static Place of(GgufFile file) throws IOException {
            try {
                // A model that was merged again has a count of 0, and its other two keys are stale.
                long count = GgufFile.integer(file.metadata(), "split.count", 0, 0);
                if (count <= 1) {
                    return new Place(0, 1, -1);
                }
                long index = GgufFile.integer(file.metadata(), "split.no", 0, -1);
                if (index < 0 || index >= count) {
                    throw new IOException("it is one of " + count + " parts, but has no split.no below that");
                }
                return new Place(index, count, GgufFile.integer(file.metadata(), "split.tensors.count", 0, -1));
            } catch (IOException e) {
                throw FileErrors.of("read", file.path(), e);
            }
        }

        String suffix() {
            return String.format(Locale.ROOT, "-%05d-of-%05d", index + 1, count);
        }

        @Override
        public String toString() {
            return "part " + (index + 1) + " of " + count;
        }
    }

    private GgufParts() {}

    /** Maps the model that a file is, or is a part of. It has the metadata of its first part. */
    public static GgufFile mapWhole(Path path, Arena arena) throws IOException {
        GgufFile given = GgufFile.map(path, arena);
        Place place = Place.of(given);
        if (place.count() == 1) {
            return given;
        }
        GgufFile first = part(given, place, 0, arena);
        SequencedMap<String, GgufTensor> tensors = new LinkedHashMap<>(first.tensors());
        for (long index = 1; index < place.count(); index++) {
            GgufFile part = part(given, place, index, arena);
            for (Map.Entry<String, GgufTensor> each : part.tensors().entrySet()) {
                if (tensors.put(each.getKey(), each.getValue()) != null) {
                    throw refusal(part, "an earlier part also has the tensor " + Quotes.quote(each.getKey()));
                }
            }
        }
        if (place.tensors() >= 0 && place.tensors() != tensors.size()) {
            throw refusal(
                    given,
                    "the model should have " + place.tensors() + " tensors, and its parts have " + tensors.size());
        }
        return new GgufFile(path, first.version(), first.order(), first.metadata(), tensors);
    }

    private static GgufFile part(GgufFile given, Place place, long index, Arena arena) throws IOException {
        if (index == place.index()) {
            return given;
        }
        Place wanted = new Place(index, place.count(), place.tensors());
        Path path = sibling(given, place, wanted);
        GgufFile part;
        try {
            part = GgufFile.map(path, arena);
        } catch (NoSuchFileException e) {
            NoSuchFileException missing = new NoSuchFileException(
                    path.toString(), null, "cannot read: " + wanted + " of the model is missing");
            missing.initCause(e);
            throw missing;
        }
        Place found = Place.of(part);
        if (found.index() != index || found.count() != place.count()) {
            throw refusal(part, "it is named as " + wanted + ", but its header says " + found);
        }
        if (found.tensors() != place.tensors() || part.order() != given.order()) {
            throw refusal(part, "its byte order or its split.tensors.count differs from that of " + place);
        }
        return part;
    }

    private static Path sibling(GgufFile given, Place place, Place wanted) throws IOException {
        String name = String.valueOf(given.path().getFileName());
        int at = name.lastIndexOf(place.suffix());
        if (at < 0) {
            throw refusal(
                    given,
                    "it is " + place + " of a model, and the others cannot be found unless its name ends in "
                            + place.suffix() + ".gguf");
        }
        return given.path()
                .resolveSibling(name.substring(0, at)
                        + wanted.suffix()
                        + name.substring(at + place.suffix().length()));
    }

    private static IOException refusal(GgufFile file, String cause) {
        return FileErrors.of("read", file.path(), new IOException(cause));
    }
}
