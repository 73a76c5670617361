package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Any small pattern that repeats along a dense target: a reversal, a small stride, an interleave, a de-interleave, a
 * swap of channels. A step loads the source vectors that it needs, and picks each target vector out of them.
 *
 * @param cell for each target line, where the elements of one column come from, in the order of the target
 * @param sourceStep the bytes from one column to the next in the source
 * @param columns makes whole vectors on each target line, and spans at least a vector on each source line
 */
public record ShuffleRecipe(int bits, int width, List<List<Place>> cell, int sourceStep, int columns)
        implements Shuffling {
    /** A byte on a source line. */
    public record Place(int line, int offset) {}

    /** One lane of the source vector that starts at a place. */
    public record Pick(Place vector, int lane) {}

    @Override
    public void write(Program step, Sink sink) {
        Species species = Species.forShuffling(width, bits);
        List<List<Pick>> lines =
                IntStream.range(0, cell.size()).mapToObj(this::picks).toList();
        Picker picker = new Picker(step, species, lines);
        for (int lane = 0; lane < lines.getFirst().size(); lane += species.count()) {
            for (int line = 0; line < lines.size(); line++) {
                Value gathered = picker.gather(lines.get(line).subList(lane, lane + species.count()));
                sink.accept(gathered, line, (long) lane * species.lane().bytes);
            }
        }
    }

    public int laneBytes() {
        return Species.forShuffling(width, bits).lane().bytes;
    }

    /** The source of each lane that a step writes on a target line. */
    public List<Pick> picks(int line) {
        Species species = Species.forShuffling(width, bits);
        int laneBytes = species.lane().bytes;
        Loads loads = new Loads(species);
        List<Pick> picks = new ArrayList<>();
        for (int offset = 0; offset < columns * cell.get(line).size() * width; offset += laneBytes) {
            Place place = origin(line, offset);
            int start = loads.startOf(place);
            picks.add(new Pick(new Place(place.line(), start), (place.offset() - start) / laneBytes));
        }
        return picks;
    }

    /** Where a byte of a target line comes from. */
    private Place origin(int line, int offset) {
        List<Place> elements = cell.get(line);
        int element = offset / width;
        Place place = elements.get(element % elements.size());
        return new Place(place.line(), place.offset() + element / elements.size() * sourceStep + offset % width);
    }

    /** The fewest vectors that cover what a step reads. None reaches past the step's last element on its line. */
    private final class Loads {
        private final Map<Integer, TreeSet<Integer>> starts = new HashMap<>();

        Loads(Species species) {
            List<Place> places = cell.stream().flatMap(List::stream).toList();
            for (int line : places.stream().mapToInt(Place::line).distinct().toArray()) {
                int[] offsets = places.stream()
                        .filter(place -> place.line() == line)
                        .flatMapToInt(place ->
                                IntStream.range(0, columns).map(column -> place.offset() + column * sourceStep))
                        .toArray();
                Arrays.sort(offsets);
                int latest = offsets[offsets.length - 1] + width - species.byteSize();
                TreeSet<Integer> chosen = new TreeSet<>();
                for (int offset : offsets) {
                    if (chosen.isEmpty() || offset >= chosen.getLast() + species.byteSize()) {
                        chosen.add(Math.min(offset, latest));
                    }
                }
                starts.put(line, chosen);
            }
        }

        /** The start of the first vector that holds this byte. */
        int startOf(Place place) {
            TreeSet<Integer> line = Objects.requireNonNull(starts.get(place.line()));
            return Objects.requireNonNull(line.higher(place.offset() - bits / Byte.SIZE));
        }
    }

    /** What the shuffle does, in words. */
    public String pattern() {
        long sourceLines =
                cell.getFirst().stream().mapToInt(Place::line).distinct().count();
        String kind;
        if (cell.size() > 1 || sourceLines > 1) {
            kind = cell.size() > 1
                    ? "de-interleave of " + cell.size() + " channels"
                    : "interleave of " + sourceLines + " channels";
        } else if (cell.getFirst().size() > 1) {
            kind = "shuffle of " + cell.getFirst().size() + " channels";
        } else {
            kind = sourceStep == -width ? "reversal" : "gather at stride " + sourceStep / width;
        }
        return kind + " of " + width + "-byte elements";
    }

    @Override
    public String toString() {
        return "vector " + pattern() + ", " + bits + " bits";
    }
}
