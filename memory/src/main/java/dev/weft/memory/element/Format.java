package dev.weft.memory.element;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.nio.ByteOrder;

/** How an element lies in memory: its type, and whether its bytes are in the order opposite to the machine's. */
public record Format(DType dtype, boolean swapped) {
    public Format {
        swapped = swapped && dtype.byteSize() > 1;
    }

    public static Format of(Tensor tensor) {
        return new Format(tensor.dtype(), !tensor.order().equals(ByteOrder.nativeOrder()));
    }

    public static Format nativeOrder(DType dtype) {
        return new Format(dtype, false);
    }

    /** The size of an element in bytes. */
    public int width() {
        return dtype.byteSize();
    }

    @Override
    public String toString() {
        return swapped ? "byte-swapped " + dtype : dtype.toString();
    }
}
