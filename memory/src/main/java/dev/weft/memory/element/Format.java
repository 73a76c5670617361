package dev.weft.memory.element;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** How an element lies in memory: its type, and whether its bytes are in the order opposite to the machine's. */
public record Format(DType dtype, boolean swapped) {
    public Format {
        swapped = swapped && dtype.byteSize() > 1;
    }

    public static Format of(DType dtype, ByteOrder order) {
        return new Format(dtype, !order.equals(ByteOrder.nativeOrder()));
    }

    public static Format nativeOrder(DType dtype) {
        return new Format(dtype, false);
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Format format && dtype == format.dtype && swapped == format.swapped;
    }

    @Override
    public int hashCode() {
        return 2 * dtype.hashCode() + (swapped ? 1 : 0);
    }

    /** The size of an element in bytes. */
    public int width() {
        return dtype.byteSize();
    }

    /** The bits of the element at a byte offset: of its real part for 0, and of its imaginary part for 1. */
    public long load(MemorySegment segment, long offset, int part) {
        int width = partWidth();
        long bits = Bits.load(segment, offset + (long) part * width, width);
        return swapped ? Bits.swap(bits, width) : bits;
    }

    /** Writes what {@link #load} reads. */
    public void store(MemorySegment segment, long offset, int part, long bits) {
        int width = partWidth();
        Bits.store(segment, offset + (long) part * width, width, swapped ? Bits.swap(bits, width) : bits);
    }

    /** The format of each half of a complex element, or this one. */
    public Format part() {
        return new Format(Conversions.partOf(dtype), swapped);
    }

    private int partWidth() {
        return Conversions.partOf(dtype).byteSize();
    }

    @Override
    public String toString() {
        return swapped ? "byte-swapped " + dtype : dtype.toString();
    }
}
