package dev.weft.memory.operation.resize;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Resize;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Taps;
import dev.weft.memory.kernel.resize.Weighting;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import java.lang.foreign.SegmentAllocator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What all threads of a resize share: its weights, its route and the size of its tiles. */
public final class ResizePlan {
    /** Where rows become the lanes of a later pass, a tile keeps so many while it can be cut elsewhere. */
    private static final int BAND = 32;

    /** A pixel this far from the next, in elements, leaves too many gaps to weigh where it lies. */
    private static final int FARTHEST_PIXEL = 2 * PixelWeigher.CHANNELS;

    private final Resize resize;
    private final Expression source;
    private final Settings settings;
    private final @Nullable Stubs stubs;
    private final @Nullable Taps[] taps;

    /** One bit for each axis that changes. */
    private final long axes;

    private final boolean readsInPlace;
    private final boolean hasPixels;

    /** Of a pixel, as far as the shape tells. */
    private final int channels;

    /** For a strided view of a resize. Weights that are too many to remember go into {@code tables}. */
    public ResizePlan(Operand view, SegmentAllocator tables, Settings settings) {
        this.resize = (Resize) Objects.requireNonNull(view.computed());
        ResizeBox shown = new ResizeBox(resize, view);
        this.settings = settings;
        boolean isSingle = resize.lanes() == DType.FLOAT32;
        this.stubs =
                isSingle ? StubsLoader.forComputing(settings, resize.source().byteSize()) : null;
        this.taps = new Taps[resize.shape().rank()];
        long changed = 0;
        for (int axis = 0; axis < taps.length; axis++) {
            long from = resize.source().extent(axis);
            long to = resize.shape().extent(axis);
            if (from != to) {
                DType input = changed == 0 ? stagedType(resize.source()) : resize.lanes();
                taps[axis] = Taps.of(
                        new Weighting(resize.filter(), (int) from, (int) to, input),
                        (int) shown.first(axis),
                        (int) shown.extent(axis),
                        tables);
                changed |= 1L << axis;
            }
        }
        this.axes = changed;
        this.source = withoutCast(resize.source());
        Operand stored = readable(source);
        boolean isPlane = isSingle && Long.bitCount(axes) == 2;
        boolean liesAsPixels = isPlane && stored != null && liesAsPixels(stored);
        long trailing = Extents.size(resize.shape().toArray(), lastAxis() + 1, taps.length);
        this.hasPixels = liesAsPixels || (isPlane && stored == null && isPixel(trailing) && !isTurned());
        this.channels = Math.clamp(trailing, 2, PixelWeigher.CHANNELS);
        this.readsInPlace = hasPixels ? liesAsPixels : stored != null;
    }

    /** The kernels widen bytes as they read them. */
    private static Expression withoutCast(Expression source) {
        Operand leaf = source.copiedAs(DType.FLOAT32);
        return leaf != null && leaf.dtype() == DType.UINT8 ? Expression.of(leaf) : source;
    }

    /** Whether the last axis lies outside the first in memory. Whole planes are turned more quickly than pixels. */
    private boolean isTurned() {
        long[] strides = AxisOrder.strides(source.leader().map());
        return Math.abs(strides[lastAxis()]) > Math.abs(strides[firstAxis()]);
    }

    private boolean liesAsPixels(Operand source) {
        long step = Math.abs(source.byteStrides()[lastAxis()]);
        return isPixel(RowSpan.of(source, axes).columns())
                && step % source.width() == 0
                && step <= (long) FARTHEST_PIXEL * source.width();
    }

    private static boolean isPixel(long channels) {
        return channels > 1 && channels <= PixelWeigher.CHANNELS;
    }

    Resize resize() {
        return resize;
    }

    /** What the first pass reads. */
    Expression source() {
        return source;
    }

    long axes() {
        return axes;
    }

    int firstAxis() {
        return Long.numberOfTrailingZeros(axes);
    }

    int lastAxis() {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(axes);
    }

    boolean resizes(int axis) {
        return taps[axis] != null;
    }

    Taps taps(int axis) {
        return Objects.requireNonNull(taps[axis]);
    }

    /** Whether it resizes two axes of pixels with a few channels, which {@link PixelPasses} does. */
    boolean hasPixels() {
        return hasPixels;
    }

    /** Whether the first pass may do without a copy of the source. */
    boolean readsInPlace() {
        return readsInPlace;
    }

    /** Where in the taps of a resized axis a box starts. */
    int firstEntry(ResizeBox box, int axis) {
        return (int) box.first(axis) - taps(axis).firstPosition();
    }

    /** The first position of the source that a box needs. */
    long start(ResizeBox box, int axis) {
        return resizes(axis) ? taps(axis).start(firstEntry(box, axis)) : box.first(axis);
    }

    /** The position after the last. */
    long end(ResizeBox box, int axis) {
        return resizes(axis)
                ? taps(axis).end(firstEntry(box, axis) + (int) box.extent(axis) - 1)
                : box.first(axis) + box.extent(axis);
    }

    /** The part if the kernels can read it where it lies, or else null. */
    @Nullable
    Operand readable(Expression part) {
        Operand stored = part.stored();
        boolean suits = stored != null
                && stored.hasStrides()
                && !stored.isMapped()
                && (stored.dtype() == DType.UINT8 || stored.format().equals(Format.nativeOrder(resize.lanes())));
        return suits ? stored : null;
    }

    DType stagedType(Expression part) {
        return part.dtype() == DType.UINT8 ? DType.UINT8 : resize.lanes();
    }

    /** For one thread. */
    ResizeKernels kernels() {
        return new ResizeKernels(stubs, settings);
    }

    /** For a strided view. It halves the outermost axis that is longer than a band, and then the outermost of all. */
    public long[] tileSizes(Operand view) {
        long[] sizes = view.shape().toArray();
        int longAxes = 0;
        for (int axis = sizes.length - 1; axis >= 0; axis--) {
            // Outside the two innermost long axes, a cut costs no work twice and no lanes.
            longAxes += sizes[axis] > BAND / 2 ? 1 : 0;
            while (longAxes > 2 && sizes[axis] > 1 && !fits(view.corner(sizes))) {
                sizes[axis] = Math.ceilDiv(sizes[axis], 2);
            }
        }
        for (long floor : new long[] {hasPixels && readsInPlace ? 2 * PixelWeigher.ROWS : BAND, 1}) {
            for (int axis = 0; axis < sizes.length; axis++) {
                while (sizes[axis] > floor && !fits(view.corner(sizes))) {
                    sizes[axis] = Math.ceilDiv(Math.ceilDiv(sizes[axis], 2), floor) * floor;
                }
            }
        }
        return sizes;
    }

    /** Whether the buffers of a view's box are about small enough. */
    private boolean fits(Operand view) {
        ResizeBox box = new ResizeBox(resize, view);
        double read = stagedType(source).byteSize();
        double written = resize.lanes().byteSize();
        double between = written;
        for (int axis = 0; axis < taps.length; axis++) {
            long from = resize.source().extent(axis);
            double scale = (double) from / resize.shape().extent(axis);
            double shown = (double) box.extent(axis);
            double needed = scale == 1 ? shown : Math.min((double) from, shown * scale + 4 * Math.max(scale, 1));
            read *= needed;
            written *= shown;
            between *= Math.max(shown, axis == firstAxis() && readsInPlace ? 0 : needed);
        }
        double bytes =
                hasPixels ? Math.max(written * PixelWeigher.CHANNELS / channels, readsInPlace ? 0 : read) : between;
        return bytes <= ResizeBuffers.BYTE_SIZE;
    }
}
