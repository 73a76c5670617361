package dev.weft.views.mesh;

import dev.weft.views.Shape;

/** The split of a tensor's axis by one axis of a mesh. It divides what earlier cuts left of each section. */
final class Cut {
    private final int ways;
    private final int meshStride;
    private final long[] bounds;
    private final long unit;
    private final boolean repeats;

    /** The mesh axis has {@code ways} ranks, which lie {@code meshStride} apart in the mesh's row-major order. */
    Cut(Placement placement, Shape tensor, int ways, int meshStride) {
        this.ways = ways;
        this.meshStride = meshStride;
        this.bounds = placement.bounds(tensor);
        this.unit = placement.unit();
        this.repeats = placement.hasRepeats();
        if (placement.hasEvenParts()) {
            requireEvenParts();
        }
    }

    private void requireEvenParts() {
        for (int section = 0; section < bounds.length - 1; section++) {
            long units = (bounds[section + 1] - bounds[section]) / unit;
            if (units % ways != 0 && !(repeats && ways % units == 0)) {
                throw new IllegalArgumentException(ways + " ranks cannot share " + units
                        + (unit == 1 ? " indices" : " whole units of " + unit) + " evenly");
            }
        }
    }

    int ways() {
        return ways;
    }

    int meshStride() {
        return meshStride;
    }

    long unit() {
        return unit;
    }

    boolean repeats() {
        return repeats;
    }

    /** What the rank at this coordinate of the mesh axis keeps. */
    Ranges part(Ranges held, int coordinate) {
        long[] from = new long[bounds.length - 1];
        long[] until = new long[from.length];
        for (int section = 0; section < from.length; section++) {
            long first = held.countBelow(bounds[section]);
            long units = (held.countBelow(bounds[section + 1]) - first) / unit;
            long chunk = Math.ceilDiv(units, ways);
            int turn = coordinate / copies(section);
            // Comparing first keeps the product from overflowing on an axis of nearly 2^63.
            long skipped = chunk == 0 || turn > units / chunk ? units : turn * chunk;
            from[section] = first + skipped * unit;
            until[section] = from[section] + Math.min(chunk, units - skipped) * unit;
        }
        return held.keep(from, until);
    }

    /** The first coordinate whose part has this index, which must be held. */
    int coordinateOf(Ranges held, long index) {
        int section = Ranges.floor(bounds, index);
        long first = held.countBelow(bounds[section]);
        long units = (held.countBelow(bounds[section + 1]) - first) / unit;
        return (int) ((held.countBelow(index) - first) / unit / Math.ceilDiv(units, ways)) * copies(section);
    }

    /** How many neighbouring coordinates hold this index. */
    int copiesAt(long index) {
        return copies(Ranges.floor(bounds, index));
    }

    /** A cut that repeats is the only one on its axis, so it finds its sections whole. */
    private int copies(int section) {
        long units = (bounds[section + 1] - bounds[section]) / unit;
        return repeats && units > 0 && units < ways ? (int) (ways / units) : 1;
    }

    /** Where a run around an index must start. The sections of a cut that repeats have different holders. */
    long earliestStart(long index) {
        return repeats ? bounds[Ranges.floor(bounds, index)] : 0;
    }

    /** Where such a run must end. */
    long latestEnd(long index) {
        return repeats ? bounds[Ranges.floor(bounds, index) + 1] : Long.MAX_VALUE;
    }
}
