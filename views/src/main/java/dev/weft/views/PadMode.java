package dev.weft.views;

/**
 * What a pad shows beyond the ends of an axis, as in {@code numpy.pad}. The examples pad {@code a b c} by 2. Later
 * releases may add modes.
 */
public enum PadMode {
    /** {@code 0 0 a b c 0 0}: the new positions are masked, and a write to one is dropped. */
    CONSTANT,
    /** {@code a a a b c c c} */
    EDGE,
    /** {@code c b a b c b a} */
    REFLECT,
    /** {@code b a a b c c b} */
    SYMMETRIC,
    /** {@code b c a b c a b} */
    WRAP
}
