package dev.weft.memory.kernel;

import dev.weft.memory.kernel.Instruction.Value;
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
        implements Recipe {
    /** A byte on a source line. */
    public record Place(int line, int offset) {}

    @Override
    public void write(Program step) {
        Species species = Species.forShuffling(width, bits);
        int laneBytes = species.lane().bytes;
        Loads loads = new Loads(species);
        int lineBytes = columns * cell.getFirst().size() * width;
        for (int start = 0; start < lineBytes; start += species.byteSize()) {
            for (int line = 0; line < cell.size(); line++) {
                List<Pick> picks = new ArrayList<>();
                for (int lane = 0; lane < species.count(); lane++) {
                    Place place = origin(line, start + lane * laneBytes);
                    int loaded = loads.startOf(place);
                    picks.add(
                            new Pick(step.load(species, place.line(), loaded), (place.offset() - loaded) / laneBytes));
                }
                step.store(gather(step, picks), line, start);
            }
        }
    }

    /** Where a byte of a target line comes from. */
    private Place origin(int line, int offset) {
        List<Place> elements = cell.get(line);
        int element = offset / width;
        Place place = elements.get(element % elements.size());
        return new Place(place.line(), place.offset() + element / elements.size() * sourceStep + offset % width);
    }

    /** One lane of a loaded vector. */
    private record Pick(Value vector, int lane) {}

    /** Vectors whose wanted lanes do not collide are blended first, and then share one permute. */
    private static Value gather(Program step, List<Pick> picks) {
        List<Value> waiting =
                new ArrayList<>(picks.stream().map(Pick::vector).distinct().toList());
        Value result = null;
        while (!waiting.isEmpty()) {
            List<Value> group = new ArrayList<>(List.of(waiting.removeFirst()));
            Value merged = group.getFirst();
            long used = lanesOf(merged, picks);
            for (Value other : List.copyOf(waiting)) {
                long lanes = lanesOf(other, picks);
                if ((used & lanes) == 0) {
                    merged = step.blend(merged, other, lane -> (lanes >>> lane & 1) != 0);
                    used |= lanes;
                    group.add(other);
                    waiting.remove(other);
                }
            }
            Value placed = step.permute(
                    merged,
                    lane -> group.contains(picks.get(lane).vector())
                            ? picks.get(lane).lane()
                            : lane);
            result = result == null
                    ? placed
                    : step.blend(
                            result,
                            placed,
                            lane -> group.contains(picks.get(lane).vector()));
        }
        return Objects.requireNonNull(result);
    }

    private static long lanesOf(Value vector, List<Pick> picks) {
        long lanes = 0;
        for (Pick pick : picks) {
            lanes |= pick.vector().equals(vector) ? 1L << pick.lane() : 0;
        }
        return lanes;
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

    @Override
    public String toString() {
        long sourceLines =
                cell.getFirst().stream().mapToInt(Place::line).distinct().count();
        String pattern = cell.size() > 1
                ? "de-interleave of " + cell.size() + " channels"
                : sourceLines > 1
                        ? "interleave of " + sourceLines + " channels"
                        : cell.getFirst().size() > 1
                                ? "shuffle of " + cell.getFirst().size() + " channels"
                                : sourceStep == -width ? "reversal" : "gather at stride " + sourceStep / width;
        return "vector " + pattern + " of " + width + "-byte elements, " + bits + " bits";
    }
}
