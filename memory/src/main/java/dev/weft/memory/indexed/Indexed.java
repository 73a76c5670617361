package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.util.Arrays;

/**
 * Any operation by index. For each position {@code p} of the shape, in row-major order, the action applies to {@code
 * stream[p]} and to the table at {@code p} with {@code indices[p]} inserted at {@code axis}. So the table has one axis
 * more than the shape. On any other axis, an operand of extent 1 is broadcast.
 */
record Indexed(Action action, Shape shape, Tensor table, int axis, Tensor indices, Tensor stream) {
    /**
     * Drops the axes of extent 1 from a shape that is not empty, which leaves room for the table's extra axis.
     *
     * @param tableExtents the table's extent on each axis of the shape, so without the one that is indexed
     */
    static Indexed of(
            Action action, Shape shape, Tensor table, long[] tableExtents, int axis, Tensor indices, Tensor stream) {
        long[] kept = squeezed(tableExtents, shape);
        int before = squeezed(Arrays.copyOf(tableExtents, axis), shape).length;
        long[] extents = new long[kept.length + 1];
        Arrays.setAll(extents, k -> k == before ? table.shape().extent(axis) : kept[k < before ? k : k - 1]);
        return new Indexed(
                action,
                Shape.of(squeezed(shape.toArray(), shape)),
                Operands.reshaped(table, extents),
                before,
                Operands.reshaped(indices, squeezed(indices.shape().toArray(), shape)),
                Operands.reshaped(stream, squeezed(stream.shape().toArray(), shape)));
    }

    private static long[] squeezed(long[] extents, Shape shape) {
        long[] kept = new long[extents.length];
        int count = 0;
        for (int k = 0; k < extents.length; k++) {
            if (shape.extent(k) != 1) {
                kept[count++] = extents[k];
            }
        }
        return Arrays.copyOf(kept, count);
    }

    /** The extent of the indexed axis. */
    long extent() {
        return table.shape().extent(axis);
    }

    /** The table's axis for an axis of the shape. */
    int tableAxis(int shapeAxis) {
        return shapeAxis < axis ? shapeAxis : shapeAxis + 1;
    }

    /** About the bytes that are read and written. */
    long footprint() {
        long moved = Math.min(shape.size(), Long.MAX_VALUE / 64) * table.dtype().byteSize();
        return 2 * moved + Math.min(Operands.byteSize(indices), Long.MAX_VALUE / 2);
    }

    Tensor target() {
        return action == Action.TAKE ? stream : table;
    }

    /** Whether a kernel can use the stream in place. */
    boolean hasDenseStream() {
        return stream.shape().equals(shape) && Operands.isDense(stream, table.order());
    }

    /** The size of the smallest blocks of which no two can write to the same element of a one-to-one target. */
    long orderedSize() {
        long size = shape.size();
        for (int k = 0; k < shape.rank() && table.shape().extent(tableAxis(k)) == shape.extent(k); k++) {
            size /= shape.extent(k);
        }
        return action == Action.TAKE ? 1 : size;
    }

    Indexed part(Blocks blocks, long block) {
        return new Indexed(
                action,
                blocks.shape(block),
                blocks.part(block, table, axis),
                axis,
                blocks.part(block, indices),
                blocks.part(block, stream));
    }

    Indexed with(Tensor newTable, Tensor newIndices, Tensor newStream) {
        return new Indexed(action, shape, newTable, axis, newIndices, newStream);
    }
}
