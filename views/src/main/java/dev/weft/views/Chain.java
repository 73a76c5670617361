package dev.weft.views;

import dev.weft.views.index.Layers;
import java.util.List;

/**
 * Layouts applied one after another. A chain has the shape of its outermost layer and the source of its innermost.
 *
 * <p>A position is in bounds only where it is in every layer, and reads as the fill of the outermost layer that masks
 * it. Chains of chains are flattened, so two with the same layers are equal, and no length overflows the stack. A layer
 * that maps a position outside its source makes the chain throw {@link IndexOutOfBoundsException}.
 */
public sealed interface Chain extends Layout permits Layers {
    /**
     * Returns the chain that maps a position through {@code outer} and then through {@code inner}.
     *
     * @throws IllegalArgumentException unless the source shape of {@code outer} is the shape of {@code inner}. A
     *     {@linkplain Layout#strided strided} layout also fits any longer view of rank 1.
     */
    static Chain of(Layout inner, Layout outer) {
        return Layers.of(inner, outer);
    }

    /** Returns the layers, innermost first. None is a chain. */
    List<Layout> layers();
}
