package dev.weft.views.index;

import dev.weft.views.index.Piecewise.Stretch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a map out as an {@link IndexTable}. */
final class Tabulation {
    private Tabulation() {}

    /**
     * The maps, innermost first, that equal these stages on the indices below {@code extent}. A table masks nothing, so
     * it sends a masked index past the source, where a map under it has one place for each fill.
     *
     * @param stages outermost first
     */
    static List<AxisMap> of(List<Stage> stages, int extent, long sourceExtent) {
        long[] table = new long[extent];
        List<Stretch> under = new ArrayList<>(List.of(new Stretch(0, sourceExtent, 0, 1, null)));
        Map<Number, Long> places = new HashMap<>();
        for (int index = 0; index < extent; index++) {
            long at = index;
            for (Stage stage : stages) {
                long next = stage.apply(at);
                if (next == AxisMap.MASKED) {
                    at = places.computeIfAbsent(stage.fillAt(at), fill -> newPlace(under, fill));
                    break;
                }
                at = next;
            }
            table[index] = at;
        }
        return places.isEmpty()
                ? List.of(new IndexTable(table))
                : List.of(new Piecewise(List.copyOf(under)), new IndexTable(table));
    }

    private static long newPlace(List<Stretch> stretches, Number fill) {
        long place = stretches.getLast().end();
        stretches.add(new Stretch(place, Math.incrementExact(place), 0, 0, fill));
        return place;
    }
}
