package dev.weft.views.index;

import dev.weft.views.Layout;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A thread's spare position arrays, so that mapping through layers allocates nothing. A user's layout may call a chain
 * of its own, so each nested call borrows another set.
 */
final class Positions implements AutoCloseable {
    /** Weak, or every thread that once mapped a position would keep Weft's class loader from unloading. */
    private static final ThreadLocal<@Nullable WeakReference<Positions>> FIRST = new ThreadLocal<>();

    /** Two arrays for each rank from 0 on. */
    private final long[] @Nullable [] arrays = new long[2 * (Limits.MAX_RANK + 1)][];

    private @Nullable Positions nested;
    private boolean borrowed;
    private int turn;

    static Positions borrow() {
        WeakReference<Positions> known = FIRST.get();
        Positions free = known == null ? null : known.get();
        if (free == null) {
            free = new Positions();
            FIRST.set(new WeakReference<>(free));
        }
        while (free.borrowed) {
            if (free.nested == null) {
                free.nested = new Positions();
            }
            free = free.nested;
        }
        free.borrowed = true;
        return free;
    }

    /** An array of this length, and never the one that the last call gave. */
    long[] next(int rank) {
        turn ^= 1;
        long[] array = arrays[2 * rank + turn];
        if (array == null) {
            array = new long[rank];
            arrays[2 * rank + turn] = array;
        }
        return array;
    }

    /** Maps a position through one layer, and returns false if it is masked. A user's layer is not trusted. */
    static boolean map(Layout layer, long[] position, long[] source) {
        if (!layer.toSourceChecked(position, source)) {
            return false;
        }
        if (!layer.sourceShape().contains(source)) {
            throw new IndexOutOfBoundsException("layout " + layer + " maps " + Arrays.toString(position) + " to "
                    + Arrays.toString(source) + ", outside its source " + layer.sourceShape());
        }
        return true;
    }

    @Override
    public void close() {
        borrowed = false;
    }
}
