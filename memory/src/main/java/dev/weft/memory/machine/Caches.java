package dev.weft.memory.machine;

/**
 * The sizes of the memory system on most CPUs. They affect only speed, so the larger lines and pages of Apple's do no
 * harm. What differs more often is a {@link Knob}.
 */
public final class Caches {
    public static final int CACHE_LINE = 64;

    /** A small page, within which the hardware prefetches. */
    public static final int PAGE = 4096;

    /** About the size of a second-level cache. */
    public static final int INNER_CACHE = 1 << 20;

    private Caches() {}
}
