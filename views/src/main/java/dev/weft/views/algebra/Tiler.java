package dev.weft.views.algebra;

import java.util.Arrays;
import java.util.List;

/**
 * What a layout is composed with, divided by or multiplied by. A {@link NestedLayout} acts on the layout as a whole.
 * A tiler {@linkplain #byMode(Tiler...) by mode}, which prints as {@code <2:1,4:2>}, holds one for each of its leading
 * modes, and leaves the others alone. Tilers are immutable values, nested at most 64 deep.
 */
public sealed interface Tiler permits NestedLayout, ByMode, NoTiler {
    /**
     * Returns the tiler that applies each of these to the mode in its place.
     *
     * @throws IllegalArgumentException if tilers would nest more than 64 deep, or have more than 2^20 entries in all
     */
    static Tiler byMode(Tiler... tilers) {
        return ByMode.of(List.of(tilers));
    }

    /**
     * Returns the tiler by mode for tiles of these sizes: {@code tiles(2, 4)} is {@code <2:1,4:1>}.
     *
     * @throws IllegalArgumentException if a size is negative
     */
    static Tiler tiles(long... sizes) {
        return ByMode.of(Arrays.stream(sizes)
                .<Tiler>mapToObj(size -> NestedLayout.strided(size, 1))
                .toList());
    }

    /** Returns the tiler that leaves its mode alone. It prints as {@code _}. */
    static Tiler none() {
        return NoTiler.INSTANCE;
    }

    /**
     * Reads a {@linkplain NestedLayout#parse layout}, {@code _} or {@code None}, or tilers between {@code <} and {@code
     * >}, as in {@code <2, _, (2,2):(4,1)>}. A tuple with no strides after it is a tiler by mode too, as in CuTe:
     * {@code (2,4)} is {@code <2:1,4:1>}.
     *
     * @throws IllegalArgumentException with the place, if the text is anything else
     */
    static Tiler parse(String text) {
        return Parser.tiler(text);
    }
}
