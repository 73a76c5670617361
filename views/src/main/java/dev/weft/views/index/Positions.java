package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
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
        return map(layer, layer.sourceShape(), position, source);
    }

    /** The same for a layer whose source has this shape. */
    static boolean map(Layout layer, Shape sourceShape, long[] position, long[] source) {
        if (!layer.toSourceChecked(position, source)) {
            return false;
        }
        if (!sourceShape.contains(source)) {
            throw new IndexOutOfBoundsException("layout " + layer + " maps " + Arrays.toString(position) + " to "
                    + Arrays.toString(source) + ", outside its source " + sourceShape);
        }
        return true;
    }

    /** What a masked position reads as. A null must not pass, since it stands for a position that is not masked. */
    static Number fillAt(Layout layer, long[] position) {
        Number fill = layer.fillAt(position);
        if (fill == null) {
            throw new NullPointerException(
                    "layout " + layer + " masks " + Arrays.toString(position) + ", and its fill is null");
        }
        return fill;
    }

    @Override
    public void close() {
        borrowed = false;
    }
}
