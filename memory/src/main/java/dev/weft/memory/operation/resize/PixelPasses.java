package dev.weft.memory.operation.resize;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.kernel.resize.NeighbourWeigher;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Taps;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.tile.Odometer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Both passes over one box of pixels, with no transpose between them. The first adds rows into a strip that stays in the
 * nearest caches. The second adds the strip's pixels, each as one short vector. Pixels that weigh only their nearest
 * neighbours need no strip.
 */
final class PixelPasses {
    /** The floats in a row of the strip, unless one pixel's taps are more. */
    private static final int STRIP_COLUMNS = 6 << 10;

    private final ResizePlan plan;
    private final ResizeKernels kernels;
    private final ResizeBox box;
    private final Operand source;
    private final ResizeBuffers buffers;
    private final int down;
    private final int across;
    private final RowSpan pixel;
    private final long[] strides;
    private final Operand result;
    private final long[] written;
    private final PixelWeigher second;
    private final @Nullable NeighbourWeigher neighbours;

    /** The source is the part that the box needs. */
    PixelPasses(ResizePlan plan, ResizeKernels kernels, ResizeBox box, Operand source, ResizeBuffers buffers) {
        this.plan = plan;
        this.kernels = kernels;
        this.box = box;
        this.source = source;
        this.buffers = buffers;
        this.down = plan.firstAxis();
        this.across = plan.lastAxis();
        this.pixel = RowSpan.of(source, plan.axes(), PixelWeigher.CHANNELS);
        this.strides = source.byteStrides();
        long[] extents = source.shape().toArray();
        extents[down] = box.extent(down);
        extents[across] = box.extent(across);
        this.result = buffers.withRows(DType.FLOAT32, extents, source, pixel, PixelWeigher.CHANNELS);
        this.written = result.byteStrides();
        this.second = kernels.forPixels(source.size());
        boolean sideBySide = strides[across] > 0
                && strides[across] <= PixelWeigher.CHANNELS
                && extents[across] > 1
                && written[across] == PixelWeigher.CHANNELS * Float.BYTES;
        this.neighbours = sideBySide ? kernels.forNeighbours(plan.taps(down), plan.taps(across)) : null;
    }

    Operand run() {
        long[] outer = new long[strides.length];
        Arrays.setAll(outer, axis -> plan.resizes(axis) || pixel.has(axis) ? 1 : source.extent(axis));
        long corner = source.origin()
                + pixel.start()
                - plan.start(box, down) * strides[down]
                - plan.start(box, across) * strides[across];
        long[] at = {corner, 0};
        Odometer pictures = new Odometer(outer, outer.length, new long[][] {strides, written}, at);
        do {
            for (int row = 0; row < box.extent(down); row += PixelWeigher.ROWS) {
                int rows = (int) Math.min(PixelWeigher.ROWS, box.extent(down) - row);
                if (!weighedNeighbours(at[0], at[1], row, rows)) {
                    weighStrips(at[0], at[1], row, rows);
                }
            }
        } while (pictures.advance());
        return result;
    }

    /** The source's pixel (0, 0) would lie at {@code from}. The row counts from the box's first. */
    private boolean weighedNeighbours(long from, long to, int row, int rows) {
        int first = plan.firstEntry(box, down) + row;
        Taps taps = plan.taps(down);
        long lastRow = Math.max(taps.start(first) * strides[down], (taps.end(first + rows - 1) - 1) * strides[down]);
        long end = from + lastRow + (plan.end(box, across) - 1) * strides[across] + NeighbourWeigher.READ_BYTES;
        if (neighbours == null || end > source.segment().byteSize()) {
            return false;
        }
        neighbours.run(
                source.segment(),
                from,
                strides[across],
                strides[down],
                taps,
                first,
                rows,
                plan.taps(across),
                plan.firstEntry(box, across),
                (int) box.extent(across),
                result.segment(),
                to + row * written[down],
                written[down]);
        return true;
    }

    private void weighStrips(long from, long to, int row, int rows) {
        long columns = source.extent(across) * Math.abs(strides[across]) / source.width();
        int width = (int) Math.ceilDiv(box.extent(across), Math.max(Math.ceilDiv(columns, STRIP_COLUMNS), 1));
        for (int column = 0; column < box.extent(across); column += width) {
            weighStrip(from, to, row, rows, column, (int) Math.min(width, box.extent(across) - column));
        }
    }

    private void weighStrip(long from, long to, int row, int rows, int column, int count) {
        Taps taps = plan.taps(across);
        int first = plan.firstEntry(box, across) + column;
        int start = taps.start(first);
        int end = taps.end(first + count - 1);
        long step = strides[across] / source.width();
        long lowest = step * (step < 0 ? end - 1 : start);
        int columns = (int) (Math.abs(step) * (end - 1 - start) + pixel.columns());
        // An odd number of cache lines keeps the rows in different sets.
        long rowBytes = (Math.ceilDiv((long) Float.BYTES * (columns + PixelWeigher.CHANNELS), Caches.CACHE_LINE) | 1)
                * Caches.CACHE_LINE;
        MemorySegment strip = buffers.strip(rows * rowBytes);
        kernels.forRows(source, plan.taps(down), columns, (long) rows * columns)
                .run(
                        source.segment(),
                        from + lowest * source.width(),
                        strides[down],
                        plan.taps(down),
                        plan.firstEntry(box, down) + row,
                        rows,
                        strip,
                        0,
                        rowBytes,
                        columns);
        second.run(
                strip,
                -lowest * Float.BYTES,
                step * Float.BYTES,
                rowBytes,
                taps,
                first,
                count,
                result.segment(),
                to + row * written[down] + column * written[across],
                written[across],
                written[down],
                rows);
    }
}
