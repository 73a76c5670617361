package dev.weft.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The view steps that layouts and tensors share. None copies, whatever came before it.
 *
 * <p>Names and meanings follow NumPy, and negative axes and indices count from the end. An index outside its axis
 * throws {@link IndexOutOfBoundsException}, and any other argument that does not fit the shape throws {@link
 * IllegalArgumentException}. A step along one axis takes that axis first.
 *
 * <p>Later releases may add steps. A layout of your own inherits them all, and should override none.
 *
 * @param <V> the type of the views
 */
public interface Viewable<V> {
    /** Returns the extents of this view. */
    Shape shape();

    /** Returns this as seen through a layout, whose source shape must be this shape. */
    V view(Layout outer);

    /** Returns a short name for messages, such as {@code float32[4, 5]}. */
    default String describe() {
        return shape().toString();
    }

    /** Applies NumPy's basic indexing, such as {@code "1:, ::-2, None, ..., 3"}. */
    default V slice(String text) {
        return view(StepCall.SLICE_TEXT.on(this, text));
    }

    /** Applies NumPy's basic indexing, given as items. Axes beyond the last item stay whole. */
    default V slice(Slice... items) {
        return view(StepCall.SLICE.on(this, items));
    }

    /** Keeps one index of an axis, and removes that axis, as PyTorch's {@code select} does. */
    default V select(int axis, long index) {
        return view(StepCall.SELECT.on(this, axis, index));
    }

    /**
     * Keeps {@code length} indices of an axis, from {@code start} on. Unlike the bounds of a slice, these are not clamped
     * and do not count from the end.
     *
     * @throws IndexOutOfBoundsException if the start or the length is negative, or their sum is past the extent
     */
    default V narrow(int axis, long start, long length) {
        return view(StepCall.NARROW.on(this, axis, start, length));
    }

    /** Reorders the axes: axis {@code k} of the result is axis {@code axes[k]} of this. */
    default V permute(int... axes) {
        return view(StepCall.PERMUTE.on(this, axes));
    }

    /** Reverses the order of the axes. */
    default V transpose() {
        int[] axes = new int[shape().rank()];
        for (int k = 0; k < axes.length; k++) {
            axes[k] = axes.length - 1 - k;
        }
        return permute(axes);
    }

    /** Exchanges two axes. */
    default V swapAxes(int axis1, int axis2) {
        return view(StepCall.SWAP_AXES.on(this, axis1, axis2));
    }

    /** Gives the same elements, in row-major order, other extents. One may be -1, and is then worked out. */
    default V reshape(long... extents) {
        return view(StepCall.RESHAPE.on(this, extents));
    }

    /** Gives the same elements, in row-major order, another shape. */
    default V reshape(Shape shape) {
        return reshape(shape.toArray());
    }

    /** Removes every axis of extent 1. */
    default V squeeze() {
        return squeeze(IntStream.range(0, shape().rank())
                .filter(axis -> shape().extent(axis) == 1)
                .toArray());
    }

    /** Removes these axes, which must have extent 1. An empty array removes none. */
    default V squeeze(int... axes) {
        return view(StepCall.SQUEEZE.on(this, axes));
    }

    /** Inserts an axis of extent 1, which is this axis of the result, as {@code numpy.expand_dims} does. */
    default V unsqueeze(int axis) {
        return view(StepCall.UNSQUEEZE.on(this, axis));
    }

    /** Repeats this along new leading axes and along axes of extent 1, as {@code numpy.broadcast_to} does. */
    default V broadcast(long... extents) {
        return view(StepCall.BROADCAST.on(this, extents));
    }

    /** Repeats this along new leading axes and along axes of extent 1, as {@code numpy.broadcast_to} does. */
    default V broadcast(Shape shape) {
        return broadcast(shape.toArray());
    }

    /** Applies a {@linkplain #rearrange(String, Map) pattern} that needs no sizes, such as {@code "h w c -> c (h w)"}. */
    default V rearrange(String pattern) {
        return rearrange(pattern, Map.of());
    }

    /**
     * Splits, reorders and merges axes by a pattern, as {@code einops.rearrange} does.
     *
     * {@snippet :
     * images.rearrange("b c (h p) (w q) -> b (h w) (p q c)", Map.of("p", 16, "q", 16));
     * }
     *
     * <p>The left side names the axes of this, and the right side those of the result, with each name once on each. A
     * group in parentheses is one axis, in which the last name runs fastest. {@code 1} and {@code ()} are axes of extent
     * 1. {@code ...} stands for any number of axes, and may be in a group on the right.
     *
     * @param sizes the sizes of named axes, as {@code Long}, {@code Integer}, {@code Short} or {@code Byte}. A group on
     *     the left needs those of all its names but one. Any others are checked against the shape.
     * @throws IllegalArgumentException if the pattern is malformed or does not fit this shape, a size is negative, of
     *     another type, missing or for no axis of the pattern, or the result is past the limits of a {@link Shape}
     */
    default V rearrange(String pattern, Map<String, ? extends Number> sizes) {
        return view(Rearranged.of(this, Rearranged.Verb.REARRANGE, pattern, sizes));
    }

    /** Applies a {@linkplain #repeat(String, Map) pattern} that needs no sizes, such as {@code "h w -> h w 3"}. */
    default V repeat(String pattern) {
        return repeat(pattern, Map.of());
    }

    /**
     * {@linkplain #rearrange(String, Map) Rearranges} this and repeats it along new axes, as {@code einops.repeat} does.
     * A new axis is a number on the right side, or a name that is only there and has a size. If the result has more
     * positions than this, it refuses a copy into it, as a {@linkplain #broadcast(Shape) broadcast} does.
     *
     * {@snippet :
     * image.repeat("h w c -> (h 2) (w n) c", Map.of("n", 2));
     * }
     *
     * @throws IllegalArgumentException as {@code rearrange} does
     */
    default V repeat(String pattern, Map<String, ? extends Number> sizes) {
        return view(Rearranged.of(this, Rearranged.Verb.REPEAT, pattern, sizes));
    }

    /** Reverses every axis. */
    default V flip() {
        return flip(IntStream.range(0, shape().rank()).toArray());
    }

    /** Reverses these axes. An empty array reverses none. */
    default V flip(int... axes) {
        return view(StepCall.FLIP.on(this, axes));
    }

    /** Moves the elements {@code shift} places along an axis. Those that leave one end enter at the other. */
    default V roll(int axis, long shift) {
        return view(StepCall.ROLL.on(this, axis, shift));
    }

    /** Replaces two axes by a last one that runs along their diagonal, {@code offset} places above the main one. */
    default V diagonal(long offset, int axis1, int axis2) {
        return view(StepCall.DIAGONAL.on(this, offset, axis1, axis2));
    }

    /** Picks these indices along an axis, in this order. They may repeat. */
    default V take(int axis, long... indices) {
        return view(StepCall.TAKE.on(this, axis, 0, 0, indices));
    }

    /** Extends each axis {@code k} by {@code widths[k][0]} positions before it and {@code widths[k][1]} after it. */
    default V pad(long[][] widths, PadMode mode) {
        return view(StepCall.PAD.on(this, widths, mode));
    }

    /** Pads with {@link PadMode#CONSTANT}, and the new positions read as {@code fill}. */
    default V pad(long[][] widths, Number fill) {
        return view(StepCall.PAD.on(this, widths, fill));
    }

    /** Extends one axis by so many positions before it and after it. */
    default V pad(int axis, long before, long after, PadMode mode) {
        return view(StepCall.PAD_AXIS.on(this, axis, before, after, mode));
    }

    /** Pads one axis with {@link PadMode#CONSTANT}, and the new positions read as {@code fill}. */
    default V pad(int axis, long before, long after, Number fill) {
        return view(StepCall.PAD_AXIS.on(this, axis, before, after, fill));
    }

    /** Cuts this into {@linkplain #tiles(long[], Number) tiles} with a fill of 0. */
    default V tiles(long... sizes) {
        return tiles(sizes, 0);
    }

    /**
     * Cuts this into tiles, with one size for each axis. The result has all the axes of the grid, then all those of a
     * tile. What a ragged edge tile lacks is masked, and reads as {@code fill}.
     */
    default V tiles(long[] sizes, Number fill) {
        return view(StepCall.TILES.on(this, sizes, fill));
    }

    /** Cuts this into {@linkplain #tiles(long[], long[], Number) tiles with a halo} and a fill of 0. */
    default V tiles(long[] sizes, long[] halo) {
        return tiles(sizes, halo, 0);
    }

    /**
     * Cuts this into {@linkplain #tiles(long[], Number) tiles}, each of which also shows {@code halo[k]} positions
     * beyond both its ends along axis {@code k}. The grid is the same as without a halo, so a ragged last tile is kept,
     * and a tile has the extents {@code sizes[k] + 2 * halo[k]}. What lies outside this is masked, and reads as {@code
     * fill}. Tiles that overlap refuse a copy into them, as windows do.
     *
     * @throws IllegalArgumentException unless each axis has a positive size and a halo of 0 or more
     */
    default V tiles(long[] sizes, long[] halo, Number fill) {
        return view(HaloTiles.of(this, sizes, halo, PadMode.CONSTANT, fill));
    }

    /**
     * Cuts this into {@linkplain #tiles(long[], long[], Number) tiles with a halo}. What lies outside this, the rest of a
     * ragged tile included, reads as in a pad with that mode.
     */
    default V tiles(long[] sizes, long[] halo, PadMode mode) {
        return view(HaloTiles.of(this, sizes, halo, mode, 0));
    }

    /** Slides {@linkplain #windows(int, long, long, long) windows} with a step and a dilation of 1. */
    default V windows(int axis, long size) {
        return windows(axis, size, 1, 1);
    }

    /** Slides {@linkplain #windows(int, long, long, long) windows} with a dilation of 1. */
    default V windows(int axis, long size, long step) {
        return windows(axis, size, step, 1);
    }

    /**
     * Slides a window along an axis, which comes to count the windows. A new last axis runs inside one.
     *
     * @param size the number of elements in a window
     * @param step the distance between the starts of windows
     * @param dilation the distance between the elements of a window
     */
    default V windows(int axis, long size, long step, long dilation) {
        return view(StepCall.WINDOWS.on(this, axis, size, step, dilation));
    }

    /** Cuts an axis into equal sections, whose number must divide its extent. */
    default List<V> split(int axis, int sections) {
        List<V> parts = new ArrayList<>();
        do {
            parts.add(view(StepCall.SPLIT.on(this, axis, sections, parts.size())));
        } while (parts.size() < sections);
        return List.copyOf(parts);
    }

    /** Cuts an axis before each of these indices, which are read as the bounds of ranges are. */
    default List<V> splitAt(int axis, long... indices) {
        List<V> parts = new ArrayList<>();
        for (int part = 0; part <= indices.length; part++) {
            parts.add(view(StepCall.SPLIT_AT.on(this, axis, part, 0, indices)));
        }
        return List.copyOf(parts);
    }
}
