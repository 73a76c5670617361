package dev.weft.memory.plan;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A page of one element, over and over. A fill of any length and width is then the JVM's own copy, which needs no kernel
 * and no warm-up, and may touch a mapped file.
 */
public final class FillPattern {
    private static final int BYTES = 4096;

    /** Racy but safe: a pattern is written before its constructor ends. */
    private static final @Nullable FillPattern[] RECENT = new FillPattern[8];

    private static int oldest;

    private final long bits;
    private final Format format;
    private final MemorySegment page;
    private final long stored;

    private FillPattern(long bits, Format format) {
        MemorySegment filled = MemorySegment.ofArray(new long[BYTES / Long.BYTES]);
        format.store(filled, 0, 0, bits);
        for (long done = format.width(); done < BYTES; done *= 2) {
            MemorySegment.copy(filled, 0, filled, done, done);
        }
        this.bits = bits;
        this.format = format;
        this.page = filled;
        this.stored = Bits.load(filled, 0, Math.min(format.width(), Long.BYTES));
    }

    /** A fill reads as an element of {@code from}, and only that is cast. */
    public static FillPattern of(Number fill, Format from, Format to) {
        long bits = Conversions.convert(
                Numbers.bitsOf(fill, from.dtype()), Conversions.partOf(from.dtype()), Conversions.partOf(to.dtype()));
        for (FillPattern known : RECENT) {
            if (known != null && known.bits == bits && known.format.equals(to)) {
                return known;
            }
        }
        FillPattern made = new FillPattern(bits, to);
        RECENT[oldest++ & (RECENT.length - 1)] = made;
        return made;
    }

    /** An element of up to 8 bytes, as it lies in memory. */
    long stored() {
        return stored;
    }

    /** Memory that starts with the element. */
    MemorySegment element() {
        return page;
    }

    /** Fills adjacent elements. */
    void write(MemorySegment target, long to, long byteSize) {
        long done = 0;
        for (; byteSize - done > BYTES; done += BYTES) {
            MemorySegment.copy(page, 0, target, to + done, BYTES);
        }
        if (done < byteSize) {
            MemorySegment.copy(page, 0, target, to + done, byteSize - done);
        }
    }
}
