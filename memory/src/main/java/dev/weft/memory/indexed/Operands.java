package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.memory.element.Format;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How a tensor lies in memory, and its copy in scratch memory where a kernel cannot use it in place. */
public final class Operands {
    private Operands() {}

    public static IndexMap map(Tensor tensor) {
        return IndexMap.of(tensor.layout());
    }

    public static long byteSize(Tensor tensor) {
        long size = tensor.shape().size();
        int width = tensor.dtype().byteSize();
        return size > Long.MAX_VALUE / width ? Long.MAX_VALUE : size * width;
    }

    /** The bytes from the first that the view may reach to the last. Of a dense view, exactly its elements. */
    public static MemorySegment reach(Tensor tensor) {
        if (tensor.shape().size() == 0) {
            return tensor.segment().asSlice(0, 0);
        }
        IndexMap map = map(tensor);
        int width = tensor.dtype().byteSize();
        return tensor.segment().asSlice(map.base() * width, map.span() * width);
    }

    /** Whether the elements follow each other in row-major order, and have this byte order. */
    public static boolean isDense(Tensor tensor, ByteOrder order) {
        return map(tensor).stages().isEmpty()
                && (tensor.order().equals(order) || tensor.dtype().byteSize() == 1);
    }

    /** Whether indices can be read in place. */
    static boolean isStridedNative(Tensor tensor) {
        return map(tensor).strides() != null && !Format.of(tensor).swapped();
    }

    /** The tensor if it is dense, or else its copy at the start of {@code room}. */
    static Tensor dense(Tensor tensor, ByteOrder order, MemorySegment room) {
        if (isDense(tensor, order)) {
            return tensor;
        }
        Tensor copy = blank(tensor, order, room);
        tensor.copyTo(copy);
        return copy;
    }

    /** A dense tensor of the same type and shape at the start of {@code room}. */
    static Tensor blank(Tensor like, ByteOrder order, MemorySegment room) {
        return Tensor.wrap(room, like.dtype(), like.shape()).withOrder(order);
    }

    public static Tensor reshaped(Tensor tensor, long[] extents) {
        Shape shape = Shape.of(extents);
        return shape.equals(tensor.shape()) ? tensor : tensor.reshape(extents);
    }

    /** The tensor with each axis that only repeats cut to one position. It broadcasts back to what it was. */
    static Tensor distinct(Tensor tensor) {
        long[] strides = map(tensor).strides();
        if (strides == null || tensor.shape().size() == 0) {
            return tensor;
        }
        long[] extents = tensor.shape().toArray();
        Arrays.setAll(extents, axis -> strides[axis] == 0 ? 1 : extents[axis]);
        return corner(tensor, extents);
    }

    /** The first so many positions of each axis. */
    static Tensor corner(Tensor tensor, long[] extents) {
        return Shape.of(extents).equals(tensor.shape())
                ? tensor
                : tensor.slice(Arrays.stream(extents).mapToObj(Slice::until).toArray(Slice[]::new));
    }
}
