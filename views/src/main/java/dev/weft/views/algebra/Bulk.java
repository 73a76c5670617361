package dev.weft.views.algebra;

import java.util.List;
import java.util.function.Function;

/**
 * How large a tuple or a tiler is when written out. Entries can be shared, so that 60 calls would make a tuple of 2^60
 * integers, which nothing could print, compare or hash.
 *
 * @param depth how deep its brackets nest
 * @param entries its entries at all depths, a shared one each time that it occurs
 */
record Bulk(int depth, int entries) {
    /** Tuples are walked by recursion, and this depth fits any stack. */
    static final int MAX_DEPTH = 64;

    static final String TOO_DEEP = "nesting is past the limit of " + MAX_DEPTH;
    /** So many entries are still printed, compared or hashed in a fraction of a second. */
    static final int MAX_ENTRIES = 1 << 20;

    static final Bulk NONE = new Bulk(0, 0);

    /** The bulk of a bracket around these items, which must be within the limits. */
    static <T> Bulk around(List<T> items, Function<T, Bulk> measure) {
        int deepest = 0;
        long entries = items.size();
        for (T item : items) {
            Bulk bulk = measure.apply(item);
            deepest = Math.max(deepest, bulk.depth);
            entries += bulk.entries;
        }
        if (deepest == MAX_DEPTH) {
            throw new IllegalArgumentException(TOO_DEEP);
        }
        if (entries > MAX_ENTRIES) {
            throw new IllegalArgumentException(entries + " entries in all are past the limit of " + MAX_ENTRIES);
        }
        return new Bulk(deepest + 1, (int) entries);
    }
}
