package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Tile;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import java.util.Arrays;
import java.util.Objects;

/**
 * Any operation by index. For each position {@code p} of the shape, in row-major order, the action applies to {@code
 * stream[p]} and to the table at {@code p} with {@code indices[p]} inserted at {@code axis}. So the table has one axis
 * more than the shape. On any other axis, an operand of extent 1 is broadcast. The stream is cast if its type differs.
 */
record IndexedWork(Action action, Shape shape, Operand table, int axis, Operand indices, Operand stream) {
    /**
     * Drops the axes of extent 1 from a shape that is not empty, which leaves room for the table's extra axis.
     *
     * @param tableExtents the table's extent on each axis of the shape, so without the one that is indexed
     */
    static IndexedWork of(
            Action action, Shape shape, Operand table, long[] tableExtents, int axis, Operand indices, Operand stream) {
        return of(
                action,
                shape,
                table,
                tableExtents,
                axis,
                indices,
                indices.shape().toArray(),
                stream);
    }

    /** The indices count as if they had these extents. */
    private static IndexedWork of(
            Action action,
            Shape shape,
            Operand table,
            long[] tableExtents,
            int axis,
            Operand indices,
            long[] indexExtents,
            Operand stream) {
        long[] kept = squeezed(tableExtents, shape);
        int before = squeezed(Arrays.copyOf(tableExtents, axis), shape).length;
        long[] extents = Arrays.copyOf(kept, kept.length + 1);
        System.arraycopy(kept, before, extents, before + 1, kept.length - before);
        extents[before] = table.extent(axis);
        return new IndexedWork(
                action,
                Shape.of(squeezed(shape.toArray(), shape)),
                table.withExtents(extents),
                before,
                indices.withExtents(squeezed(indexExtents, shape)).distinct(),
                stream.withExtents(squeezed(stream.shape().toArray(), shape)));
    }

    /** Each index names a whole slice of the table. The stream has the rank of the result. */
    static IndexedWork ofSlices(Action action, Operand table, int axis, Operand indices, Operand stream) {
        long[] listed = indices.shape().toArray();
        return of(
                action,
                Shape.of(extentsOfSlices(table.shape(), axis, indices.shape())),
                table,
                spliced(table.shape().toArray(), axis, Extents.ones(listed.length)),
                axis,
                indices,
                spliced(Extents.ones(table.rank()), axis, listed),
                stream);
    }

    /** The table's extents, with those of the indices in place of one. */
    static long[] extentsOfSlices(Shape table, int axis, Shape indices) {
        return spliced(table.toArray(), axis, indices.toArray());
    }

    private static long[] spliced(long[] extents, int axis, long[] inserted) {
        long[] result = Arrays.copyOf(extents, extents.length - 1 + inserted.length);
        System.arraycopy(inserted, 0, result, axis, inserted.length);
        System.arraycopy(extents, axis + 1, result, axis + inserted.length, extents.length - 1 - axis);
        return result;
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
        return table.extent(axis);
    }

    /** The table's axis for an axis of the shape. */
    int tableAxis(int shapeAxis) {
        return shapeAxis < axis ? shapeAxis : shapeAxis + 1;
    }

    /** The steps along each of the table's axes: in bytes if it has strides, and otherwise in its row-major positions. */
    long[] tableSteps() {
        if (table.hasStrides()) {
            return table.byteStrides();
        }
        return Objects.requireNonNull(
                IndexMap.of(Layout.rowMajor(table.shape())).strides());
    }

    /** The bytes of the table that are read or written, as far as a long can say four times as many. */
    long movedBytes() {
        return Math.min(shape.size(), Long.MAX_VALUE / 4 / table.width()) * table.width();
    }

    /** About the bytes that are read and written. */
    long footprint() {
        return 2 * movedBytes() + Math.min(indices.byteSize(), Long.MAX_VALUE / 2);
    }

    Operand target() {
        return action == Action.TAKE ? stream : table;
    }

    /** Whether a kernel can use the stream in place. */
    boolean hasUsableStream() {
        return stream.shape().equals(shape) && StagingBuffer.isNeedless(stream, table.format());
    }

    /** Whether a kernel can read the indices in place. */
    boolean hasUsableIndices() {
        return indices.format().equals(formatOf(indices)) && !indices.isMapped() && indices.hasStrides();
    }

    /** How kernels read indices of this type. */
    static Format formatOf(Operand indices) {
        return Format.nativeOrder(
                indices.dtype() == DType.INT32 || indices.width() < Integer.BYTES ? DType.INT32 : DType.INT64);
    }

    /** The size of the smallest blocks of which no two can write to the same element of a one-to-one target. */
    long orderedSize() {
        long size = shape.size();
        for (int k = 0; k < shape.rank() && table.extent(tableAxis(k)) == shape.extent(k); k++) {
            size /= shape.extent(k);
        }
        return action == Action.TAKE ? 1 : size;
    }

    IndexedWork part(Tile tile) {
        return new IndexedWork(action, tile.shape(), tile.of(table, axis), axis, tile.of(indices), tile.of(stream));
    }

    IndexedWork with(Operand newTable, Operand newIndices, Operand newStream) {
        return new IndexedWork(action, shape, newTable, axis, newIndices, newStream);
    }
}
