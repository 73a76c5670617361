package dev.weft.memory.execution;

/** Whether two operands share memory. */
public final class Overlap {
    private Overlap() {}

    /** Whether writing one could change the other. Views whose ranges of memory interleave count too. */
    public static boolean exists(Operand one, Operand other) {
        return inAddresses(one, other) || (one.isMapped() && other.isMapped() && FileRanges.overlap(one, other));
    }

    /** Whether their own addresses show an overlap, as the JDK's copy needs in order to handle it. */
    public static boolean inAddresses(Operand one, Operand other) {
        long start = one.segment().address() + one.base();
        long otherStart = other.segment().address() + other.base();
        // Offsets into two arrays may well intersect, so the last test asks whether it is the same array.
        return Math.max(start, otherStart) < Math.min(start + one.span(), otherStart + other.span())
                && one.segment().asOverlappingSlice(other.segment()).isPresent();
    }

    /** Whether each position of one lies in the same bytes as that position of the other, and as no other position. */
    public static boolean isExact(Operand one, Operand other) {
        return one.width() == other.width()
                && one.segment().address() + one.base() == other.segment().address() + other.base()
                && one.isOneToOne()
                && one.map().equals(other.map())
                && one.segment().asOverlappingSlice(other.segment()).isPresent();
    }
}
