package dev.weft.views.index;

/** Whether two positions of a view reach one element. The steps decide it, so no simplifier can change the answer. */
public enum Aliasing {
    /** Proved one-to-one: writes may run in any order. */
    NONE,
    /** One-to-one whenever all its users' layouts {@linkplain IndexMap#isOneToOne say so}, and else like the next. */
    AS_DECLARED,
    /** Writes must run in row-major order, so that the last wins. */
    POSSIBLE,
    /** A broadcast, windows or a pad repeats elements: a copy into the view is refused. */
    CERTAIN;

    Aliasing or(Aliasing other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
