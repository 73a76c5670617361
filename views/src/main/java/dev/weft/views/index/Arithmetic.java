package dev.weft.views.index;

/** Integer functions that {@link Math} lacks. */
public final class Arithmetic {
    private Arithmetic() {}

    /** The greatest common divisor, which is never negative. */
    public static long gcd(long a, long b) {
        return b == 0 ? Math.abs(a) : gcd(b, a % b);
    }
}
