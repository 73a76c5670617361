package dev.weft.memory.operation.reduce;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The positions of the greatest or the least few elements of each line along one axis. */
public final class Ranking {
    /** The elements of a staged tile, which stays in the second-level cache at eight bytes each. */
    private static final int TILE_SIZE = 1 << 13;

    private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

    private final Expression source;
    private final int axis;
    private final int count;
    private final boolean greatest;
    private final boolean skipsNaN;
    private final boolean floats;

    /** A NaN is greater than all else. If those are skipped, it comes last in both directions. */
    public Ranking(Expression source, int[] axes, int count, boolean greatest, boolean skipsNaN) {
        Arguments arguments = new Arguments(() -> (greatest ? "topK" : "bottomK") + " of " + source.describe()
                + " over axes " + Arrays.toString(axes) + " with k = " + count);
        if (axes.length != 1) {
            throw arguments.refuse("it needs exactly one axis");
        }
        if (source.dtype().isComplex()) {
            throw arguments.refuse("complex numbers have no order");
        }
        this.axis = arguments.axis(source.shape(), axes[0]);
        if (count < 0 || count > source.extent(axis)) {
            throw arguments.refuse("k must be from 0 to the axis's extent, " + source.extent(axis));
        }
        Arguments.requireAccessible(source);
        this.source = source;
        this.count = count;
        this.greatest = greatest;
        this.skipsNaN = skipsNaN;
        this.floats = Conversions.isFloat(source.dtype());
    }

    public int axis() {
        return axis;
    }

    public Shape shape() {
        long[] extents = source.shape().toArray();
        extents[axis] = count;
        return Shape.of(extents);
    }

    /** For a new int64 target of that shape. */
    public void into(Operand positions, Threads threads, Settings settings) {
        if (positions.size() == 0) {
            return;
        }
        int[] order = AxisSet.NONE.with(axis).last(source.rank());
        Expression lines = source.permute(order);
        long length = source.extent(axis);
        Tiles bands = Tiles.inOrder(lines.shape(), Math.max(TILE_SIZE, length));
        Format format = Format.nativeOrder(floats ? DType.FLOAT64 : DType.INT64);
        Workers.of(threads, settings, source.work(), source.leavesAnd(positions))
                .share(bands.count(), (first, end) -> {
                    try (Scratch scratch = Scratch.borrow()) {
                        StagingBuffer buffer = new StagingBuffer(scratch.room(0), format, settings);
                        Heap heap = new Heap(count);
                        for (long number = first; number < end; number++) {
                            Tile band = bands.get(number);
                            rank(band.of(lines), band.of(positions.permute(order)), buffer, heap);
                        }
                    }
                });
    }

    /** Some whole lines, or one that is longer than a tile. */
    private void rank(Expression band, Operand positions, StagingBuffer buffer, Heap heap) {
        long length = band.extent(-1);
        long step = positions.byteStrides()[positions.rank() - 1];
        long[] at = {positions.origin()};
        Odometer lines = new Odometer(
                positions.shape().toArray(), positions.rank() - 1, new long[][] {positions.byteStrides()}, at);
        for (long done = 0; done < length; done += TILE_SIZE) {
            int part = (int) Math.min(TILE_SIZE, length - done);
            Operand staged = buffer.load(band.narrow(-1, done, part));
            for (int start = 0; start < staged.size(); start += part) {
                offer(staged.segment(), start, part, done, heap);
                if (done + part == length) {
                    for (int place = count - 1; place >= 0; place--) {
                        positions.segment().set(JAVA_LONG, at[0] + place * step, heap.removeWorst());
                    }
                    lines.advance();
                }
            }
        }
    }

    private void offer(MemorySegment staged, int start, int length, long position, Heap heap) {
        MemorySegment elements = SegmentKinds.NATIVE.cast(staged);
        long flip = (greatest ? 0 : -1) ^ (source.dtype() == DType.UINT64 ? Long.MIN_VALUE : 0);
        long ofNaN = greatest && !skipsNaN ? Long.MAX_VALUE : Long.MIN_VALUE;
        for (int k = 0; k < length; k++) {
            long bits = elements.getAtIndex(JAVA_LONG, start + k);
            // As integers, a float's sign and magnitude have its order, and the two zeros are equal.
            long magnitude = bits & Long.MAX_VALUE;
            long ordered = floats ? (magnitude ^ bits >> 63) - (bits >> 63) : bits;
            heap.offer(floats && magnitude > INFINITY ? ofNaN : ordered ^ flip, position + k);
        }
    }
}
