package dev.weft.memory.execution;

import dev.weft.views.index.Aliasing;
import java.lang.foreign.MemorySegment;

/** Whether two operands share memory. */
public final class Overlap {
    private Overlap() {}

    /** Whether writing one could change the other. Views whose ranges of memory interleave count too. */
    public static boolean exists(Operand one, Operand other) {
        Computed computed = one.computed() != null ? one.computed() : other.computed();
        if (computed != null) {
            for (Operand input : computed.inputs()) {
                if (exists(input, one.computed() != null ? other : one)) {
                    return true;
                }
            }
            return false;
        }
        return inAddresses(one, other) || (one.isMapped() && other.isMapped() && FileRanges.overlap(one, other));
    }

    /** Whether their own addresses show an overlap, as the JDK's copy needs in order to handle it. */
    public static boolean inAddresses(Operand one, Operand other) {
        if (liesApart(one.segment(), other.segment())) {
            return false;
        }
        long start = one.segment().address() + one.base();
        long otherStart = other.segment().address() + other.base();
        return Math.max(start, otherStart) < Math.min(start + one.span(), otherStart + other.span())
                && shareAddresses(one.segment(), other.segment());
    }

    /** Whether each position of one lies in the same bytes as that position of the other, and as no other position. */
    public static boolean isExact(Operand one, Operand other) {
        return !liesApart(one.segment(), other.segment())
                && one.width() == other.width()
                && one.unit() == other.unit()
                && one.segment().address() + one.base() == other.segment().address() + other.base()
                // A declaration is not enough, since the equality of users' layouts is not ours to rely on.
                && one.map().aliasing() == Aliasing.NONE
                && one.map().equals(other.map())
                && shareAddresses(one.segment(), other.segment());
    }

    /** The usual case, which needs no look at the views. */
    private static boolean liesApart(MemorySegment one, MemorySegment other) {
        return one.isNative() != other.isNative()
                || one.address() - other.address() >= other.byteSize()
                || other.address() - one.address() >= one.byteSize();
    }

    /** Addresses in two arrays may well intersect. Only the JDK can tell those apart, and it allocates if they are one. */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private static boolean shareAddresses(MemorySegment one, MemorySegment other) {
        return one == other
                || (one.isNative() && other.isNative())
                || one.asOverlappingSlice(other).isPresent();
    }
}
