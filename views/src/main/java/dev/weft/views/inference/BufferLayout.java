package dev.weft.views.inference;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a buffer with no gaps holds a shape: the value of a {@link Variable}, and a constant in an {@link Expression}.
 *
 * <p>Buffer layouts are immutable. Two are equal if they have the same shape and put each position in the same place,
 * however they were made. So a shape of at most one element has one layout, which is {@linkplain Kind#PLAIN plain}.
 */
public final class BufferLayout implements Expression {
    /** The families of layouts. Each layout is of exactly one. */
    public enum Kind {
        /** One element stands for every position. */
        SPLAT,
        /** Elements repeat along some axes, and there is more than one. */
        BROADCAST,
        /** Each axis has one stride: row-major, or another order of the axes. */
        PLAIN,
        /** Some axis is cut into blocks, as in NCHW8c or in square tiles: the tile is not all ones. */
        TILED
    }

    private final Shape shape;
    private final Strided map;
    private final List<Digit> digits;

    private BufferLayout(Shape shape, Strided map, List<Digit> digits) {
        this.shape = shape;
        this.map = map;
        this.digits = digits;
    }

    /** Null if the map is not strided in this shape. */
    static @Nullable BufferLayout of(Shape shape, Strided map) {
        List<Digit> digits = Digit.split(map, shape);
        return digits == null ? null : new BufferLayout(shape, map, digits);
    }

    /** From digits that are listed by axis. */
    static BufferLayout of(Shape shape, List<Digit> digits) {
        BufferLayout layout = of(shape, Digit.join(shape.size() == 0 ? List.of() : digits));
        if (layout == null) {
            throw new IllegalStateException(digits + " are not the digits of " + shape);
        }
        return layout;
    }

    /** Returns the layout whose last axis runs fastest. */
    public static BufferLayout rowMajor(Shape shape) {
        return ordered(shape, IntStream.range(0, shape.rank()).toArray());
    }

    /** Returns the layout of one element, which every position reads. */
    public static BufferLayout splat(Shape shape) {
        return of(shape, List.of(new Digit(0, shape.size(), 0)));
    }

    /**
     * Returns the layout that stores the axes in this order, slowest first. For {@code [C, H, W]}, the order {@code 1,
     * 2, 0} interleaves the channels. A negative axis counts from the last.
     *
     * @throws IllegalArgumentException unless the order names each axis once
     */
    public static BufferLayout ordered(Shape shape, int... order) {
        long[] tile = new long[shape.rank()];
        Arrays.fill(tile, 1);
        return tiled(shape, AxisLists.order("order " + Arrays.toString(order), shape, order), tile);
    }

    /**
     * Returns the layout that stores whole tiles one after another. The tiles come in row-major order, and so do the
     * elements of each. For {@code [N, C, H, W]}, the tile {@code 1, 8, 1, 1} gives NCHW8c.
     *
     * @throws IllegalArgumentException unless there is a positive side for each axis that divides its extent
     */
    public static BufferLayout tiled(Shape shape, long... tile) {
        String operation = "tile " + Arrays.toString(tile);
        AxisLists.requireOneEach(operation, shape, tile.length, "sides");
        for (int axis = 0; axis < tile.length; axis++) {
            if (tile[axis] < 1 || shape.extent(axis) % tile[axis] != 0) {
                throw AxisLists.refused(operation, shape, tile[axis] + " is no positive divisor of axis " + axis);
            }
        }
        return tiled(shape, IntStream.range(0, tile.length).boxed().toList(), tile);
    }

    /** The tiles, and the elements of each, come in the given order of the axes. */
    static BufferLayout tiled(Shape shape, List<Integer> order, long[] tile) {
        List<Digit> digits = new ArrayList<>();
        for (int axis = 0; axis < tile.length; axis++) {
            int rank = tile.length - order.indexOf(axis);
            digits.add(new Digit(axis, shape.extent(axis) / tile[axis], (long) tile.length + rank));
            digits.add(new Digit(axis, tile[axis], rank));
        }
        return of(shape, Digit.packed(digits));
    }

    /**
     * Returns the usual layouts of a shape, each once, in this order:
     *
     * <ol>
     *   <li>every order of the axes, from row-major on;
     *   <li>each of those with one axis cut into blocks of one of these sizes, where the block runs fastest;
     *   <li>each of those orders with its two fastest axes cut into square tiles of one of these sizes;
     *   <li>the splat.
     * </ol>
     *
     * A size is used only on the axes that it divides.
     *
     * @throws IllegalArgumentException if a size is not positive, or there are more than 4,096 such layouts
     */
    public static List<BufferLayout> usual(Shape shape, long... blockSizes) {
        return Catalogue.of(shape, blockSizes);
    }

    @Override
    public Shape shape() {
        return shape;
    }

    /** Returns the family of this layout. */
    public Kind kind() {
        if (storageSize() < shape.size()) {
            return storageSize() == 1 ? Kind.SPLAT : Kind.BROADCAST;
        }
        return tile().size() == 1 ? Kind.PLAIN : Kind.TILED;
    }

    /** Returns the size of the blocks along each axis, which is 1 for an axis that has a single stride. */
    public Shape tile() {
        long[] tile = new long[shape.rank()];
        Arrays.fill(tile, 1);
        for (int k = 1; k < digits.size(); k++) {
            Digit digit = digits.get(k);
            tile[digit.axis()] *= digits.get(k - 1).axis() == digit.axis() ? digit.extent() : 1;
        }
        return Shape.of(tile);
    }

    /** Returns how many elements the buffer holds. */
    public long storageSize() {
        long size = Math.min(shape.size(), 1);
        for (int digit = 0; digit < map.digits(); digit++) {
            size *= map.stride(digit) == 0 ? 1 : map.extent(digit);
        }
        return size;
    }

    /**
     * Returns this as an ordinary layout over a source of {@link #storageSize} elements. Elements that repeat do so
     * through a broadcast, so a copy into them is refused.
     */
    public Layout asLayout() {
        if (map.digits() == 0 || (map.digits() == 1 && map.stride(0) == 1)) {
            return Layout.rowMajor(shape);
        }
        long[] strides = digits.stream().mapToLong(Digit::stride).toArray();
        Shape whole = Shape.of(digits.stream().mapToLong(Digit::extent).toArray());
        Shape stored = Shape.of(digits.stream()
                .mapToLong(digit -> digit.stride() == 0 ? 1 : digit.extent())
                .toArray());
        Layout layout = Layout.strided(stored, strides, 0);
        layout = stored.equals(whole) ? layout : layout.broadcast(whole);
        return whole.equals(shape) ? layout : layout.reshape(shape);
    }

    Strided map() {
        return map;
    }

    List<Digit> digits() {
        return digits;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BufferLayout that && map.equals(that.map) && shape.equals(that.shape);
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + map.hashCode();
    }

    /**
     * Returns the shape and its axes as memory holds them, slowest first, as in {@code [32, 6, 4] as (0/8, 1, 2, 0%8)}:
     * {@code 0/8} is the coordinate of axis 0 divided by 8, and {@code 0%8} is the remainder.
     */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", shape + " as (", ")");
        IntStream.range(0, digits.size())
                .filter(k -> digits.get(k).stride() > 0)
                .boxed()
                .sorted(Comparator.comparingLong(k -> -digits.get(k).stride()))
                .forEach(k -> text.add(nameOf(k)));
        return kind() == Kind.SPLAT ? shape + " as a splat" : text.toString();
    }

    private String nameOf(int place) {
        Digit digit = digits.get(place);
        long below = 1;
        for (Digit later : digits.subList(place + 1, digits.size())) {
            below *= later.axis() == digit.axis() ? later.extent() : 1;
        }
        boolean leads = place == 0 || digits.get(place - 1).axis() != digit.axis();
        return digit.axis() + (below > 1 ? "/" + below : "") + (leads ? "" : "%" + digit.extent());
    }
}
