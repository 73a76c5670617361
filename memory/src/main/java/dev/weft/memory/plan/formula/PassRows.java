package dev.weft.memory.plan.formula;

import static dev.weft.memory.kernel.formula.Routine.SHORTEST_ROW;

import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.tile.Extents;
import java.util.ArrayList;
import java.util.List;

/** One way to walk a pass over a tile. Its rows are the axes from {@code first} on, once {@code along} has become the last. */
final class PassRows {
    /** The rows of a turned pass lie a multiple of this apart, so that tiles of any size give later kernels one key. */
    private static final int TURNED_ROW = 9 * SHORTEST_ROW;

    /** In the order of this walk, as are all the places here. */
    final long[] extents;

    /** The inputs, and then the target if the pass writes it. */
    final List<Place> given = new ArrayList<>();

    final int columns;

    /** The fewest bytes of an element that the routine can use in place. */
    final int narrowest;

    private final int along;
    private final int first;

    PassRows(long[] sizes, List<Place> places, long fewestColumns, int narrowest, int along, boolean gathers) {
        this.along = along;
        this.extents = Place.swapped(sizes, along, sizes.length - 1);
        for (Place place : places) {
            given.add(gathers ? turned(place).gathered() : turned(place));
        }
        this.first = firstColumn(extents, fewestColumns, given, narrowest);
        this.narrowest = narrowest;
        this.columns = (int) Extents.size(extents, first, extents.length);
    }

    /** The first of the last axes that make a row: enough for the fewest columns, and then all that cost no further copy. */
    static int firstColumn(long[] extents, long fewest, List<Place> places, int narrowest) {
        int first = extents.length - 1;
        while (first > 0 && Extents.size(extents, first, extents.length) < fewest) {
            first--;
        }
        for (; first > 0; first--) {
            for (Place place : places) {
                boolean joins = place.isUniform(extents, first)
                        ? place.isUniform(extents, first - 1)
                        : place.isUsable(extents, first, narrowest)
                                ? place.isUsable(extents, first - 1, narrowest)
                                : place.strides()[first - 1] != 0;
                if (!joins && extents[first - 1] > 1) {
                    return first;
                }
            }
        }
        return 0;
    }

    /** From the region's order of axes to this walk's, or back. */
    Place turned(Place place) {
        return place.swapped(along, extents.length - 1);
    }

    boolean repeats(Place place) {
        return place.isUniform(extents, first);
    }

    /** A row that is shorter than a vector runs on past its end, for which only a buffer has room. */
    boolean canRead(Place input) {
        return input.isUsable(extents, first, narrowest)
                && (repeats(input) || columns >= SHORTEST_ROW || input.operand() == Place.SCRATCH);
    }

    /** The last vector of a row slides back, and must not read what the one before it has written. */
    boolean canWrite(Place target, boolean inPlace) {
        return (inPlace ? columns % SHORTEST_ROW == 0 : columns >= SHORTEST_ROW)
                && target.isUsable(extents, first, narrowest);
    }

    /** The part of an input that must be copied if it cannot be read. */
    long[] distinctOf(Place input) {
        long[] distinct = extents.clone();
        for (int axis = 0; axis < (repeats(input) ? extents.length : first); axis++) {
            distinct[axis] = input.strides()[axis] == 0 ? 1 : extents[axis];
        }
        return distinct;
    }

    /** The elements that are copied before the pass can start. */
    long staged() {
        long count = 0;
        for (Place input : given) {
            count += canRead(input) ? 0 : Extents.size(distinctOf(input), 0, extents.length);
        }
        return count;
    }

    /** The extents to lay out a buffer of so many positions with. */
    long[] padded(long[] sizes) {
        long[] padded = sizes.clone();
        if (along < sizes.length - 1 && first == sizes.length - 1 && sizes[first] > 1) {
            padded[first] = Math.ceilDiv(sizes[first], TURNED_ROW) * TURNED_ROW;
        }
        return padded;
    }

    Sweep sweep(List<Place> places) {
        List<Sweep.Outer> loops = new ArrayList<>();
        for (int axis = 0; axis < first; axis++) {
            long[] strides = new long[places.size()];
            for (int port = 0; port < strides.length; port++) {
                strides[port] = places.get(port).strides()[axis];
            }
            if (extents[axis] > 1) {
                loops.add(new Sweep.Outer((int) extents[axis], strides));
            }
        }
        return new Sweep(loops, Math.max(columns, SHORTEST_ROW));
    }
}
