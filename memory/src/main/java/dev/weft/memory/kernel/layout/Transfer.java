package dev.weft.memory.kernel.layout;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.Sides;

/**
 * A copy or a cast between the elements behind a layout and a <em>line</em> of evenly spaced ones.
 *
 * @param reads whether the layout is the source
 */
public record Transfer(boolean reads, Format from, Format to, Sides sides) {
    /** Whether a loop can do it, which casts only real types. */
    public static boolean isPossible(Format from, Format to) {
        return from.equals(to) || !(from.dtype().isComplex() || to.dtype().isComplex());
    }

    int lineWidth() {
        return (reads ? to : from).width();
    }
}
