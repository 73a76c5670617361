package dev.weft.views.index;

/**
 * Indices below {@code size}, in which bit {@code changed} is flipped wherever bit {@code control} is set. An index has
 * five digits: those two bits, and what lies above, between and below them.
 */
public record Xored(long size, int control, int changed) implements Radix {
    @Override
    public int digits() {
        return 5;
    }

    @Override
    public long extent(int digit) {
        int high = Math.max(control, changed);
        int low = Math.min(control, changed);
        return switch (digit) {
            case 0 -> Math.ceilDiv(size, 2L << high);
            case 2 -> 1L << (high - low - 1);
            case 4 -> 1L << low;
            default -> 2;
        };
    }

    /** Whether two indices differ in either of the two bits. */
    boolean tellsApart(long index, long other) {
        return ((index ^ other) & ((1L << control) | (1L << changed))) != 0;
    }

    /** Whether the order of the two does not matter. */
    boolean commutesWith(Xored other) {
        return size == other.size && control != other.changed && changed != other.control;
    }

    @Override
    public long apply(long index) {
        return index ^ (((index >> control) & 1) << changed);
    }

    @Override
    public Number fillAt(long index) {
        throw new IllegalStateException("a swizzle masks nothing");
    }
}
