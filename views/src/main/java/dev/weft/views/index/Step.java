package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;

/** A built-in layout: one that can explain itself to the simplifier. */
public interface Step extends Layout {
    /** Adds the stages that equal this layout, innermost first. Never called on an empty layout. */
    void addTo(Simplifier simplifier);

    /** Whether two positions of this layout alone map to one. */
    default Aliasing aliasing() {
        return Aliasing.NONE;
    }

    /** Whether some positions may be masked. */
    default boolean masks() {
        return false;
    }

    /** Whether this holds so little memory that it may be remembered. */
    default boolean isLight() {
        return true;
    }

    /** Whether this can be chained onto a view of the given shape. */
    default boolean fits(Shape inner) {
        return sourceShape().equals(inner);
    }
}
