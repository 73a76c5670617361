package dev.weft.views.index;

/** The limits that several packages check. */
public final class Limits {
    /** NumPy's limit, and a set of axes then fits the bits of a long. */
    public static final int MAX_RANK = 64;

    /** A message shows so many characters of an argument, which keeps the cause in sight. */
    public static final int LONGEST_SHOWN = 120;

    /** A longer slice or pattern is hardly a literal in a loop, and a cache that kept it would have no bound in bytes. */
    public static final int LONGEST_REMEMBERED = 256;

    private Limits() {}
}
